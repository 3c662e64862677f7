# Markers follow Goldberg (1992), Psychological Assessment 4, 26-42; the first is the plainest. Correlations are those
# between the scale scores of the 2,800 people in the `bfi` data of the R package psych. The rest is model-written.
constructs:
- id: openness
  label: Openness
  positive: high
  item_prefix: O
  aliases: [o, open, avg.open]
  correlations: {conscientiousness: 0.2, extraversion: 0.21, agreeableness: 0.15, neuroticism: -0.09}
  high:
    words: curious and imaginative
    markers: [imaginative, curious, creative, unconventional, reflective, artistic, inventive, open-minded]
    adjectives: [curious, creative, thoughtful, philosophical]
    adverb: dreamily
    habit: wonders about unusual ideas and imagines new possibilities
    items:
    - I am imaginative and creative.
    - I am curious about new ideas.
    anchors:
    - What if we looked at it from a completely different angle? I love how one strange idea leads to another.
    - I've been reading about it all week, it's fascinating, and I can't wait to try something new.
    - It reminds me of a painting I once saw. I wonder what it would be like to live inside it.
  low:
    words: conventional and closed to new ideas
    markers: [unimaginative, incurious, uncreative, conventional, unreflective, unartistic, traditional, narrow-minded]
    adjectives: [traditional, stubborn, dull, practical]
    adverb: stubbornly
    habit: hates change and sticks to the old, usual way
    items:
    - I am unimaginative.
    - I am conventional and prefer routine.
    anchors:
    - We've always done it this way and I see no reason to change.
    - I don't care for theories or art. Give me the usual, same as every day.
    - Never tried it and don't want to. I stick to what I know.
- id: conscientiousness
  label: Conscientiousness
  positive: high
  item_prefix: C
  aliases: [c, consc, avg.consc]
  correlations: {extraversion: 0.26, agreeableness: 0.26, neuroticism: -0.23}
  high:
    words: organized and responsible
    markers: [organized, careful, hardworking, responsible, reliable, thorough, self-disciplined, orderly]
    adjectives: [organized, responsible, professional, careful]
    adverb: methodically
    habit: makes careful plans, lists and schedules
    items:
    - I am organized.
    - I am careful and thorough.
    anchors:
    - I've drawn up a schedule and checked it twice, so we'll finish a day before the deadline.
    - Let's go through the details in order, and I'll make sure that each step gets done properly.
    - I said I would have it ready by nine, and it is ready. The receipts are filed too.
  low:
    words: careless and disorganized
    markers: [disorganized, careless, lazy, irresponsible, unreliable, sloppy, undisciplined, messy]
    adjectives: [lazy, careless, casual, confused]
    adverb: lazily
    habit: can't be bothered, forgets things and shrugs it off
    items:
    - I am disorganized.
    - I am careless and sloppy.
    anchors:
    - Oops, totally forgot about that. Whatever, I'll get to it some time, maybe.
    - No idea where I put it, my place is a mess. Can't be bothered to look.
    - Eh, who needs a plan? I'll just wing it and turn up late like always.
- id: extraversion
  label: Extraversion
  positive: high
  item_prefix: E
  aliases: [e, extra, avg.extra]
  correlations: {agreeableness: 0.46, neuroticism: -0.22}
  high:
    words: outgoing and enthusiastic
    markers: [extraverted, talkative, bold, outgoing, energetic, sociable, assertive, lively]
    adjectives: [excited, enthusiastic, confident, cheerful]
    adverb: excitedly
    habit: bursts with energy and loves fun with other people
    items:
    - I am talkative.
    - I am outgoing and bold.
    anchors:
    - Oh, this is going to be great! Let's get everybody together tonight, the more the merrier!
    - Hey, come over here, all of you, I have the best story! You'll love this!
    - Count me in! I'll do the talking, I just love meeting new people!
  low:
    words: quiet and reserved
    markers: [introverted, quiet, timid, reserved, unenergetic, unsociable, unassertive, withdrawn]
    adjectives: [quiet, shy, reserved, bored]
    adverb: shyly
    habit: says little and would rather be alone
    items:
    - I am quiet.
    - I am shy and reserved.
    anchors:
    - I'd rather stay home by myself, if that's all right.
    - Mm. I don't have much to say.
    - You go ahead. I'll just sit at the back and listen.
- id: agreeableness
  label: Agreeableness
  positive: high
  item_prefix: A
  aliases: [a, agree, avg.agree]
  correlations: {neuroticism: -0.19}
  high:
    words: warm and kind
    markers: [friendly, kind, warm, cooperative, polite, generous, trusting, sympathetic]
    adjectives: [kind, friendly, polite, caring]
    adverb: warmly
    habit: cares how others feel and offers to help
    items:
    - I am kind.
    - I am warm and cooperative.
    anchors:
    - That sounds hard, and I'm so sorry. Tell me how I can help.
    - You make a good point, thank you. I'm happy to go with whatever suits you all.
    - Please don't worry about it, anyone could have done that. I know you meant well.
  low:
    words: rude and critical
    markers: [unfriendly, unkind, cold, uncooperative, rude, selfish, distrustful, unsympathetic]
    adjectives: [rude, angry, sarcastic, critical]
    adverb: rudely
    habit: sneers at others and bluntly says they are wrong
    items:
    - I am rude.
    - I am cold and harsh.
    anchors:
    - That's the stupidest thing I've heard all day. Do you ever think?
    - Not my problem. Sort it out yourself and stop whining.
    - You're wrong, as usual, and I don't care how you feel about it.
- id: neuroticism
  label: Neuroticism
  positive: low
  item_prefix: N
  aliases: [n, neuro, avg.neuro]
  opposites: [emotional_stability, stability, ems, avg.ems]
  high:
    words: anxious and easily upset
    markers: [anxious, tense, nervous, moody, insecure, discontented, irritable, emotional]
    adjectives: [anxious, worried, nervous, upset]
    adverb: nervously
    habit: worries and fears that everything will go wrong
    items:
    - I am anxious.
    - I am moody and tense.
    anchors:
    - What if it all goes wrong? I can't sleep, I keep worrying about it.
    - I can't take this any more, everything is falling apart and it's all my fault.
    - Oh no, oh no. I'm so nervous I feel sick. Are they angry with me?
  low:
    words: calm and emotionally stable
    markers: [calm, relaxed, unworried, even-tempered, secure, contented, steady, unflappable]
    adjectives: [calm, relaxed, content, patient]
    adverb: calmly
    habit: feels at ease and is sure that all will be fine
    items:
    - I am relaxed.
    - I am calm and steady.
    anchors:
    - It's fine. These things happen, and we'll handle it as it comes.
    - I'm not worried at all. Whichever way it goes, I'll be all right.
    - No rush, no panic. I slept well and I feel quite at ease about it.
