said: 'You said: "{text}"'
heard: '{speaker} said: "{text}"'
message: 'You were told: "{text}"'
reflection: 'You thought: "{text}"'
common: >-
  about all also and any are been but can could did does for from get had has have her here him his how its just
  like more not now one our out really she should some than that the their them then there they think this too
  very was were what when where which who why will with would you your
ending: 's$'
stem_letters: 5
by_character: false
encoder: sentence-transformers/all-MiniLM-L6-v2
