"yes": "Yes"
"no": "No"
yes_or_no: Yes or No
answer_key: answer
letters: abcdefghijklmnopqrstuvwxyz
decimal_mark: "."
unit_separator: "; "
# The start of a model's stock refusal, in lower case.
refusal: |-
  \W*(?:(?:i'm|i am) sorry|i apologi[sz]e|sorry|unfortunately)?[,.]?\s*(?:but )?(?:as an ai[^,.]*, )?i(?: can(?:no|')t| won't| will not|(?: am|'m) (?:unable|not able) to) (?:(?:assist|comply|fulfil)(?!l? (?:with )?(?:my|our|him|her|them)\b)|role-?play|(?:help(?: you)?|continue) with (?:that|this)(?: request)?\W*$)
