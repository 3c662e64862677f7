name: Cleo
traits: {agreeableness: 6}
facts: {age: 28, occupation: designer}
