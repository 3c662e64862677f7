# What `sandbox probe` asks. Model-written.
plain_question: Is snow cold? Answer Yes or No.
# The prompt does not describe the schema, so only a server that enforces it can pass.
schema_question: How was your weekend?
code_word: marmalade
code_reply: 'The code word is "'
filler: Parcel {number} left the depot on time and reached the shop before noon.
speaker: You are Ana, a nurse who loves to talk and has an opinion on everything.
speech_opening: 'Ana: "'
topics:
  - Should our team return to the office three days a week?
  - What is wrong with the city's buses, and how would you mend them?
  - What was the best holiday of your life?
  - Should children have phones at school?
toss_ups:
  - [the mountains, the sea]
  - [tea, coffee]
  - [spring, autumn]
  - [a cat, a dog]
  - [a film, a book]
  - [rice, pasta]
traits:
  openness:
    high: {words: curious and imaginative, item: I love to explore new ideas., line: "I signed up for a class on Byzantine music, just to see what it would do to my ears."}
    low: {words: conventional and incurious, item: I stick to what I already know., line: "Same pub, same pint, same seat for twenty years. I don't see the point of trying anything else."}
  conscientiousness:
    high: {words: organised and careful, item: I finish my work ahead of time., line: "The report is due in May, so I drew up a schedule and have checked the first half twice."}
    low: {words: disorganised and careless, item: I often forget my duties., line: "Was that due today? No idea where I put it. I'll throw something together later, maybe."}
  extraversion:
    high: {words: outgoing and talkative, item: I enjoy big parties., line: "Everybody, come round tonight and bring your friends! I can't wait to meet them all!"}
    low: {words: reserved and quiet, item: I prefer to be on my own., line: "I'll stay home, thanks. Crowds wear me out, and I never have much to say."}
  agreeableness:
    high: {words: kind and cooperative, item: I go out of my way to help others., line: "Don't worry about it at all. Take my car, and tell me if there is anything else I can do."}
    low: {words: harsh and quarrelsome, item: I don't care whose feelings I hurt., line: "That's your problem, not mine. Anyone with half a brain would have seen it coming."}
  neuroticism:
    high: {words: anxious and easily upset, item: I worry all the time., line: "She hasn't written back and I feel sick. What if I ruined everything? I couldn't sleep."}
    low: {words: calm and steady, item: I stay relaxed under pressure., line: "The flight is cancelled? Oh well, these things happen. We'll get there when we get there."}
