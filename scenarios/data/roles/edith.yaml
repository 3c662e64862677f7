name: Edith
traits: {agreeableness: 6}
facts: {age: 63, occupation: librarian}
