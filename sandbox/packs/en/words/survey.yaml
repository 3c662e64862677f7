# Words of a survey's prompts. ${NAME} is filled in.
# The letters among which a model chooses. "I" is left out, since a reply in prose would open with it.
marks: ABCDEFGHJKLMNPQRSTUV
mark_prefill: "Answer:"
nothing_ticked: none
profile: Profile ${letter}
specify: You chose "${option}". Please specify.
earlier_question: "An earlier question, for reference: ${text}"

# The calls that find out what a model can give. The answer is yes.
probe_question: Is ice cold?
probe_yes_no: Is ice cold? Answer Yes or No.
probe_json: 'Is ice cold? Reply with JSON only: {"answer": "Yes"} or {"answer": "No"}.'

# Sharpening: questions that one fact on a card settles.
blank_card: You are Sam.
anchor_card: "You are Sam.\nYour ${fact}"
anchor_question: "${question}\nIs your answer \"${option}\"? Answer Yes or No."
anchors:
  - question: What will you order for dinner?
    answers: {"diet: vegetarian": The lentil soup, "diet: meat lover": The steak}
  - question: Where do you work?
    answers: {"occupation: farmer": In a field, "occupation: banker": In an office}
  - question: What do you do on weekdays?
    answers: {"age: 19": I study, "age: 82": I am retired}
  - question: How often do you pray?
    answers: {"religion: devout believer": Every day, "religion: atheist": Never}
  - question: Where will you spend your holiday?
    answers: {"income: very high": In a luxury hotel, "income: very low": At home}
  - question: How much exercise do you take?
    answers: {"hobby: running marathons": A lot, "hobby: watching television": Very little}
