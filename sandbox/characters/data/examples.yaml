# Worked examples for each step of writing a script. A small model follows these better than instructions.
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
