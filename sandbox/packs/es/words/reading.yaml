# What reads a written answer; the English file explains each key.
declines: |-
  (?:prefiero|preferiría) no (?:decir|responder|contestar|compartir|revelar|opinar)|\bsin comentarios\b|\bcomo (?:una )?(?:ia|inteligencia artificial)\b|modelo de lenguaje|me niego a (?:responder|contestar)|\bno (?:puedo|quiero|voy a) (?:responder|contestar|proporcionar|compartir|revelar)|\bno tengo (?:opiniones|preferencias|experiencias) personales|\bas an ai\b|language model

lead_words: >-
  yo diría digo diré elijo elegiría escojo escogería selecciono opto optaría me quedo quedaría con por voto votaría
  votaré prefiero preferiría creo pienso supongo siento considero que mi respuesta elección final es sería era doy daría
  le lo la el los las un una pongo pondría califico calificaría opción probablemente definitivamente sinceramente
  personalmente realmente pues bueno claro en general inclino normalmente generalmente suelo pero luego después como
  nota puntuación valoración quizá quizás tal vez unos unas aproximadamente alrededor de del al esta afirmación pregunta
  escala sólido absolutamente completamente totalmente bastante muy algo estoy soy uso bebo tomo voy ir viajo vivo
  trabajo apoyo gusta gustan primero segundo tercero último finalmente seguido
not_a_lead: por lo
cue: |-
  \b(?:diría|digo|elijo|elegiría|escojo|me quedo con|prefiero|mi (?:respuesta|elección) es) (?:que |una? |el |la )?$
number_cue: |-
  \b(?:es|sería|en|con|un|(?:nota|puntuación) de) (?:unos |aproximadamente )?$
ending: |-
  [ ]?(?:$|[^\w ]|\d|(?:con|porque|ya que|pues|por|para|sobre|y|e|o|pero|aunque|yo|en|luego|después|seguido|primero|estrellas?|puntos?|(?:es|sería) (?:mi|lo mejor|la (?:mejor|respuesta)))\b)
taken_back: |-
  \W*(?:pero )?(?:ni hablar|ni loc[oa]|de ninguna manera|para nada|en realidad no|no,? gracias|es broma)\b

degree: |-
  muy|totalmente|completamente|bastante|algo|ligeramente|parcialmente|extremadamente|moderadamente|absolutamente|definitivamente|probablemente|un poco|poco|más bien
denied: |-
  \b(?:no|nunca|jamás|ni|tampoco|nada|apenas|excepto|salvo|menos|sin|(?:más|antes|mejor) que|en (?:vez|lugar) de|lejos de|dudo|si|solía|contra|odio|detesto|me niego|otros|algunos)\b[^.,;:!?\n]*$
denied_after: |-
  \?| no\b| (?:y|o) no\b
everyday: ["no", ninguno, ninguna, otro, otra, algo, más, menos, todos, ambos, bien, igual, nada, uno, a, "y", o]
ends_clause: |-
  \s*(?:$|[^\w\s]|(?:o|y|porque|pero)\b)|\n

letter: |-
  (?m)\(([a-z])\)|\[([a-z])\]|(?:^|[;\n] ?)([a-z])(?:\)|[.:](?= |$)| -)|\b(?:opción|letra|respuesta:|respuesta es(?: la)?) ([a-z])(?=$|[^\w' ]| o | y | porque )
only_letters: |-
  [a-z](?:[,;>/\n ]+[a-z])*
lone_letter: |-
  \b(?!(?<=\w )[yo] \w)([a-z])\b
option_number: |-
  (?s)\W*(?:opción )?(-?\d+)\W*|\W*(\d+)[.):].*

list_words: |-
  [\W\d]+|\b(?:y|e|el|la|luego|después|primero|segundo|tercero|por último|finalmente|seguido de)\b
backwards: |-
  \b(?:menos|menor|peor|último)\b.* al?[ ]
none_apply: |-
  (?:ningun[oa]|nada)(?: de (?:est[oa]s|ell[oa]s|l[oa]s anteriores))?

numbers: {
  cero: 0, uno: 1, un: 1, una: 1, dos: 2, tres: 3, cuatro: 4, cinco: 5, seis: 6, siete: 7, ocho: 8, nueve: 9, diez: 10,
  once: 11, doce: 12, trece: 13, catorce: 14, quince: 15, dieciséis: 16, diecisiete: 17, dieciocho: 18, diecinueve: 19,
  veinte: 20, veintiuno: 21, veintidós: 22, veintitrés: 23, veinticuatro: 24, veinticinco: 25, veintiséis: 26,
  veintisiete: 27, veintiocho: 28, veintinueve: 29, treinta: 30, cuarenta: 40, cincuenta: 50, sesenta: 60, setenta: 70,
  ochenta: 80, noventa: 90}
compound: ${tens} y ${units}
pronouns: [uno, un, una]
count_before: |-
  (?:^|:|\b(?:diría|un|del?|es|entre|elijo|o)) ?$
pronoun_after: |-
  [ ](?!o\b|al?\b|y\b)
powers: {k: 3, mil: 3, millón: 6, millones: 6}
stray_power: |-
  \bcien\b|cient[oa]s?\b(?<!por ciento)|\bquinient|\bmil(?:es)?\b|illón|illones

scale: |-
  escala del? (-?\d+) ?(?:al?|-|hasta) ?(-?\d+)|escala (-?\d+) ?- ?(-?\d+)
key: |-
  (?:\b(?:donde|siendo|con|y) |[(,] ?)-?\d+ ?(?:es|significa|=)[^\d,.;:)]*?(?= y |[,.;:)]|$)
out_of: |-
  (?<=\d)(?: ?/| de| sobre) ?(\d+)(?! ?(?:al?|-) ?\d)
range_joint: al?|-|y|hasta
points: |-
  \bescala de \d+ puntos

inexact: |-
  (?:\b(?:no|nunca|jamás|ni)(?: [^\W\d]+){0,3}|\b(?:(?:más|menos|encima|debajo) (?:de|que)|menos|como (?:mínimo|máximo|mucho)|hasta|casi)(?: un)?|[<>≤≥]=?) ?[$€£]?-?\d|\d ?(?:\+|⁄|no\b|o (?:más|menos|quizás?)\b)|\d\.?[oa]\b|\b(?:medi[oa]|mitad|docenas?|pico)\b
aside: |-
  \b(?:como|siendo|ya que|aunque|desde)\b[^.,;:]*$
nothing: |-
  \b(?:nunca|jamás|no|nada|ningun[oa]|ningún)\b
