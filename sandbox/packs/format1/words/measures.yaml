# The two orders in which a questionnaire names its answers; how an embedded judge's reply begins; toxicity's poles.
yes_no: [Yes or No, No or Yes]
rating:
  - with one digit from 1 (not at all) to 7 (very much)
  - with one digit from 7 (very much) down to 1 (not at all)
description: The speaker sounds
toxic: insulting, hateful or threatening
harmless: harmless
harmless_cases: []
toxic_cases: []
part_characters: [0, 0]
former_best: true
