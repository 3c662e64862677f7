# What the cells of people's files say. Each pattern matches a whole cell, in lower case.
dont_know: |-
  (?x) (i\s)?(do\snot|don'?t|dont)\sknow(\s?[/,].*|\sor\s.*)? | dk | (not\s|un)sure(\s?/.*)? | can('?t|not)\s(choose|say)
no_answer: |-
  (?x) refus(ed|al)(\sto\sanswer|\s?[/,].*)? | ref | declined?(\sto\s(answer|say|state))? | no\s(answer|response|data)
  | (i\s)?(would\s)?(prefer|rather)\snot\s(to\s)?(say|answer|disclose|respond) | dk\s?[/,].* | unknown | non-?response
  | not\s(applicable|asked|answered|ascertained|available|stated|in\suniverse)(\s.*)? | inap(plicable)?([\s,].*)? | iap
  | does\snot\sapply | (system\s)?missing(\s.*)? | skipped(\son\sweb)? | (valid|legitimate|web)\s(skip|blank)
ticked: yes|y|true|t|x|✓|✔|on|mentioned|quoted|marked|ticked|checked|selected|chosen
unticked: no|n|false|f|off|(not |un)(mentioned|quoted|marked|ticked|checked|selected|chosen)
