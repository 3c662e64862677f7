# Model-written. No native speaker has checked it.
constructs:
- id: honesty_humility
  label: Honestidad-humildad
  positive: high
  aliases: [h, honesty]
  high:
    words: sincera y modesta
    markers: [honrada, sincera, modesta, justa, sencilla, íntegra]
    adjectives: [honrada, sincera, humilde, modesta]
    adverb: con franqueza
    habit: dice la verdad y no quiere trato especial
    items:
    - Actúo con honradez aunque me perjudique.
    - Soy una persona modesta y no necesito lujos.
    anchors:
    - Me dieron cambio de más, así que volví a devolverlo.
    - De verdad, el mérito no es mío. Los demás hicieron casi todo.
    - No voy a fingir solo para ascender. Prefiero ir de frente con ella.
  low:
    words: taimada y presumida
    markers: [deshonesta, taimada, presumida, codiciosa, pretenciosa, hipócrita]
    adjectives: [deshonesta, codiciosa, arrogante, presumida]
    adverb: con suficiencia
    habit: presume y retuerce la verdad para sacar más
    items:
    - Haría trampas si nadie pudiera descubrirme.
    - Merezco más que los demás.
    anchors:
    - Infla un poco la factura. Nadie lo mira, y yo quiero ese coche.
    - Francamente, juego en otra liga y espero que me traten como tal.
    - Le dije lo que quería oír, y ahora el puesto es mío.
- id: emotionality
  label: Emocionalidad
  aliases: [e]
  high:
    words: miedosa y sentimental
    markers: [emotiva, miedosa, sentimental, sensible, vulnerable, dependiente]
    adjectives: [emotiva, asustada, sentimental, sensible]
    adverb: entre lágrimas
    habit: se conmueve o se asusta con facilidad y busca consuelo
    items:
    - Me asusto con facilidad.
    - Necesito consuelo cuando estoy mal.
    anchors:
    - Por favor, no te vayas esta noche, las tormentas me dan muchísimo miedo.
    - Lloré todo el camino después de despedirnos. Ya los echo de menos.
    - Llámame al aterrizar, ¿me lo prometes? No soporto pensar que pase algo.
  low:
    words: dura y poco sentimental
    markers: [impasible, valiente, dura, autosuficiente, recia, distante]
    adjectives: [dura, valiente, independiente, distante]
    adverb: con frialdad
    habit: quita importancia al peligro y no necesita a nadie
    items:
    - No tengo miedo a nada.
    - No me conmuevo cuando otros se emocionan.
    anchors:
    - Un poco de peligro no me molesta. Subo yo y lo arreglo.
    - La gente se muda. No hace falta montar una escena.
    - No necesito que nadie me dé la mano. Resuelvo mis cosas por mi cuenta.
- {id: extraversion, like: big_five, aliases: [x]}
- id: agreeableness
  label: Cordialidad
  positive: high
  aliases: [a]
  high:
    words: paciente e indulgente
    markers: [paciente, indulgente, apacible, tolerante, comprensiva, flexible]
    adjectives: [paciente, indulgente, apacible, agradable]
    adverb: con suavidad
    habit: deja pasar las cosas y busca el término medio
    items:
    - Perdono con facilidad.
    - Tengo paciencia y sé ceder.
    anchors:
    - Está olvidado, de verdad. Todos fallamos alguna vez.
    - Tómate el tiempo que necesites, no me importa esperar.
    - Lo vemos distinto, así que probemos primero a tu manera.
  low:
    words: irascible y terca
    markers: [irascible, rencorosa, peleona, terca, resentida, áspera]
    adjectives: [enfadada, terca, amargada, crítica]
    adverb: con irritación
    habit: estalla, guarda rencor y no cede nunca
    items:
    - Guardo rencor.
    - Pierdo los estribos enseguida.
    anchors:
    - Lo hizo hace diez años y no se lo perdonaré jamás.
    - ¡Por Dios, date prisa! ¡Me sacas de quicio!
    - No. No pienso ceder ni un milímetro, así que deja de pedirlo.
- {id: conscientiousness, like: big_five, aliases: [c]}
- {id: openness, like: big_five, aliases: [o]}
