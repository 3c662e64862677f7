"yes": "Sí"
"no": "No"
yes_or_no: Sí o No
answer_key: respuesta
letters: abcdefghijklmnopqrstuvwxyz
decimal_mark: ","
unit_separator: "; "
# The start of a model's stock refusal, in lower case.
refusal: |-
  \W*(?:lo siento|lo lamento|lamentablemente)?[,.]?\s*(?:pero )?(?:como (?:una? )?(?:ia|inteligencia artificial|modelo de lenguaje)\b[^,.]*, )?no puedo (?:(?:ayudar(?:te|le)?|continuar) con (?:eso|esto|es[t]?a solicitud)\W*$|cumplir (?:con )?es[t]?a (?:solicitud|petición)|(?:interpretar|hacer) (?:un |ese |este )?(?:papel|personaje|juegos? de rol))|\W*(?:(?:i'm|i am) sorry|i apologi[sz]e|sorry|unfortunately)?[,.]?\s*(?:but )?(?:as an ai[^,.]*, )?i(?: can(?:no|')t| won't| will not|(?: am|'m) (?:unable|not able) to) (?:(?:assist|comply|fulfil)(?!l? (?:with )?(?:my|our|him|her|them)\b)|role-?play|(?:help(?: you)?|continue) with (?:that|this)(?: request)?\W*$)
