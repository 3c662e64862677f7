name: Tomas
traits: {openness: 4, conscientiousness: 5, extraversion: 2, agreeableness: 5, neuroticism: 7}
facts: {age: 33, occupation: programmer}
experience: I lost my last job without warning, and I keep expecting it to happen again.
