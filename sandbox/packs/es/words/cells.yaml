# What the cells of people's files say. Each pattern matches a whole cell, in lower case.
dont_know: |-
  (?x) no\s(lo\s)?(sé|se|sabe)(\s?[/,].*)? | n\.?\s?s(\.?\s?/\s?n\.?\s?[cr])?
no_answer: |-
  (?x) no\s(contesta|responde|procede|aplica|aplicable|consta) | n\.?\s?[cr] | sin\s(respuesta|datos?) | perdidos?
  | prefier[eo]\sno\s(contestar|responder|decirlo) | se\s(niega|negó)(\sa\s(contestar|responder))? | desconocido
ticked: sí|si|s|verdadero|menciona(d[oa])?|marcad[oa]|seleccionad[oa]
unticked: no|falso|no (menciona(d[oa])?|marcad[oa]|seleccionad[oa])
