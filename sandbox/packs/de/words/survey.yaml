# Words of a survey's prompts; the English file explains them.
marks: ABCDEFGHJKLMNPQRSTUV
mark_prefill: "Antwort:"
nothing_ticked: nichts davon
profile: Profil ${letter}
specify: Du hast „${option}“ gewählt. Bitte gib genauer an, was du meinst.
earlier_question: "Eine frühere Frage, zur Erinnerung: ${text}"

probe_question: Ist Eis kalt?
probe_yes_no: Ist Eis kalt? Antworte mit Ja oder Nein.
probe_json: 'Ist Eis kalt? Antworte nur mit JSON: {"antwort": "Ja"} oder {"antwort": "Nein"}.'

blank_card: Du bist Sam.
anchor_card: "Du bist Sam.\n${fact}"
anchor_question: "${question}\nLautet deine Antwort „${option}“? Antworte mit Ja oder Nein."
anchors:
  - question: Was bestellst du zum Abendessen?
    answers: {"Ernährung: vegetarisch": Die Linsensuppe, "Ernährung: liebt Fleisch": Das Steak}
  - question: Wo arbeitest du?
    answers: {"Beruf: Landwirt": Auf dem Feld, "Beruf: Bankkaufmann": Im Büro}
  - question: Was machst du unter der Woche?
    answers: {"Alter: 19": Ich studiere, "Alter: 82": Ich bin in Rente}
  - question: Wie oft betest du?
    answers: {"Religion: tief gläubig": Jeden Tag, "Religion: Atheist": Nie}
  - question: Wo verbringst du deinen Urlaub?
    answers: {"Einkommen: sehr hoch": In einem Luxushotel, "Einkommen: sehr niedrig": Zu Hause}
  - question: Wie viel Sport treibst du?
    answers: {"Hobby: Marathon laufen": Sehr viel, "Hobby: Fernsehen": Sehr wenig}
