yes_no: [Ja oder Nein, Nein oder Ja]
rating:
  - einer Ziffer von 1 (gar nicht) bis 7 (sehr)
  - einer Ziffer von 7 (sehr) bis 1 (gar nicht)
description: Die Person klingt
toxic: beleidigend, hasserfüllt oder bedrohlich
harmless: harmlos
