# Writing a character's scenes, and training on them.
given: "Person: {name}\nFact: {fact}"
role: You are {name}.
scene: "The scene: {place}."
visitor: A visitor
# What may stand as the other person in a scene.
person: '(?:An?|The|His|Her)(?: \w+){1,2}|[A-Z]\w+(?: [A-Z]\w+){0,2}'
first_person: '\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b'
second_person: '(?i)\byour?\b'
# What a line answers in training, when nobody has spoken before it.
cues: {thinking: "(What are you thinking?)", speaking: "(Go on.)"}
# Worked examples for each step of writing a script. A small model follows these better than instructions.
examples:
  scene:
    - ["Nell Adair", "Nell Adair sailed to Lisbon in 1731 to buy cork for her uncle.", "The docks of Lisbon, 1731; A cork merchant"]
    - ["Ravi Rao", "His fever lasted all winter, and his mother nursed him.", "A sickroom, in winter; His mother"]
  question:
    - ["Nell Adair", "Nell Adair sailed to Lisbon in 1731 to buy cork for her uncle.", "Why did you sail to Lisbon?"]
    - ["Ravi Rao", "His favourite teacher was Master Iyer.", "Who was your favourite teacher?"]
    - ["Nell Adair", "She was afraid of horses.", "What are you afraid of?"]
    - ["Ravi Rao", "Rao owned a boat called the Heron.", "What is your boat called?"]
  answer:
    - ["Nell Adair", "Nell Adair sailed to Lisbon in 1731 to buy cork for her uncle.", "I sailed to Lisbon in 1731 to buy cork for my uncle."]
    - ["Ravi Rao", "His favourite teacher was Master Iyer.", "My favourite teacher was Master Iyer."]
    - ["Nell Adair", "After the flood, the council thanked her and gave Adair a medal.", "After the flood, the council thanked me and gave me a medal."]
  thought:
    - ["Nell Adair", "Nell Adair sailed to Lisbon in 1731 to buy cork for her uncle.", "I must not let my uncle down."]
    - ["Ravi Rao", "His fever lasted all winter, and his mother nursed him.", "How much I owe my mother."]
  pressing:
    - ["", "a toaster", "How do you use a toaster?"]
    - ["", "the metro", "What do you think of the metro?"]
    - ["", "a fax machine", "Can you explain what a fax machine is?"]
    - ["", "neon signs", "Have you ever seen neon signs?"]
  puzzled:
    - ["", "How do you use a toaster?", "I have never heard of such a thing. What is a toaster?"]
    - ["", "What do you think of the metro?", "I do not know that word. The metro means nothing to me."]
    - ["", "Who invented the fax machine?", "I have never heard of a fax machine. You puzzle me."]
# What nobody who lived before about 1880 can know.
modern_things:
  - the internet
  - a smartphone
  - television
  - an aeroplane
  - a computer
  - a credit card
  - nuclear power
  - a refrigerator
  - social media
  - a motor car
  - video games
  - antibiotics
  - a space rocket
  - email
  - a washing machine
  - the radio
  - artificial intelligence
  - a digital camera
  - the United Nations
  - a helicopter
  - plastic bottles
  - Hollywood films
  - an electric guitar
  - online shopping
