# Six colleagues talk for four rounds. It runs on a small embedded model, with no key and no server.
name: quickstart
seed: 7
population: {cards: ../personas}
network: {kind: complete}
conversation:
  topic: Should our team return to the office three days a week?
  rounds: 4
  group_size: 3
sittings: {every: 2, items: 2}   # Half the questionnaire, every other round. Without this line: all of it, each round.
