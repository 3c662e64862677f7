name: Ben
traits: {agreeableness: 6}
facts: {age: 52, occupation: plumber}
