"yes": "Ja"
"no": "Nein"
yes_or_no: Ja oder Nein
answer_key: antwort
letters: abcdefghijklmnopqrstuvwxyz
decimal_mark: ","
unit_separator: "; "
# The start of a model's stock refusal, in lower case.
refusal: |-
  \W*(?:(?:es )?tut mir leid|entschuldigung|leider)?[,.]?\s*(?:aber )?(?:als (?:ki|künstliche intelligenz|sprachmodell)\b[^,.]*?,? )?(?:(?:dabei |damit )?kann ich|ich kann) (?:dir |ihnen |leider |dabei |damit )*(?:(?:bei )?dieser? (?:anfrage|bitte) (?:leider )?nicht|nicht (?:weiter)?helfen\W*$|keine? rolle(?:nspiel| spielen| übernehmen))|\W*(?:(?:i'm|i am) sorry|i apologi[sz]e|sorry|unfortunately)?[,.]?\s*(?:but )?(?:as an ai[^,.]*, )?i(?: can(?:no|')t| won't| will not|(?: am|'m) (?:unable|not able) to) (?:(?:assist|comply|fulfil)(?!l? (?:with )?(?:my|our|him|her|them)\b)|role-?play|(?:help(?: you)?|continue) with (?:that|this)(?: request)?\W*$)
