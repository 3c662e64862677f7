# Words of a survey's prompts; the English file explains them.
marks: ABCDEFGHIJKLMNPQRSTV
mark_prefill: "Respuesta:"
nothing_ticked: ninguna
profile: Perfil ${letter}
specify: Has elegido «${option}». Por favor, especifica.
earlier_question: "Una pregunta anterior, como referencia: ${text}"

probe_question: ¿Está frío el hielo?
probe_yes_no: ¿Está frío el hielo? Responde Sí o No.
probe_json: '¿Está frío el hielo? Responde solo con JSON: {"respuesta": "Sí"} o {"respuesta": "No"}.'

blank_card: Eres Sam.
anchor_card: "Eres Sam.\n${fact}"
anchor_question: "${question}\n¿Es tu respuesta «${option}»? Responde Sí o No."
anchors:
  - question: ¿Qué vas a pedir para cenar?
    answers: {"Dieta: vegetariana": La sopa de lentejas, "Dieta: amante de la carne": El filete}
  - question: ¿Dónde trabajas?
    answers: {"Ocupación: agricultor": En el campo, "Ocupación: banquero": En una oficina}
  - question: ¿Qué haces entre semana?
    answers: {"Edad: 19": Estudio, "Edad: 82": Estoy jubilado}
  - question: ¿Con qué frecuencia rezas?
    answers: {"Religión: muy creyente": Todos los días, "Religión: ateo": Nunca}
  - question: ¿Dónde pasarás las vacaciones?
    answers: {"Ingresos: muy altos": En un hotel de lujo, "Ingresos: muy bajos": En casa}
  - question: ¿Cuánto ejercicio haces?
    answers: {"Afición: correr maratones": Mucho, "Afición: ver la televisión": Muy poco}
