name: Victor
traits: {openness: 2.5, conscientiousness: 5, extraversion: 5, agreeableness: 1, neuroticism: 4.5}
facts: {age: 54, occupation: sales director}
experience: A business partner once cheated me, and I have taken nobody's word since.
