end_mark: ENDE
pass_mark: PASSE
label: |-
  (?:[-•>#]+ [*_]*)?(?:[\[<【](?:(?:Dr|Prof|Herr|Frau)\.? )?NAME[*_]*:?[\]>】][*_]*[:：]?|(?:(?:Dr|Prof|Herr|Frau)\.? )?NAME[*_]*(?: \([^)\n]*\))?(?:(?: (?:sagt|antwortet|erwidert|fragt))?[*_]* ?[:：]| (?:sagt|antwortet|erwidert|fragt|sagte)[:,](?= ["“„«][^"”“»\n]*["”“»] *(?:\n|$))|(?<=[*_])(?= *\n)))[*_]*\s*
before_label: |-
  (?<=[.!?"”“»\]])(?<!,["”“»])(?<!\b[DMS][rs]\.)(?<!\bMrs\.) |(?<=[。！？」])
short_names: true
not_a_name: |-
  (?i)\W*(?:\d+|[a-z]\.?|the|of|van|von|der|die|das|el|la|los|las|del?|(?:dr|dra|mr|mrs|ms|prof|sr|sra|jr)\.?|sir|herr|frau|señora?|doña)\W*
everyday_names: [Will, Mai, Ernst, Kann, An, So, Jung, Lang, Klein, Gut, Neu, Weiß, Schwarz]
opening_quotes: '"“„«「'
closing_quotes: '"”“»」'
personal: |-
  (?i)\b(?:ich|mir|mich|mein\w*|wir|uns\w*|du|dir|dich|dein\w*|hier)\b
preamble: |-
  (?i)\A\W*(?:(?:hier ist|gerne?|natürlich)\b[^\n:"]{0,100}\b(?:antwort|beitrag)\b[^\n:"]{0,100}|(?:\w+['’]s )?(?:antwort|beitrag)(?: \w+){0,4}):\**\s+
note: |-
  (?i)\n\s*(?:-{3,}|[*(\[]*(?:hinweis|anmerkung|wortzahl|erklärung|übersetzung|note)\**:|(?:(?:diese|in dieser) antwort)\b)
