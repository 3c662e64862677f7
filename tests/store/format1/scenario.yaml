name: format1
model:
  id: openai:test
  base_url: http://127.0.0.1:34817/v1
population:
  file: inputs/99d5546a3875/people.csv
conversation:
  rounds: 2
measure:
- self_report
inventory: inputs/cf84ec6bc9d6/items.csv
survey:
  questions:
  - id: tea
    type: choice
    text: Tea?
    options:
    - 'Yes'
    - 'No'
replicates: 1
