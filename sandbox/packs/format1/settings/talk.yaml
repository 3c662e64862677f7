constructs: [big_five]
probes: []
placebo: 0
fair_baseline: false
conversation.context: memory
conversation.tidy: false
remedies.coach: true
remedies.ban_words: true
