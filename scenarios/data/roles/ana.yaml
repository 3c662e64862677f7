name: Ana
traits: {agreeableness: 6}
facts: {age: 35, occupation: teacher}
