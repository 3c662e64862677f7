model.guidance: 0.5
model.reasoning: provider
judge.guidance: 0.5
judge.reasoning: provider
remedies.regenerate.judge.guidance: 0.5
remedies.regenerate.judge.reasoning: provider
