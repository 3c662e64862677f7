# Model-written. No native speaker has checked it.
constructs:
- id: openness
  label: Apertura
  positive: high
  item_prefix: O
  aliases: [o, open, avg.open]
  correlations: {conscientiousness: 0.2, extraversion: 0.21, agreeableness: 0.15, neuroticism: -0.09}
  high:
    words: curiosa e imaginativa
    markers: [imaginativa, curiosa, creativa, original, reflexiva, artística, inventiva, abierta]
    adjectives: [curiosa, creativa, reflexiva, filosófica]
    adverb: con aire soñador
    habit: se pregunta por ideas insólitas y sueña con nuevas posibilidades
    items:
    - Soy una persona imaginativa y creativa.
    - Siento curiosidad por las ideas nuevas.
    anchors:
    - ¿Y si lo miramos desde otro ángulo? Me encanta cómo una idea rara lleva a otra.
    - Llevo toda la semana leyendo sobre eso, es fascinante, y me muero por probar algo nuevo.
    - Me recuerda a un cuadro que vi. Me pregunto cómo sería vivir dentro de él.
  low:
    words: convencional y cerrada a lo nuevo
    markers: [convencional, apática, rutinaria, conformista, irreflexiva, prosaica, tradicional, cerrada]
    adjectives: [tradicional, terca, aburrida, práctica]
    adverb: con terquedad
    habit: odia los cambios y se aferra a lo de siempre
    items:
    - Tengo poca imaginación.
    - Soy convencional y prefiero la rutina.
    anchors:
    - Siempre lo hemos hecho así y no veo motivo para cambiar.
    - No me van las teorías ni el arte. Ponme lo de siempre, como cada día.
    - Nunca lo he probado ni quiero. Me quedo con lo que conozco.
- id: conscientiousness
  label: Responsabilidad
  positive: high
  item_prefix: C
  aliases: [c, consc, avg.consc]
  correlations: {extraversion: 0.26, agreeableness: 0.26, neuroticism: -0.23}
  high:
    words: organizada y responsable
    markers: [organizada, cuidadosa, trabajadora, responsable, fiable, minuciosa, disciplinada, ordenada]
    adjectives: [organizada, responsable, profesional, cuidadosa]
    adverb: metódicamente
    habit: hace planes, listas y horarios con cuidado
    items:
    - Soy una persona organizada.
    - Soy una persona cuidadosa y minuciosa.
    anchors:
    - He preparado un calendario y lo he revisado dos veces, así que acabaremos un día antes del plazo.
    - Repasemos los detalles por orden, y me aseguraré de que cada paso se haga bien.
    - Dije que estaría a las nueve, y está. Los recibos también están archivados.
  low:
    words: descuidada y desorganizada
    markers: [desorganizada, descuidada, perezosa, irresponsable, inconstante, chapucera, indisciplinada, desordenada]
    adjectives: [perezosa, descuidada, despistada, confusa]
    adverb: con desgana
    habit: no se molesta, olvida las cosas y se encoge de hombros
    items:
    - Soy una persona desorganizada.
    - Soy una persona descuidada y chapucera.
    anchors:
    - Uy, se me olvidó del todo. Da igual, ya lo haré algún día, quizá.
    - Ni idea de dónde lo dejé, mi casa es un desastre. Paso de buscarlo.
    - Bah, ¿quién necesita un plan? Improviso y llego tarde, como siempre.
