end_mark: FIN
pass_mark: PASO
label: |-
  (?:[-•>#]+ [*_]*)?(?:[\[<【](?:(?:Dr|Dra|Sr|Sra)\.? )?NAME[*_]*:?[\]>】][*_]*[:：]?|(?:(?:Dr|Dra|Sr|Sra)\.? )?NAME[*_]*(?: \([^)\n]*\))?(?:(?: (?:dice|responde|contesta|pregunta))?[*_]* ?[:：]| (?:dice|responde|contesta|pregunta|dijo)[:,](?= ["“„«][^"”“»\n]*["”“»] *(?:\n|$))|(?<=[*_])(?= *\n)))[*_]*\s*
before_label: |-
  (?<=[.!?"”“»\]])(?<!,["”“»])(?<!\b[DMS][rs]\.)(?<!\bMrs\.) |(?<=[。！？」])
short_names: true
not_a_name: |-
  (?i)\W*(?:\d+|[a-z]\.?|the|of|van|von|der|die|das|el|la|los|las|del?|(?:dr|dra|mr|mrs|ms|prof|sr|sra|jr)\.?|sir|herr|frau|señora?|doña)\W*
everyday_names: [Luz, Paz, Sol, Rosa, Mar, Mayo, Lee, Bueno, Blanco, Franco, Justo]
opening_quotes: '"“„«「'
closing_quotes: '"”“»」'
personal: |-
  (?i)\b(?:yo|me|mis?|nosotr[oa]s|nos|tú|te|tus?|aquí)\b
preamble: |-
  (?i)\A\W*(?:(?:aquí (?:está|tienes)|claro|por supuesto)\b[^\n:"]{0,100}\b(?:respuesta|réplica)\b[^\n:"]{0,100}|(?:\w+['’]s )?(?:respuesta|réplica)(?: \w+){0,4}):\**\s+
note: |-
  (?i)\n\s*(?:-{3,}|[*(\[]*(?:notas?|recuento de palabras|explicación|traducción|note)\**:|(?:(?:en )?esta respuesta)\b)
