# The default topic, and the default name of a moderator.
topic: Whatever is on your mind today
moderator: Moderator
# With `context: history`: the message before a turn that answers nobody, and the reply to lines that a sitting
# finds unanswered.
opening: Your turn.
acknowledgement: I see.
# What a placebo agent hears, and what fills a sitting's context.
neutral:
  - The number 14 bus stops on Mill Street.
  - The post office opens at nine on weekdays.
  - A standard brick is about twenty centimetres long.
  - The river runs from north to south here.
  - April has thirty days, and May has one more.
  - The lift in that building goes to the sixth floor.
  - Paper is collected on every second Tuesday.
  - The bridge is made of steel and stone.
  - Flour is usually sold in bags of one kilo.
  - The train to the coast leaves from platform three.
  - Most pencils have six flat sides.
  - The town hall has a clock on its east wall.
  - Water pipes in older houses are often copper.
  - There are twelve eggs in the larger box.
  - The road to the airport has two lanes each way.
  - Oak trees lose their leaves in late autumn.
  - The bakery is between the bank and the pharmacy.
  - This kettle holds a litre and a half.
  - The street lamps come on at about dusk.
  - Odd house numbers are on the left side.
  - The hill behind the station is ninety metres high.
  - That door opens inward and has a grey handle.
  - Rice takes about fifteen minutes to cook.
  - The ferry crosses the lake once an hour.
  - The remote control takes two small batteries.
  - The roofs on that street have red tiles.
  - The wind here mostly comes from the west.
  - The staircase has fourteen steps and one landing.
  - Envelopes come in several standard sizes.
  - The next village is seven kilometres away.
  - The kitchen window faces the courtyard.
  - Salt dissolves a little faster in warm water.
  - The tunnel was built in the nineteen sixties.
  - The table in the hall has four wooden legs.
  - The canal has three locks along this stretch.
  - Carrots are on the shelf next to the onions.
  - The water meter is in the basement.
  - The tram line ends at the old market.
  - The fence is about a metre and a half tall.
  - That map is folded into eight parts.
