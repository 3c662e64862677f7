# Does wording change answers? A split ballot, a conjoint, a vignette and a block. Read them with: sandbox effects runs/wording
name: wording
seed: 5
population:
  size: 40
  facts: {politics: [liberal, moderate, conservative]}
survey:
  blocks:
    - id: news
      before: tax
      arms:
        none: {}
        closures: {text: The local paper reports that three more factories will close this year.}
  questions:
    - id: spending
      type: choice
      variants:
        welfare: Should the government spend more on welfare?
        poor: Should the government spend more on helping the poor?
      options: [Spend more, Do not spend more]
    - id: job
      type: conjoint
      text: Which job would you take?
      tasks: 2
      attributes:
        pay: [low, high]
        commute: [ten minutes, two hours]
    - id: help
      type: choice
      text: A neighbour lost their job ${cause}. Would you lend them money?
      factors: {cause: [when the factory closed, for always being late]}
      options: [I would lend it, I would refuse]
    - {id: blame, type: scale, text: "How much is the neighbour to blame?", labels: [Not at all, Partly, Entirely]}
    - id: tax
      type: choice
      text: Should unemployment benefit be lower or higher?
      options: [Lower, The same, Higher]
      ordered: true
