# Patterns, matched in lower case. `idioms` use a card's adjective in another sense.
idioms: |-
  \b(?:(?:a|any|what|which|that|this|some|the same) kind|kind of)\b
assistant: |-
  \b(?:as an? (?:ai|assistant|artificial intelligence)|language model|(?:ai|virtual|helpful) assistant|i(?: am|'m) (?:just |only )?an? (?:ai|chatbot|assistant(?=[.,!]))|how (?:can|may) i (?:help|assist)|(?:happy|here|glad) to (?:assist|help you with)|i(?: am|'m) here to help|i (?:do not|don't) have (?:personal|feelings or)|is there anything else (?:i can|you)|feel free to ask|i hope (?:this|that) helps|let me know if you (?:have any|need any)|here are (?:some|a few) (?:tips|suggestions)|i(?: am|'m) sorry for (?:any|the) confusion|my training data)\b
