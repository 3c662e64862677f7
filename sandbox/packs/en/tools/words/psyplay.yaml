# Role cards. A sketch and an initial are drawn for each.
sketch: "{person} of about {age}"
persons: [woman, man]
genders: [female, male]
initials: ABCDEGJKLMNPRST
experience_opening: When I was

# Back-testing.
speaker: Speaker {seat}
verdicts: {high: High, low: Low, not sure: Not Sure, notsure: Not Sure, unsure: Not Sure, not_sure: Not Sure}
# GPT-3.5's success in Yang et al. (2025), under another judge than ours.
paper:
  overall: 0.8031
  positive: 0.9071
  negative: 0.6157
  openness: 0.7487
  conscientiousness: 0.8962
  extraversion: 0.7383
  agreeableness: 0.8229
  neuroticism: 0.8019
  a bit: 0.7050
  very: 0.8759
  extremely: 0.8222

# Topics.
topic_label: Topic
topic_examples:
  - - I (24F) got my third overdraft notice. Rent went up again, my car needs tyres, and I can't look at my bank app.
    - How do you cope when your bills are higher than your income?
  - - My wife's mother turns up without calling and rearranges our kitchen. I'm 51 and I hide in my own garage.
    - How do you set limits with a relative who interferes?
  - - finals in 4 days and i havent opened the book, i just scroll all night and feel worse
    - What helps when you keep putting off your studying?
# An age or a gender.
personal: |-
  (?i)\b(?:\d\d ?[mf]|[mf]\d\d|years?[- ]old|aged? \d+|at \d\d|\d0s|teenager?|she|her|he|him|his|(?:wo)?m[ae]n|(?:girl|boy)(?:friend)?s?|(?:fe)?male|wife|husband)\b
