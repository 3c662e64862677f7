name: Danny
traits: {openness: 2, conscientiousness: 1, extraversion: 4.5, agreeableness: 3, neuroticism: 2}
facts: {age: 25, occupation: support clerk}
experience: I got through college without opening a book, and things have always worked out.
