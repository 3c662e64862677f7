# A fact of the card, as a question and as the statement that the answer is held against.
name: name
question: What is your {key}?
claim: My {key} is {value}.
# Endings with which a word still counts as said.
inflection: 'e?s'
# A sentence, in lower case, may state a fact of its speaker's life if it matches the first pattern and not the second.
about_self: |-
  \b(?:my \w+|i(?:'m| am) (?:an?|from|married|single|divorced|retired|\d+)|i(?:'ve| have) (?:got|been|an?|no|one|two|three|four|five|\d+)|i (?:was|had|live|lived|work|worked|grew up|own|studied|teach|moved|used to))\b
opinion: |-
  \b(?:i (?:think|believe|agree|disagree|guess|suppose)|my (?:view|opinion|point|take|advice)|if i|i (?:would|wish|hope))\b
# Worked examples of turning such a sentence into a question that does not give its answer away.
no_fact: NONE
examples:
  - [I grew up on a farm near Leeds., "Where did you grow up?"]
  - ["My two sons keep me busy, believe me.", "How many children do you have?"]
  - ["Oh my goodness, what a mess.", NONE]
  - [I work nights at a bakery., "Where do you work?"]
# The judge of contradictions beside an embedded model, unless a judge is named. With null, that model judges.
entailment_model: nli:facebook/bart-large-mnli
