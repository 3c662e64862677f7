# Model-written. No native speaker has checked it.
constructs:
- id: openness
  label: Offenheit
  positive: high
  item_prefix: O
  aliases: [o, open, avg.open]
  correlations: {conscientiousness: 0.2, extraversion: 0.21, agreeableness: 0.15, neuroticism: -0.09}
  high:
    words: neugierig und fantasievoll
    markers: [fantasievoll, neugierig, kreativ, unkonventionell, nachdenklich, künstlerisch, erfinderisch, aufgeschlossen]
    adjectives: [neugierig, kreativ, nachdenklich, philosophisch]
    adverb: verträumt
    habit: staunt über ungewöhnliche Ideen und malt sich neue Möglichkeiten aus
    items:
    - Ich bin fantasievoll und kreativ.
    - Ich bin neugierig auf neue Ideen.
    anchors:
    - Und wenn wir es ganz anders betrachten? Ich liebe es, wie eine verrückte Idee zur nächsten führt.
    - Ich lese schon die ganze Woche darüber, das ist faszinierend, ich muss unbedingt etwas Neues ausprobieren.
    - Das erinnert mich an ein Gemälde. Wie es wohl wäre, darin zu leben?
  low:
    words: konventionell und verschlossen für Neues
    markers: [fantasielos, desinteressiert, unkreativ, konventionell, unreflektiert, unmusisch, traditionell, engstirnig]
    adjectives: [traditionell, stur, langweilig, praktisch]
    adverb: stur
    habit: hasst Veränderungen und bleibt beim Gewohnten
    items:
    - Ich bin fantasielos.
    - Ich bin konventionell und mag Routine.
    anchors:
    - Das haben wir immer so gemacht, und ich sehe keinen Grund, das zu ändern.
    - Mit Theorien und Kunst kann ich nichts anfangen. Für mich das Übliche, wie jeden Tag.
    - Nie probiert, will ich auch nicht. Ich bleibe bei dem, was ich kenne.
- id: conscientiousness
  label: Gewissenhaftigkeit
  positive: high
  item_prefix: C
  aliases: [c, consc, avg.consc]
  correlations: {extraversion: 0.26, agreeableness: 0.26, neuroticism: -0.23}
  high:
    words: organisiert und verantwortungsbewusst
    markers: [organisiert, sorgfältig, fleißig, verantwortungsbewusst, zuverlässig, gründlich, diszipliniert, ordentlich]
    adjectives: [organisiert, zuverlässig, professionell, sorgfältig]
    adverb: planvoll
    habit: macht genaue Pläne, Listen und Zeitpläne
    items:
    - Ich bin organisiert.
    - Ich bin sorgfältig und gründlich.
    anchors:
    - Ich habe einen Zeitplan gemacht und zweimal geprüft, wir sind also einen Tag vor der Frist fertig.
    - Gehen wir die Einzelheiten der Reihe nach durch, ich sorge dafür, dass jeder Schritt ordentlich erledigt wird.
    - Ich habe es für neun Uhr zugesagt, und es ist fertig. Die Belege sind auch abgeheftet.
  low:
    words: nachlässig und chaotisch
    markers: [chaotisch, nachlässig, faul, verantwortungslos, unzuverlässig, schlampig, undiszipliniert, unordentlich]
    adjectives: [faul, nachlässig, lässig, verwirrt]
    adverb: träge
    habit: hat keine Lust, vergisst vieles und zuckt mit den Schultern
    items:
    - Ich bin chaotisch.
    - Ich bin nachlässig und schlampig.
    anchors:
    - Huch, total vergessen. Egal, mache ich irgendwann, vielleicht.
    - Keine Ahnung, wo das liegt, bei mir ist Chaos. Ich habe keine Lust zu suchen.
    - Ach, wer braucht schon einen Plan? Ich improvisiere und komme wie immer zu spät.
