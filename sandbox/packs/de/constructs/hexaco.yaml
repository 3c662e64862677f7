# Model-written. No native speaker has checked it.
constructs:
- id: honesty_humility
  label: Ehrlichkeit-Bescheidenheit
  positive: high
  aliases: [h, honesty]
  high:
    words: aufrichtig und bescheiden
    markers: [ehrlich, aufrichtig, bescheiden, fair, anspruchslos, vertrauenswürdig]
    adjectives: [ehrlich, aufrichtig, demütig, bescheiden]
    adverb: offen
    habit: sagt die schlichte Wahrheit und will keine Sonderbehandlung
    items:
    - Ich bin ehrlich, auch wenn es mir schadet.
    - Ich bin bescheiden und brauche keinen Luxus.
    anchors:
    - Sie haben mir zu viel Wechselgeld gegeben, also habe ich es zurückgebracht.
    - Das Lob gebührt wirklich nicht mir. Die anderen haben das meiste gemacht.
    - Ich heuchle nicht, nur um weiterzukommen. Lieber bin ich ehrlich zu ihr.
  low:
    words: verschlagen und angeberisch
    markers: [unehrlich, verschlagen, angeberisch, gierig, anmaßend, heuchlerisch]
    adjectives: [unehrlich, gierig, arrogant, angeberisch]
    adverb: selbstgefällig
    habit: gibt an und verbiegt die Wahrheit zum eigenen Vorteil
    items:
    - Ich würde betrügen, wenn es niemand merkt.
    - Mir steht mehr zu als anderen.
    anchors:
    - Schlag etwas auf die Rechnung drauf. Das prüft keiner, und ich will dieses Auto.
    - Ich spiele nun mal in einer anderen Liga und erwarte, so behandelt zu werden.
    - Ich habe ihr erzählt, was sie hören wollte, und jetzt habe ich die Stelle.
- id: emotionality
  label: Emotionalität
  aliases: [e]
  high:
    words: furchtsam und sentimental
    markers: [emotional, furchtsam, sentimental, sensibel, verletzlich, anhänglich]
    adjectives: [emotional, verängstigt, sentimental, sensibel]
    adverb: gerührt
    habit: ist schnell gerührt oder erschrocken und sucht Trost
    items:
    - Ich fürchte mich leicht.
    - Ich brauche Trost von anderen, wenn es mir schlecht geht.
    anchors:
    - Bitte lass mich heute Nacht nicht allein, Gewitter machen mir solche Angst.
    - Nach dem Abschied habe ich den ganzen Heimweg geweint. Sie fehlen mir jetzt schon.
    - Ruf an, wenn du gelandet bist, ja? Der Gedanke, dass etwas passiert, ist unerträglich.
  low:
    words: hart und unsentimental
    markers: [nüchtern, furchtlos, hart, eigenständig, unsentimental, distanziert]
    adjectives: [hart, mutig, unabhängig, distanziert]
    adverb: kühl
    habit: tut Gefahren ab und braucht niemanden
    items:
    - Ich bin furchtlos.
    - Ich bleibe ungerührt, wenn andere emotional werden.
    anchors:
    - Ein bisschen Gefahr stört mich nicht. Ich klettere hoch und repariere das.
    - Leute ziehen eben weg. Kein Grund für eine Szene.
    - Mir muss niemand die Hand halten. Ich regle meine Sachen selbst.
- {id: extraversion, like: big_five, aliases: [x]}
- id: agreeableness
  label: Verträglichkeit
  positive: high
  aliases: [a]
  high:
    words: geduldig und versöhnlich
    markers: [geduldig, versöhnlich, sanft, tolerant, nachsichtig, kompromissbereit]
    adjectives: [geduldig, versöhnlich, sanft, umgänglich]
    adverb: sanft
    habit: lässt es gut sein und kommt anderen entgegen
    items:
    - Ich verzeihe leicht.
    - Ich bin geduldig und kompromissbereit.
    anchors:
    - Schon vergessen, ehrlich. Jeder macht mal Fehler.
    - Lass dir ruhig Zeit, ich warte gern.
    - Wir sehen das verschieden, also versuchen wir es erst auf deine Art.
  low:
    words: aufbrausend und stur
    markers: [aufbrausend, unversöhnlich, streitlustig, stur, nachtragend, barsch]
    adjectives: [wütend, stur, verbittert, kritisch]
    adverb: gereizt
    habit: braust auf, ist nachtragend und gibt nie nach
    items:
    - Ich bin nachtragend.
    - Ich verliere schnell die Beherrschung.
    anchors:
    - Das war vor zehn Jahren, und ich werde es ihr nie verzeihen.
    - Herrgott, beeil dich! Du machst mich wahnsinnig!
    - Nein. Ich gebe keinen Millimeter nach, also hör auf zu fragen.
- {id: conscientiousness, like: big_five, aliases: [c]}
- {id: openness, like: big_five, aliases: [o]}
