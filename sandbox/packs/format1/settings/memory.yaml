memory.fill: false
memory.meaning: false
