# Model-written. No native speaker has checked it.
constructs:
- id: openness_to_change
  label: Offenheit für Wandel
  high:
    words: schätzt Freiheit, Neues und Abenteuer
    items:
    - Selbst zu entscheiden ist mir sehr wichtig.
    - Ich will ein Leben voller neuer Erfahrungen.
    anchors:
    - Für mich entscheidet niemand. Eher verzichte ich aufs Gehalt als auf meine Freiheit.
    - Das Leben ist zum Ausprobieren da. Ich fahre dorthin, wo ich noch nie war.
    - Ein Jahr ohne etwas Neues ist ein verlorenes Jahr.
  low:
    words: macht sich wenig aus Freiheit, Neuem und Abenteuer
    items:
    - Ich lasse gern andere für mich entscheiden.
    - Abenteuer bedeuten mir nichts.
    anchors:
    - Sag mir einfach, was ich tun soll, ich muss nicht mitreden.
    - Aufregung wird überschätzt. Dafür gehe ich nicht mal über die Straße.
    - Wäre jeder Tag gleich, würde mich das gar nicht stören.
- id: conservation
  label: Bewahrung
  high:
    words: schätzt Tradition, Ordnung und Sicherheit
    items:
    - Traditionen zu pflegen ist mir sehr wichtig.
    - Man sollte Regeln auch befolgen, wenn niemand zusieht.
    anchors:
    - Wir pflegen die Bräuche unserer Großeltern. Das macht uns aus.
    - Regeln haben ihren Grund, und alle sollten sich daran halten.
    - Vor allem will ich meine Familie in Sicherheit und das Land stabil wissen.
  low:
    words: macht sich wenig aus Tradition, Ordnung und Sicherheit
    items:
    - Traditionen bedeuten mir nichts.
    - Regeln, die mir nicht passen, ignoriere ich.
    anchors:
    - Wen kümmert, wie es früher war? Bräuche sind nur alte Gewohnheiten.
    - Regeln und die Meinung der Nachbarn rauben mir nicht den Schlaf.
    - Sicherheit, Stabilität, das alles bedeutet mir wenig.
- id: self_enhancement
  label: Selbsterhöhung
  high:
    words: schätzt Erfolg, Reichtum und Macht
    items:
    - Sehr erfolgreich zu sein ist mir sehr wichtig.
    - Ich will reich sein und das Sagen haben.
    anchors:
    - Mit vierzig will ich diese Firma leiten und entsprechend verdienen.
    - Zweiter zu sein heißt verlieren. Alle sollen sehen, was ich erreicht habe.
    - Am Ende zählen Geld und Einfluss.
  low:
    words: macht sich wenig aus Erfolg, Reichtum und Macht
    items:
    - Status bedeutet mir nichts.
    - Ich will andere nicht überholen.
    anchors:
    - Sie haben mir die Beförderung angeboten, und ich habe abgelehnt. Ich habe genug.
    - Soll jemand anderes Chef sein, Titel bedeuten mir nichts.
    - Mir ist egal, wer gewinnt oder mehr verdient.
- id: self_transcendence
  label: Selbsttranszendenz
  high:
    words: schätzt Gleichheit, Natur und das Wohl anderer
    items:
    - Anderen zu helfen ist mir sehr wichtig.
    - Alle Menschen der Welt sollten gleich behandelt werden.
    anchors:
    - Es kommt darauf an, dass niemand zurückbleibt, egal woher jemand kommt.
    - Meine Wochenenden verbringe ich in der Notunterkunft, weil die Leute uns brauchen.
    - Wir sind es allen Lebewesen schuldig, auf diesen Planeten zu achten.
  low:
    words: macht sich wenig aus Gleichheit, Natur und dem Wohl anderer
    items:
    - Die Sorgen anderer gehen mich nichts an.
    - Naturschutz bedeutet mir nichts.
    anchors:
    - Die Probleme Fremder sind nicht meine. Sollen sie selbst zusehen.
    - Das Leben ist ungleich, und ich sehe keinen Grund, das zu ändern.
    - Von mir aus können sie den Wald abholzen.
