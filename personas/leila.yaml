name: Leila
traits: {openness: 7, conscientiousness: 4.5, extraversion: 2.5, agreeableness: 6, neuroticism: 3.5}
facts: {age: 38, occupation: designer}
experience: A year of travelling alone with a sketchbook changed how I see everything.
