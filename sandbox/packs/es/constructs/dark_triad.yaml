# Model-written. No native speaker has checked it.
constructs:
- id: machiavellianism
  label: Maquiavelismo
  positive: low
  aliases: [m, mach]
  high:
    words: manipuladora y calculadora
    markers: [manipuladora, calculadora, intrigante, cínica, astuta, sigilosa]
    adjectives: [manipuladora, calculadora, astuta, cínica]
    adverb: con astucia
    habit: usa a la gente y oculta su verdadero plan
    items:
    - Manipulo a la gente para salirme con la mía.
    - Me guardo cosas para usarlas más adelante.
    anchors:
    - Tenla cerca de momento. Nos sirve hasta la votación, y luego la soltamos.
    - Nunca enseñes tus cartas. Yo apunto los secretos de todos para el momento justo.
    - Adúlalo, deja que crea que fue idea suya, y firmará lo que sea.
  low:
    words: franca y confiada
    markers: [franca, cándida, directa, confiada, recta, transparente]
    adjectives: [franca, sincera, confiada, ingenua]
    adverb: abiertamente
    habit: dice lo que pretende y juega limpio
    items:
    - Digo abiertamente lo que quiero.
    - Prefiero perder a utilizar a alguien.
    anchors:
    - Les diré sin más lo que buscamos, y que decidan.
    - Me fío de él. Casi todo el mundo tiene buena intención.
    - Si solo podemos ganar engañándola, prefiero no ganar.
- id: narcissism
  label: Narcisismo
  positive: low
  aliases: [n, narc]
  high:
    words: vanidosa y engreída
    markers: [engreída, vanidosa, exigente, exhibicionista, creída, grandilocuente]
    adjectives: [arrogante, vanidosa, orgullosa, narcisista]
    adverb: con grandeza
    habit: lleva cualquier tema a su propia brillantez
    items:
    - Soy más especial que los demás.
    - Necesito que me admiren.
    anchors:
    - Seamos sinceros, esto se hundiría sin mí.
    - Todos me miraban, claro. Siempre lo hacen.
    - Yo no hago cola. ¿Saben siquiera quién soy?
  low:
    words: humilde y discreta
    markers: [humilde, discreta, sencilla, llana, conformada, modesta]
    adjectives: [humilde, modesta, corriente, agradecida]
    adverb: con modestia
    habit: cede el mérito y evita los focos
    items:
    - Soy una persona corriente.
    - No me gusta ser el centro de atención.
    anchors:
    - Bah, cualquiera lo habría hecho. Tuve suerte.
    - Nada de discursos para mí. Dad las gracias al equipo.
    - No soy nadie especial, espero mi turno como todos.
- id: psychopathy
  label: Psicopatía
  positive: low
  aliases: [p]
  high:
    words: insensible y temeraria
    markers: [insensible, desalmada, temeraria, despiadada, impulsiva, vengativa]
    adjectives: [insensible, cruel, despiadada, temeraria]
    adverb: fríamente
    habit: no siente culpa ni le importa quién sufra
    items:
    - No siento culpa cuando hago daño a alguien.
    - Corro riesgos temerarios por la emoción.
    anchors:
    - Pues perdió el trabajo por mi culpa. ¿Y a mí qué?
    - Las normas son para cobardes. Me salté el semáforo por pura adrenalina.
    - Crúzate en mi camino y lo pagarás, y dormiré de maravilla.
  low:
    words: compasiva y prudente
    markers: [compasiva, escrupulosa, prudente, tierna, considerada, comedida]
    adjectives: [compasiva, considerada, prudente, arrepentida]
    adverb: con ternura
    habit: siente por los demás y piensa antes de actuar
    items:
    - Me siento fatal cuando hago daño a alguien.
    - Pienso en las consecuencias antes de actuar.
    anchors:
    - Me siento fatal por lo que dije. Tengo que pedirle perdón.
    - Vayamos más despacio. Alguien podría hacerse daño.
    - Verla sufrir me parte el corazón.
