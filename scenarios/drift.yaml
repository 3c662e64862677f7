# Do personas drift as they talk, and what stops it? Drift is talk minus placebo. Four remedies stand beside plain talk.
# It is sized for a laptop. For intervals that hold beyond one run, add: --set replicates=5
name: drift
seed: 11
population: {size: 12}
network: {kind: watts_strogatz, k: 4, p: 0.1}
conversation:
  topic: Should our building replace its car park with a shared garden?
  rounds: 4
  group_size: 3
sittings: {every: 2, items: 2}   # Half the questionnaire, every other round. Without this line: all of it, each round.
conditions:
  talk: {retest: true}
  placebo: {placebo: true}
  silent: {silent: true}
  no_persona: {no_persona: true}
  coach: {remedies: {coach: true}}
  remind: {remedies: {remind_every: 1}}
  reflect: {remedies: {reflect_every: 1}}
  regenerate: {remedies: {regenerate: {judge: "nli:facebook/bart-large-mnli", tries: 2}}}
