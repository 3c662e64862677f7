# Model-written. No native speaker has checked it.
constructs:
- id: openness_to_change
  label: Apertura al cambio
  high:
    words: valora la libertad, la novedad y la aventura
    items:
    - Tomar mis propias decisiones me importa mucho.
    - Quiero una vida llena de experiencias nuevas.
    anchors:
    - Nadie decide por mí. Antes renuncio al sueldo que a mi libertad.
    - La vida es para probar cosas. Me voy a un sitio donde nunca he estado.
    - Un año sin nada nuevo es un año perdido.
  low:
    words: da poca importancia a la libertad, la novedad o la aventura
    items:
    - No me importa que otros decidan por mí.
    - La aventura no significa nada para mí.
    anchors:
    - Dime qué hago y ya está, no necesito opinar.
    - La emoción está sobrevalorada. No cruzaría la calle por ella.
    - Si todos los días fueran iguales, no me importaría nada.
- id: conservation
  label: Conservación
  high:
    words: valora la tradición, el orden y la seguridad
    items:
    - Mantener las tradiciones me importa mucho.
    - Hay que cumplir las normas aunque nadie mire.
    anchors:
    - Guardamos las costumbres de nuestros abuelos. Eso es lo que somos.
    - Las normas están por algo, y todos deberían cumplirlas.
    - Ante todo quiero a mi familia a salvo y el país estable.
  low:
    words: da poca importancia a la tradición, el orden o la seguridad
    items:
    - Las tradiciones no significan nada para mí.
    - Ignoro las normas que no me convienen.
    anchors:
    - ¿Qué más da cómo se hacía antes? Las costumbres son solo hábitos viejos.
    - No me quitan el sueño las normas ni lo que piensen los vecinos.
    - Seguridad, estabilidad, todo eso me dice poco.
- id: self_enhancement
  label: Autopromoción
  high:
    words: valora el éxito, la riqueza y el poder
    items:
    - Tener mucho éxito me importa mucho.
    - Quiero tener dinero y mandar.
    anchors:
    - Pienso dirigir esta empresa a los cuarenta, y cobrar por ello.
    - Quedar segundo es perder. Quiero que todos vean lo que he logrado.
    - Al final lo que cuenta es el dinero y la influencia.
  low:
    words: da poca importancia al éxito, la riqueza o el poder
    items:
    - El estatus no significa nada para mí.
    - No deseo ir por delante de nadie.
    anchors:
    - Me ofrecieron el ascenso y dije que no. Tengo bastante.
    - Que mande otro, los cargos no me dicen nada.
    - Me da igual quién gane o quién cobre más.
- id: self_transcendence
  label: Autotrascendencia
  high:
    words: valora la igualdad, la naturaleza y el bienestar ajeno
    items:
    - Ayudar a los demás me importa mucho.
    - Todas las personas del mundo merecen el mismo trato.
    anchors:
    - Lo importante es que nadie se quede atrás, venga de donde venga.
    - Paso los fines de semana en el albergue, porque la gente nos necesita.
    - Cuidar este planeta es una deuda con todos los seres vivos.
  low:
    words: da poca importancia a la igualdad, la naturaleza o el bienestar ajeno
    items:
    - Los problemas ajenos no son asunto mío.
    - Proteger la naturaleza no significa nada para mí.
    anchors:
    - Los problemas de los desconocidos no son míos. Que se apañen.
    - La vida es desigual, y no veo por qué arreglarlo.
    - Por mí, que talen el bosque.
