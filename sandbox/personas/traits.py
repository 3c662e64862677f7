"""The Big Five, each on 1 to 7."""

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
LOWEST, MIDPOINT, HIGHEST = 1.0, 4.0, 7.0
