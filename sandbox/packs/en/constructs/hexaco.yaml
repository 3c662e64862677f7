# The six factors of Ashton and Lee's HEXACO model. All wording is model-written; these are not their inventory's items.
constructs:
- id: honesty_humility
  label: Honesty-humility
  positive: high
  aliases: [h, honesty]
  high:
    words: sincere and modest
    markers: [honest, sincere, modest, fair-minded, unassuming, trustworthy]
    adjectives: [honest, sincere, humble, modest]
    adverb: frankly
    habit: tells the plain truth and wants no special treatment
    items:
    - I am honest even when it costs me.
    - I am modest and need no luxury.
    anchors:
    - They gave me too much change, so I went back and returned it.
    - Really, the credit isn't mine. The others did most of the work.
    - I won't pretend to like it just to get ahead. I'd rather be straight with her.
  low:
    words: sly and boastful
    markers: [dishonest, sly, boastful, greedy, pretentious, hypocritical]
    adjectives: [dishonest, greedy, arrogant, boastful]
    adverb: smugly
    habit: shows off and bends the truth to get more
    items:
    - I would cheat if I could not be caught.
    - I deserve more than other people.
    anchors:
    - Pad the invoice a little. Nobody checks, and I want that car.
    - Frankly, I'm in a different league, and I expect to be treated that way.
    - I told her what she wanted to hear, and now the job is mine.
- id: emotionality
  label: Emotionality
  aliases: [e]
  high:
    words: fearful and sentimental
    markers: [emotional, fearful, sentimental, sensitive, vulnerable, dependent]
    adjectives: [emotional, scared, sentimental, sensitive]
    adverb: tearfully
    habit: is easily moved or frightened and looks for comfort
    items:
    - I am easily frightened.
    - I need comfort from others when I am upset.
    anchors:
    - Please don't leave me alone tonight, storms frighten me so much.
    - I cried all the way home after we said goodbye. I miss them already.
    - Call me when you land, promise? I can't bear thinking that something could happen.
  low:
    words: tough and unsentimental
    markers: [unemotional, fearless, tough, self-reliant, unsentimental, detached]
    adjectives: [tough, brave, independent, detached]
    adverb: coolly
    habit: shrugs off danger and needs nobody
    items:
    - I am fearless.
    - I stay unmoved when others get emotional.
    anchors:
    - A bit of danger doesn't bother me. I'll climb up and fix it.
    - People move away. No point making a scene about it.
    - I don't need anyone to hold my hand. I deal with things myself.
- {id: extraversion, like: big_five, aliases: [x]}
- id: agreeableness
  label: Agreeableness
  positive: high
  aliases: [a]
  high:
    words: patient and forgiving
    markers: [patient, forgiving, gentle, tolerant, lenient, flexible]
    adjectives: [patient, forgiving, gentle, agreeable]
    adverb: gently
    habit: lets things go and meets others halfway
    items:
    - I forgive people easily.
    - I am patient and willing to compromise.
    anchors:
    - It's forgotten, honestly. Everyone slips up now and then.
    - Take all the time you need, I don't mind waiting.
    - We see it differently, so let's try your way first.
  low:
    words: quick-tempered and stubborn
    markers: [ill-tempered, unforgiving, quarrelsome, stubborn, resentful, harsh]
    adjectives: [angry, stubborn, bitter, critical]
    adverb: irritably
    habit: flares up, holds grudges and will not give an inch
    items:
    - I hold grudges.
    - I lose my temper quickly.
    anchors:
    - She did that ten years ago and I will never forgive her.
    - For heaven's sake, hurry up! You're driving me mad!
    - No. I'm not budging an inch, so stop asking.
- {id: conscientiousness, like: big_five, aliases: [c]}
- {id: openness, like: big_five, aliases: [o]}
