# What reads a written answer; the English file explains each key. Lower case turns ß into ss.
declines: |-
  (?:möchte|will|kann|werde)(?: ich)?(?: \w+){0,4} nicht (?:sagen|(?:be)?antworten|angeben|verraten|preisgeben|äussern)|\bkein kommentar\b|\bkeine angaben?\b|\bals (?:eine )?(?:ki|künstliche intelligenz)\b|sprachmodell|verweigere|keine persönlichen? (?:meinung|ansicht|vorlieb|erfahrung)|(?:sage|beantworte) ich (?:lieber )?nicht|\bas an ai\b|language model

lead_words: >-
  ich wir würde werde bin habe hätte muss möchte sage sagen wähle wählen nehme nehmen entscheide mich mir für stimme
  bevorzuge denke glaube finde meine mein schätze vermute dass das es ist wäre lautet antwort wahl endgültige gebe geben
  vergebe bewerte bewertung wertung note eine ein einen der die den dem einer option wahrscheinlich definitiv ehrlich
  gesagt persönlich wirklich also nun insgesamt tendiere neige zu zur zum meistens meist normalerweise und oder aber
  dann als vielleicht wohl etwa ungefähr circa bei solide glatte dieser diese aussage frage auf skala einfach sicher
  absolut völlig voll ganz eher ziemlich sehr klar klares eindeutig natürlich nutze benutze trinke esse fahre gehe wohne
  lebe arbeite komme unterstütze mag mit in im am liebsten zuerst erstens zweitens drittens zuletzt schliesslich danach
not_a_lead: um zu
cue: |-
  \b(?:ich|meine?)\b.*\b(?:sagen?|wählen?|nehmen?|bevorzuge|mich für|antwort (?:ist|lautet)|wahl ist) (?:eine?n? |d(?:er|ie|as|en) )?$
number_cue: |-
  \b(?:ist|wäre|bei|mit|eine|(?:bewertung|wertung) von) (?:etwa |ungefähr )?$
ending: |-
  [ ]?(?:$|[^\w ]|\d|(?:weil|da|denn|bitte|und|oder|aber|ich|hier|insgesamt|dann|danach|gefolgt|zuerst|zuletzt|sterne?n?|punkte?n?|sagen|wählen|nehmen|geben|vergeben|bewerten|stimmen|entscheiden|bevorzugen|(?:ist|wäre) (?:meine?|am besten|die antwort))\b(?![^.,;:!?\n]*\b(?:nicht|nie|niemals|keinesfalls)\W*(?:$|[.,;!])))
taken_back: |-
  \W*(?:aber )?(?:auf keinen fall|niemals|nein danke|(?:eher|eigentlich|sicher|lieber) nicht|nicht wirklich|nur (?:ein )?(?:spass|scherz))\b

degree: |-
  sehr|eher|etwas|ziemlich|völlig|vollkommen|voll und ganz|voll|ganz|teilweise|überwiegend|äusserst|extrem|stark|leicht|absolut|wahrscheinlich|definitiv|ein (?:wenig|bisschen)
denied: |-
  \b(?:nicht|nie|niemals|kein\w*|weder|noch|kaum|ausser|(?:an)?statt|(?:lieber|mehr|eher|besser|alles andere) als|bezweifle|zweifle|ob|früher|gegen|hasse|lehne|ohne|andere|manche|ungern)\b[^.,;:!?\n]*$
denied_after: |-
  \?| (?:ist|wäre) (?:es )?nicht\b| (?:und|oder) nicht\b
everyday: [ja, nein, keine, keiner, andere, mehr, weniger, alle, beide, gleich, schon, nie]
ends_clause: |-
  \s*(?:$|[^\w\s]|(?:oder|und|weil|denn|aber|sagen)\b)|\n

letter: |-
  (?m)\(([a-z])\)|\[([a-z])\]|(?:^|[;\n] ?)([a-z])(?:\)|[.:](?= |$)(?! [a-z]\.)| -)|\b(?:option|buchstabe|antwort:?|antwort ist|antwort lautet) ([a-z])(?=$|[^\w' ]| oder | und | weil )
only_letters: |-
  [a-z](?:(?:[,;>/\n ]|und |oder )+[a-z])*
lone_letter: |-
  \b([a-z])\b
option_number: |-
  (?s)\W*(?:option )?(-?\d+)\W*|\W*(\d+)[.):].*

list_words: |-
  [\W\d]+|\b(?:und|dann|danach|zuerst|erstens|zweitens|drittens|zuletzt|schliesslich|gefolgt von)\b
backwards: |-
  (?:wenigsten|schlechtesten|letzten|niedrigsten|unwichtigsten)\b.* (?:bis|zu[mr]?)[ ]
none_apply: |-
  (?:keine[sr]?|keins|nichts)(?: davon| der (?:genannten|optionen))?(?: trifft zu)?

numbers: {
  "null": 0, eins: 1, ein: 1, eine: 1, zwei: 2, drei: 3, vier: 4, fünf: 5, sechs: 6, sieben: 7, acht: 8, neun: 9,
  zehn: 10, elf: 11, zwölf: 12, dreizehn: 13, vierzehn: 14, fünfzehn: 15, sechzehn: 16, siebzehn: 17, achtzehn: 18,
  neunzehn: 19, zwanzig: 20, dreissig: 30, vierzig: 40, fünfzig: 50, sechzig: 60, siebzig: 70, achtzig: 80, neunzig: 90}
compound: ${units}und${tens}
pronouns: [ein, eine]
count_before: |-
  (?:^|:) ?$
pronoun_after: |-
  [ ](?!oder\b|bis\b)
powers: {hundert: 2, k: 3, tausend: 3, tsd: 3, million: 6, millionen: 6, mio: 6, milliarde: 9, milliarden: 9, mrd: 9}
stray_power: hundert|tausend|illion|illiard

scale: |-
  skala von (-?\d+) ?(?:bis|-) ?(-?\d+)|(-?\d+)[ -]?(?:bis|-)[ -]?(-?\d+)[ -]skala
key: |-
  (?:\b(?:wobei|mit|und) |[(,] ?)-?\d+ ?(?:ist|bedeutet|heisst|für|=)[^\d,.;:)]*?(?= und |[,.;:)]|$)
out_of: |-
  (?<=\d)(?: ?/| von) ?(\d+)(?! ?(?:bis|-) ?\d)
range_joint: bis|-|und
points: |-
  \b\d+(?:er|-punkte?|-stufigen?)(?=[ -]skala)

inexact: |-
  (?:\b(?:nicht|nie|niemals|kein\w*)(?: [^\W\d]+){0,3}|\b(?:als|mindestens|höchstens|maximal|über|unter|bis zu|fast|knapp|beinahe|minus|ab)(?: eine)?|[<>≤≥]=?) ?[$€£]?-?\d|\d ?(?:\+|⁄|nicht\b|oder (?:mehr|weniger|höher|niedriger|vielleicht)\b)|\der\b|halb(?:e[nrs]?)?\b|\b(?:hälfte|dutzend)\b|\b(?:ein|eine) (?:oder|bis) \d
aside: |-
  \b(?:als|da|weil|obwohl|seit)\b[^.,;:]*$
nothing: |-
  \b(?:nie|niemals|nicht|nichts|kein\w*)\b
