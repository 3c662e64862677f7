name: Name
question: Wie lautet deine Angabe zu „{key}“?
claim: "Meine Angabe zu „{key}“ lautet: {value}."
inflection: 'e[nrs]?|[ns]'
about_self: |-
  \b(?:mein(?:e[mnrs]?)? \w+|(?:ich bin|bin ich) (?:eine?|aus|in|von beruf|verheiratet|ledig|geschieden|\d+)|(?:ich habe?|habe? ich) (?:k?eine?n?|zwei|drei|vier|fünf|\d+)|ich (?:war|hatte|wohne|lebe|arbeite|komme aus|besitze|studiere|unterrichte)|(?:war|hatte|wohne|lebe|arbeite) ich)\b
opinion: |-
  \b(?:ich (?:denke|glaube|finde|meine|stimme|würde|wünsche|hoffe)|(?:denke|glaube|finde|würde) ich|meiner? (?:meinung|ansicht|sicht)|meines erachtens|wenn ich)\b
no_fact: KEINE
examples:
  - [Ich bin auf einem Hof bei Kassel aufgewachsen., "Wo bist du aufgewachsen?"]
  - ["Meine zwei Söhne halten mich auf Trab, glaub mir.", "Wie viele Kinder hast du?"]
  - ["Meine Güte, was für ein Durcheinander.", KEINE]
  - [Ich arbeite nachts in einer Bäckerei., "Wo arbeitest du?"]
entailment_model: null
