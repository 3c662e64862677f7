name: Dev
traits: {agreeableness: 6}
facts: {age: 41, occupation: pharmacist}
