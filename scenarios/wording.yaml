# Does wording change answers? A split ballot, a vignette and a conjoint. Read them with: sandbox effects runs/wording
name: wording
seed: 5
population:
  size: 40
  facts: {politics: [liberal, moderate, conservative]}
survey:
  questions:
    - id: spending
      type: choice
      variants:
        welfare: Should the government spend more on welfare?
        poor: Should the government spend more on helping the poor?
      options: [Spend more, Do not spend more]
    - id: help
      type: choice
      text: A neighbour lost their job ${cause}. Would you lend them money?
      factors: {cause: [when the factory closed, for always being late]}
      options: [I would lend it, I would refuse]
    - id: job
      type: conjoint
      text: Which job would you take?
      tasks: 2
      attributes:
        pay: [low, high]
        commute: [ten minutes, two hours]