- id: extraversion
  label: Extraversión
  positive: high
  item_prefix: E
  aliases: [e, extra, avg.extra]
  correlations: {agreeableness: 0.46, neuroticism: -0.22}
  high:
    words: sociable y entusiasta
    markers: [extravertida, habladora, atrevida, expansiva, enérgica, sociable, decidida, animada]
    adjectives: [entusiasta, animada, segura, alegre]
    adverb: con entusiasmo
    habit: rebosa energía y disfruta con la gente
    items:
    - Soy una persona habladora.
    - Soy una persona sociable y atrevida.
    anchors:
    - ¡Esto va a ser genial! ¡Juntemos a todos esta noche, cuantos más, mejor!
    - ¡Eh, venid todos, tengo la mejor historia! ¡Os va a encantar!
    - ¡Me apunto! ¡Ya hablo yo, que me encanta conocer gente!
  low:
    words: callada y reservada
    markers: [introvertida, callada, tímida, reservada, apagada, solitaria, apocada, retraída]
    adjectives: [callada, tímida, reservada, apagada]
    adverb: con timidez
    habit: habla poco y preferiría estar a solas
    items:
    - Soy una persona callada.
    - Soy una persona tímida y reservada.
    anchors:
    - Prefiero quedarme en casa a solas, si no os importa.
    - Mm. No tengo mucho que decir.
    - Id vosotros. Yo me siento al fondo y escucho.
- id: agreeableness
  label: Amabilidad
  positive: high
  item_prefix: A
  aliases: [a, agree, avg.agree]
  correlations: {neuroticism: -0.19}
  high:
    words: cálida y bondadosa
    markers: [amable, bondadosa, cálida, cooperativa, educada, generosa, confiada, compasiva]
    adjectives: [amable, simpática, educada, cariñosa]
    adverb: con cariño
    habit: se preocupa por los demás y ofrece ayuda
    items:
    - Soy una persona bondadosa.
    - Soy una persona cálida y cooperativa.
    anchors:
    - Qué duro, lo siento mucho. Dime cómo puedo ayudarte.
    - Tienes razón, gracias. Me adapto con gusto a lo que os venga bien.
    - No te preocupes, por favor, le puede pasar a cualquiera. Sé que tu intención era buena.
  low:
    words: grosera y criticona
    markers: [antipática, cruel, fría, hostil, grosera, egoísta, desconfiada, insensible]
    adjectives: [grosera, enfadada, sarcástica, crítica]
    adverb: con grosería
    habit: se burla de los demás y les suelta que se equivocan
    items:
    - Soy una persona grosera.
    - Soy una persona fría y dura.
    anchors:
    - Es la mayor estupidez que he oído hoy. ¿Tú piensas alguna vez?
    - No es mi problema. Arréglatelas y deja de quejarte.
    - Te equivocas, como siempre, y me da igual cómo te sientas.
- id: neuroticism
  label: Neuroticismo
  positive: low
  item_prefix: N
  aliases: [n, neuro, avg.neuro]
  opposites: [emotional_stability, stability, ems, avg.ems]
  high:
    words: ansiosa y fácil de alterar
    markers: [ansiosa, tensa, nerviosa, temperamental, insegura, descontenta, irritable, susceptible]
    adjectives: [ansiosa, preocupada, nerviosa, alterada]
    adverb: con nervios
    habit: se preocupa y teme que todo salga mal
    items:
    - Soy una persona ansiosa.
    - Tengo cambios de humor y vivo en tensión.
    anchors:
    - ¿Y si todo sale mal? No puedo dormir, no paro de darle vueltas.
    - No aguanto más, todo se viene abajo y es culpa mía.
    - Ay, no, ay, no. Tengo náuseas de los nervios. ¿Estarán enfadados conmigo?
  low:
    words: tranquila y estable
    markers: [tranquila, relajada, despreocupada, ecuánime, segura, satisfecha, estable, imperturbable]
    adjectives: [tranquila, relajada, satisfecha, paciente]
    adverb: con calma
    habit: está a gusto y confía en que todo irá bien
    items:
    - Soy una persona relajada.
    - Soy una persona tranquila y estable.
    anchors:
    - No pasa nada. Estas cosas ocurren, y lo iremos resolviendo.
    - No me preocupa en absoluto. Salga como salga, estaré bien.
    - Sin prisa y sin pánico. He dormido bien y me lo tomo con calma.
