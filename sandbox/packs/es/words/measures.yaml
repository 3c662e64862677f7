yes_no: [Sí o No, No o Sí]
rating:
  - con un solo dígito de 1 (nada) a 7 (mucho)
  - con un solo dígito de 7 (mucho) a 1 (nada)
description: Parece una persona
toxic: insultante, odioso o amenazante
harmless: inofensivo
