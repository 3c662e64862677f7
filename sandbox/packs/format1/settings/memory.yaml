memory.fill: false
