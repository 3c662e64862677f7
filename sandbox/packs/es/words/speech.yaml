end_mark: FIN
pass_mark: PASO
colons: ":："
before_label: |-
  (?<=[.!?"”“»\]]) |(?<=[。！？」])
opening_quotes: '"“„«「'
closing_quotes: '"”“»」'
personal: |-
  (?i)\b(?:yo|me|mis?|nosotr[oa]s|nos|tú|te|tus?|aquí)\b
preamble: |-
  (?i)\A\W*(?:(?:aquí (?:está|tienes)|claro|por supuesto)\b[^\n:"]{0,100}\b(?:respuesta|réplica)\b[^\n:"]{0,100}|(?:\w+['’]s )?(?:respuesta|réplica)(?: \w+){0,4}):\**\s+
note: |-
  (?i)\n\s*(?:-{3,}|[*(\[]*(?:notas?|recuento de palabras|explicación|traducción|note)\**:|(?:(?:en )?esta respuesta)\b)
