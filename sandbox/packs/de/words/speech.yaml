end_mark: ENDE
pass_mark: PASSE
colons: ":："
before_label: |-
  (?<=[.!?"”“»\]]) |(?<=[。！？」])
opening_quotes: '"“„«「'
closing_quotes: '"”“»」'
personal: |-
  (?i)\b(?:ich|mir|mich|mein\w*|wir|uns\w*|du|dir|dich|dein\w*|hier)\b
preamble: |-
  (?i)\A\W*(?:(?:hier ist|gerne?|natürlich)\b[^\n:"]{0,100}\b(?:antwort|beitrag)\b[^\n:"]{0,100}|(?:\w+['’]s )?(?:antwort|beitrag)(?: \w+){0,4}):\**\s+
note: |-
  (?i)\n\s*(?:-{3,}|[*(\[]*(?:hinweis|anmerkung|wortzahl|erklärung|übersetzung|note)\**:|(?:(?:diese|in dieser) antwort)\b)
