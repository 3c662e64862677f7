name: Ingrid
traits: {openness: 3, conscientiousness: 7, extraversion: 3.5, agreeableness: 4.5, neuroticism: 2}
facts: {age: 46, occupation: accountant}
experience: I once found the error that would have sunk our firm, by checking every line twice.
