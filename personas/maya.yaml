name: Maya
traits: {openness: 6, conscientiousness: 3.5, extraversion: 7, agreeableness: 6, neuroticism: 2.5}
facts: {age: 29, occupation: events manager}
experience: I grew up above my parents' café, and I still love a full room.
