topic: Lo que tengas hoy en la cabeza
moderator: Moderador
opening: Te toca.
acknowledgement: Ya veo.
neutral:
  - El autobús número 14 para en la calle Mayor.
  - Correos abre a las nueve entre semana.
  - Un ladrillo normal mide unos veinte centímetros.
  - Aquí el río corre de norte a sur.
  - Abril tiene treinta días, y mayo uno más.
  - El ascensor de ese edificio llega al sexto piso.
  - El papel se recoge un martes de cada dos.
  - El puente está hecho de acero y piedra.
  - La harina suele venderse en paquetes de un kilo.
  - El tren a la costa sale del andén tres.
  - Casi todos los lápices tienen seis caras planas.
  - El ayuntamiento tiene un reloj en la pared este.
  - Las tuberías de las casas antiguas suelen ser de cobre.
  - En la caja grande hay doce huevos.
  - La carretera del aeropuerto tiene dos carriles por sentido.
  - Los robles pierden la hoja a finales de otoño.
  - La panadería está entre el banco y la farmacia.
  - En este hervidor cabe un litro y medio.
  - Las farolas se encienden más o menos al anochecer.
  - Los números impares están en el lado izquierdo.
  - La colina tras la estación mide noventa metros.
  - Esa puerta abre hacia dentro y tiene el pomo gris.
  - El arroz tarda unos quince minutos en cocerse.
  - El ferri cruza el lago una vez por hora.
  - El mando lleva dos pilas pequeñas.
  - Los tejados de esa calle tienen tejas rojas.
  - Aquí el viento suele venir del oeste.
  - La escalera tiene catorce peldaños y un rellano.
  - Los sobres vienen en varios tamaños normalizados.
  - El pueblo siguiente está a siete kilómetros.
  - La ventana de la cocina da al patio.
  - La sal se disuelve algo antes en agua tibia.
  - El túnel se construyó en los años sesenta.
  - La mesa del recibidor tiene cuatro patas de madera.
  - El canal tiene tres esclusas en este tramo.
  - Las zanahorias están en el estante junto a las cebollas.
  - El contador del agua está en el sótano.
  - La línea del tranvía acaba en el mercado viejo.
  - La valla mide más o menos metro y medio.
  - Ese mapa está doblado en ocho partes.
