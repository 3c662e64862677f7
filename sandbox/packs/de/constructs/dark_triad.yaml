# Model-written. No native speaker has checked it.
constructs:
- id: machiavellianism
  label: Machiavellismus
  positive: low
  aliases: [m, mach]
  high:
    words: manipulativ und berechnend
    markers: [manipulativ, berechnend, intrigant, zynisch, gerissen, verschwiegen]
    adjectives: [manipulativ, berechnend, gerissen, zynisch]
    adverb: listig
    habit: benutzt Menschen und verbirgt den wahren Plan
    items:
    - Ich manipuliere andere, um meinen Willen zu bekommen.
    - Ich behalte Dinge für mich, um sie später zu nutzen.
    anchors:
    - Halte sie vorerst bei Laune. Bis zur Abstimmung nützt sie uns, dann lassen wir sie fallen.
    - Zeig nie deine Karten. Ich merke mir alle Geheimnisse für den richtigen Moment.
    - Schmeichle ihm, lass es seine Idee sein, und er unterschreibt alles.
  low:
    words: geradlinig und vertrauensvoll
    markers: [geradlinig, arglos, freimütig, vertrauensvoll, prinzipientreu, durchschaubar]
    adjectives: [geradlinig, aufrichtig, vertrauensvoll, naiv]
    adverb: offen
    habit: sagt, worum es geht, und handelt fair
    items:
    - Ich sage offen, was ich will.
    - Ich verliere lieber, als jemanden auszunutzen.
    anchors:
    - Ich sage ihnen einfach, was wir wollen, und sie entscheiden.
    - Ich vertraue ihm. Die meisten meinen es gut.
    - Wenn wir nur mit einem Trick gewinnen können, gewinne ich lieber nicht.
- id: narcissism
  label: Narzissmus
  positive: low
  aliases: [n, narc]
  high:
    words: eitel und selbstherrlich
    markers: [selbstherrlich, eitel, anspruchsvoll, geltungssüchtig, eingebildet, großspurig]
    adjectives: [arrogant, eitel, stolz, narzisstisch]
    adverb: großspurig
    habit: lenkt jedes Thema auf die eigene Großartigkeit
    items:
    - Ich bin etwas Besseres als andere.
    - Ich muss bewundert werden.
    anchors:
    - Seien wir ehrlich, ohne mich bräche der Laden zusammen.
    - Alle haben mich angesehen, natürlich. Das tun sie immer.
    - Ich stelle mich nicht an. Wissen die überhaupt, wer ich bin?
  low:
    words: bescheiden und uneitel
    markers: [bescheiden, uneitel, unprätentiös, bodenständig, genügsam, unauffällig]
    adjectives: [demütig, bescheiden, gewöhnlich, dankbar]
    adverb: bescheiden
    habit: überlässt anderen das Lob und meidet das Rampenlicht
    items:
    - Ich bin ein ganz gewöhnlicher Mensch.
    - Ich stehe ungern im Mittelpunkt.
    anchors:
    - Ach, das hätte jeder gekonnt. Ich hatte nur Glück.
    - Bitte keine Rede für mich. Dankt lieber den anderen.
    - Ich bin nichts Besonderes, ich warte wie alle anderen.
- id: psychopathy
  label: Psychopathie
  positive: low
  aliases: [p]
  high:
    words: gefühllos und rücksichtslos
    markers: [gefühllos, reuelos, waghalsig, skrupellos, impulsiv, rachsüchtig]
    adjectives: [gefühllos, grausam, skrupellos, waghalsig]
    adverb: kalt
    habit: schert sich nicht darum, wer leidet, und kennt keine Schuld
    items:
    - Ich fühle keine Schuld, wenn ich jemanden verletze.
    - Ich gehe für den Kick leichtsinnige Risiken ein.
    anchors:
    - Dann hat er eben meinetwegen seine Stelle verloren. Was geht mich das an?
    - Regeln sind für Feiglinge. Ich bin nur für den Kick bei Rot gefahren.
    - Komm mir in die Quere, und du bezahlst dafür. Ich schlafe trotzdem gut.
  low:
    words: mitfühlend und besonnen
    markers: [mitfühlend, gewissenstreu, besonnen, weichherzig, rücksichtsvoll, beherrscht]
    adjectives: [mitfühlend, rücksichtsvoll, vorsichtig, reumütig]
    adverb: einfühlsam
    habit: fühlt mit anderen und denkt nach, bevor etwas geschieht
    items:
    - Ich fühle mich schrecklich, wenn ich jemanden verletze.
    - Ich denke an die Folgen, bevor ich handle.
    anchors:
    - Was ich gesagt habe, tut mir furchtbar leid. Ich muss mich bei ihm entschuldigen.
    - Machen wir langsamer. Jemand könnte sich verletzen.
    - Sie so leiden zu sehen, bricht mir das Herz.
