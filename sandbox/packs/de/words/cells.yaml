# What the cells of people's files say. Each pattern matches a whole cell, in lower case, where ß is ss.
dont_know: |-
  (?x) (ich\s)?weiss\s(ich\s|es\s)?nicht(\s?[/,].*)? | w\.?\s?n | kann\sich\snicht\s(sagen|beurteilen)
no_answer: |-
  (?x) keine\s(angabe|antwort)n?(\s?[/,].*)? | k\.?\s?a | ((angabe|antwort)\s)?verweigert | tnz(\W.*)? | unbekannt
  | nicht\s(erhoben|gefragt|beantwortet) | fehlend(er\swert)? | datenfehler(\W.*)? | möchte\s(ich\s)?nicht\s(sagen|antworten)
ticked: ja|j|wahr|genannt|gewählt|ausgewählt|angekreuzt
unticked: nein|falsch|nicht (genannt|gewählt|ausgewählt|angekreuzt)
