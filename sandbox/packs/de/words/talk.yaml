topic: Was dich heute beschäftigt
moderator: Moderation
opening: Du bist dran.
acknowledgement: Verstehe.
neutral:
  - Der Bus Nummer 14 hält in der Mühlenstraße.
  - Die Post öffnet werktags um neun Uhr.
  - Ein üblicher Ziegel ist etwa zwanzig Zentimeter lang.
  - Der Fluss fließt hier von Norden nach Süden.
  - Der April hat dreißig Tage, der Mai einen mehr.
  - Der Aufzug dort fährt bis in den sechsten Stock.
  - Altpapier wird jeden zweiten Dienstag abgeholt.
  - Die Brücke besteht aus Stahl und Stein.
  - Mehl wird meist in Tüten zu einem Kilo verkauft.
  - Der Zug an die Küste fährt von Gleis drei.
  - Die meisten Bleistifte haben sechs flache Seiten.
  - Das Rathaus hat eine Uhr an der Ostwand.
  - Wasserrohre in älteren Häusern sind oft aus Kupfer.
  - In der größeren Schachtel sind zwölf Eier.
  - Die Straße zum Flughafen hat zwei Spuren je Richtung.
  - Eichen verlieren ihre Blätter im Spätherbst.
  - Die Bäckerei liegt zwischen der Bank und der Apotheke.
  - Dieser Wasserkocher fasst anderthalb Liter.
  - Die Straßenlaternen gehen etwa in der Dämmerung an.
  - Die ungeraden Hausnummern liegen auf der linken Seite.
  - Der Hügel hinter dem Bahnhof ist neunzig Meter hoch.
  - Diese Tür öffnet nach innen und hat einen grauen Griff.
  - Reis muss etwa fünfzehn Minuten kochen.
  - Die Fähre überquert den See einmal in der Stunde.
  - Die Fernbedienung braucht zwei kleine Batterien.
  - Die Dächer in dieser Straße haben rote Ziegel.
  - Der Wind kommt hier meist aus Westen.
  - Die Treppe hat vierzehn Stufen und einen Absatz.
  - Briefumschläge gibt es in mehreren Normgrößen.
  - Das nächste Dorf ist sieben Kilometer entfernt.
  - Das Küchenfenster geht auf den Hof.
  - Salz löst sich in warmem Wasser etwas schneller.
  - Der Tunnel wurde in den Sechzigerjahren gebaut.
  - Der Tisch im Flur hat vier Holzbeine.
  - Der Kanal hat auf diesem Abschnitt drei Schleusen.
  - Die Möhren liegen im Regal neben den Zwiebeln.
  - Der Wasserzähler ist im Keller.
  - Die Straßenbahn endet am alten Markt.
  - Der Zaun ist etwa anderthalb Meter hoch.
  - Diese Karte ist achtfach gefaltet.
