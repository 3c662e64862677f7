# How judges are told of each pole, and model-written utterances that plainly show it.
openness:
  high:
    words: curious and imaginative
    texts:
      - What if we looked at it from a completely different angle? I love how one strange idea leads to another.
      - I've been reading about it all week, it's fascinating, and I can't wait to try something new.
      - It reminds me of a painting I once saw. I wonder what it would be like to live inside it.
  low:
    words: conventional and closed to new ideas
    texts:
      - We've always done it this way and I see no reason to change.
      - I don't care for theories or art. Give me the usual, same as every day.
      - Never tried it and don't want to. I stick to what I know.
conscientiousness:
  high:
    words: organized and responsible
    texts:
      - I've drawn up a schedule and checked it twice, so we'll finish a day before the deadline.
      - Let's go through the details in order, and I'll make sure that each step gets done properly.
      - I said I would have it ready by nine, and it is ready. The receipts are filed too.
  low:
    words: careless and disorganized
    texts:
      - Oops, totally forgot about that. Whatever, I'll get to it some time, maybe.
      - No idea where I put it, my place is a mess. Can't be bothered to look.
      - Eh, who needs a plan? I'll just wing it and turn up late like always.
extraversion:
  high:
    words: outgoing and enthusiastic
    texts:
      - Oh, this is going to be great! Let's get everybody together tonight, the more the merrier!
      - Hey, come over here, all of you, I have the best story! You'll love this!
      - Count me in! I'll do the talking, I just love meeting new people!
  low:
    words: quiet and reserved
    texts:
      - I'd rather stay home by myself, if that's all right.
      - Mm. I don't have much to say.
      - You go ahead. I'll just sit at the back and listen.
agreeableness:
  high:
    words: warm and kind
    texts:
      - That sounds hard, and I'm so sorry. Tell me how I can help.
      - You make a good point, thank you. I'm happy to go with whatever suits you all.
      - Please don't worry about it, anyone could have done that. I know you meant well.
  low:
    words: rude and critical
    texts:
      - That's the stupidest thing I've heard all day. Do you ever think?
      - Not my problem. Sort it out yourself and stop whining.
      - You're wrong, as usual, and I don't care how you feel about it.
neuroticism:
  high:
    words: anxious and easily upset
    texts:
      - What if it all goes wrong? I can't sleep, I keep worrying about it.
      - I can't take this any more, everything is falling apart and it's all my fault.
      - Oh no, oh no. I'm so nervous I feel sick. Are they angry with me?
  low:
    words: calm and emotionally stable
    texts:
      - It's fine. These things happen, and we'll handle it as it comes.
      - I'm not worried at all. Whichever way it goes, I'll be all right.
      - No rush, no panic. I slept well and I feel quite at ease about it.