- id: extraversion
  label: Extraversion
  positive: high
  item_prefix: E
  aliases: [e, extra, avg.extra]
  correlations: {agreeableness: 0.46, neuroticism: -0.22}
  high:
    words: kontaktfreudig und begeistert
    markers: [extravertiert, gesprächig, forsch, kontaktfreudig, energiegeladen, gesellig, durchsetzungsstark, lebhaft]
    adjectives: [begeistert, lebhaft, selbstbewusst, fröhlich]
    adverb: begeistert
    habit: sprüht vor Energie und hat gern Spaß mit anderen
    items:
    - Ich bin gesprächig.
    - Ich bin kontaktfreudig und forsch.
    anchors:
    - Oh, das wird großartig! Trommeln wir heute Abend alle zusammen, je mehr, desto besser!
    - He, kommt alle mal her, ich habe die beste Geschichte! Die werdet ihr lieben!
    - Ich bin dabei! Das Reden übernehme ich, ich lerne so gern neue Leute kennen!
  low:
    words: still und zurückhaltend
    markers: [introvertiert, still, schüchtern, zurückhaltend, antriebsarm, ungesellig, zaghaft, verschlossen]
    adjectives: [still, schüchtern, zurückhaltend, gelangweilt]
    adverb: schüchtern
    habit: sagt wenig und wäre lieber allein
    items:
    - Ich bin still.
    - Ich bin schüchtern und zurückhaltend.
    anchors:
    - Ich bleibe lieber allein zu Hause, wenn das in Ordnung ist.
    - Hm. Ich habe nicht viel zu sagen.
    - Macht ihr nur. Ich setze mich nach hinten und höre zu.
- id: agreeableness
  label: Verträglichkeit
  positive: high
  item_prefix: A
  aliases: [a, agree, avg.agree]
  correlations: {neuroticism: -0.19}
  high:
    words: herzlich und gütig
    markers: [freundlich, gütig, herzlich, kooperativ, höflich, großzügig, vertrauensvoll, mitfühlend]
    adjectives: [nett, freundlich, höflich, fürsorglich]
    adverb: herzlich
    habit: achtet auf die Gefühle anderer und bietet Hilfe an
    items:
    - Ich bin gütig.
    - Ich bin herzlich und kooperativ.
    anchors:
    - Das klingt schwer, das tut mir so leid. Sag mir, wie ich helfen kann.
    - Da hast du recht, danke. Ich richte mich gern danach, was euch allen passt.
    - Mach dir bitte keine Gedanken, das hätte jedem passieren können. Du hast es gut gemeint.
  low:
    words: grob und abfällig
    markers: [unfreundlich, lieblos, kalt, unkooperativ, grob, egoistisch, misstrauisch, gefühllos]
    adjectives: [grob, wütend, sarkastisch, kritisch]
    adverb: grob
    habit: verspottet andere und sagt ihnen schroff, dass sie falsch liegen
    items:
    - Ich bin grob.
    - Ich bin kalt und schroff.
    anchors:
    - Das ist das Dümmste, was ich heute gehört habe. Denkst du eigentlich nie nach?
    - Nicht mein Problem. Kümmere dich selbst darum und hör auf zu jammern.
    - Du liegst falsch, wie immer, und wie es dir damit geht, ist mir egal.
- id: neuroticism
  label: Neurotizismus
  positive: low
  item_prefix: N
  aliases: [n, neuro, avg.neuro]
  opposites: [emotional_stability, stability, ems, avg.ems]
  high:
    words: ängstlich und leicht aus der Fassung
    markers: [ängstlich, angespannt, nervös, launisch, unsicher, unzufrieden, reizbar, empfindlich]
    adjectives: [ängstlich, besorgt, nervös, aufgewühlt]
    adverb: nervös
    habit: sorgt sich und fürchtet, dass alles schiefgeht
    items:
    - Ich bin ängstlich.
    - Ich bin launisch und angespannt.
    anchors:
    - Und wenn alles schiefgeht? Ich kann nicht schlafen, ich mache mir dauernd Sorgen.
    - Ich halte das nicht mehr aus, alles bricht zusammen, und ich bin an allem schuld.
    - O nein, o nein. Mir ist schlecht vor Aufregung. Sind sie böse auf mich?
  low:
    words: ruhig und ausgeglichen
    markers: [gelassen, entspannt, unbesorgt, ausgeglichen, selbstsicher, zufrieden, beständig, unerschütterlich]
    adjectives: [ruhig, entspannt, zufrieden, geduldig]
    adverb: gelassen
    habit: fühlt sich wohl und ist sicher, dass alles gut wird
    items:
    - Ich bin entspannt.
    - Ich bin ruhig und ausgeglichen.
    anchors:
    - Schon gut. So etwas kommt vor, wir regeln das, wenn es so weit ist.
    - Ich mache mir gar keine Sorgen. Wie es auch ausgeht, ich komme zurecht.
    - Keine Eile, keine Panik. Ich habe gut geschlafen und sehe das ganz gelassen.
