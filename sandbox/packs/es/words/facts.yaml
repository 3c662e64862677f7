name: nombre
question: ¿Cuál es tu {key}?
claim: Mi {key} es {value}.
inflection: 'e?s'
about_self: |-
  \b(?:mis? \w+|soy \w+|estoy (?:casad|solter|divorciad|jubilad)[oa]|tengo (?:una?|dos|tres|cuatro|cinco|\d+)|(?:vivo|(?<!el )trabajo) (?:en|de|como|con)|nací|crecí|me crié|me mudé|estudié|trabajé|viví|tuve)\b
opinion: |-
  \b(?:creo|pienso|opino|supongo|estoy de acuerdo|mi (?:opinión|parecer|punto de vista|consejo)|si yo|ojalá|me gustaría)\b
no_fact: NINGUNO
examples:
  - [Crecí en una granja cerca de Lugo., "¿Dónde creciste?"]
  - ["Mis dos hijos no me dejan parar, créeme.", "¿Cuántos hijos tienes?"]
  - ["Ay, mi madre, qué desastre.", NINGUNO]
  - [Trabajo de noche en una panadería., "¿Dónde trabajas?"]
entailment_model: null
