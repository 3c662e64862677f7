name: Morgan
traits: {agreeableness: 2}
facts: {age: 44, occupation: surveyor}
