# Words of cards and generated people. Given names imply no gender, so that none contradicts a respondent's facts.
# `anchors` and `items` are derived for a construct that has none, from the {words} of each pole.
levels: [a bit, very, extremely]
conjunction: and
fact_labels: {}
given_names: [Alex, Sam, Robin, Jordan, Casey, Morgan, Taylor, Jamie, Riley, Avery, Quinn, Drew, Kai, Noor, Sasha, Remy,
  Jules, Dana, Ari, Lee, Charlie, Frankie, Jesse, Kim, Pat, Rowan, Sage, Shay, Toni, Val, Yuki, Kiran, Eden, Blair, Cameron,
  Devon, Ellis, Hayden, Lou, Nico]
family_names: [Adams, Baker, Chen, Diaz, Evans, Fischer, Garcia, Haddad, Ito, Jones, Khan, Lopez, Meyer, Nguyen, Okafor,
  Patel, Reyes, Rossi, Silva, Smith, Tanaka, Usman, Varga, Walsh, Young]
occupations: [nurse, teacher, electrician, accountant, cook, driver, designer, engineer, shopkeeper, librarian, gardener,
  pharmacist, mechanic, clerk, programmer, plumber, journalist, cashier, carpenter, receptionist]
anchor_name: Sam
anchors:
- 'If you want to know where I stand, that''s me: {words}.'
- 'Anyone who knows me would describe me this way: {words}.'
- 'I''ve thought about it, and I''d put myself down as this: {words}.'
items:
- 'Me in short: {words}.'
- 'People would say of me: {words}.'
