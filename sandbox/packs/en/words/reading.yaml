# What reads a written answer. Patterns meet the reply in lower case, with plain apostrophes and hyphens.
# A reply that declines to answer.
declines: |-
  (?:rather|prefer)(?: to)? not(?: to)? (?:say|answer|share|disclose)|\bno comment\b|\bas an ai\b|language model|(?:decline|refuse|unable|not able|not comfortable|not going) (?:to )?(?:answer|respond|provide|shar|giv)|(?:can't|cannot|won't|will not) (?:answer|respond|provide|share|give|disclose)|n(?:'t|ot) have personal

# An answer is offered if its clause opens with these words alone, or ends in a cue, and an `ending` follows it.
lead_words: >-
  i'd i'll i'm i've we would will am have has had to must do say choose chose pick select go going gonna with for
  vote voted voting prefer think guess believe feel suppose reckon that that's my answer choice response final is
  it it's be was rate give an the option probably definitely honestly personally really so well overall lean
  leaning toward towards take usually mostly generally tend and or but then as me myself consider describe identify
  rating score maybe perhaps about around put at solid this statement question on scale just still certainly
  absolutely completely totally fully strongly somewhat slightly quite very pretty rather inclined admit
  use drink eat travel live work get commute support back favour favor enjoy in by
  first second third fourth fifth last finally followed
not_a_lead: to be
cue: |-
  \b(?:i|my)\b.*\b(?:say|choose|pick|select|go with|prefer|answer is|choice is) (?:an? |the )?$
number_cue: |-
  \b(?:is|be|as|at|an?|(?:rating|score) of) (?:about |around )?$
ending: |-
  [ ]?(?:$|[^a-z ]|(?:with|because|since|as|that|for|on|about|to|please|and|or|but|though|i|so|here|overall|myself|given|when|due|at|in|most|more|then|followed|first|second|third|last|it is|stars?|points?|sounds|seems|feels|(?:is|would be) (?:my|what|where|best|the (?:one|best|answer)))\b)
taken_back: |-
  \W*(?:but )?(?:no way|not (?:really|me|a chance|at all|likely)|just kidding)\b

# Words that grade an option (without capturing groups), and what denies one, before it and after it.
degree: |-
  strongly|somewhat|slightly|completely|totally|fully|mostly|partly|partially|very|extremely|moderately|fairly|definitely|probably|absolutely|entirely|mildly|highly|a (?:little|bit|lot)
denied: |-
  (?:\bnot|n't|\bnever|\bcannot|\bneither|\bnor|\bhardly|\bno longer|\bno way|\bexcept|\bthan|\binstead of|\bfar from|\banything but|\bdoubt|\bwhether|\bunsure if|\bused to|\bagainst|\bdislike|\bhate|\brefuse|\bhard to|\bothers|\bsome people)\b[^.,;:!?\n]*$
denied_after: |-
  \?| is(?: not|n't)\b| (?:and|or) not\b
# Options that are also common words, and so count only at the end of a clause.
everyday: ["no", none, other, some, more, less, all, both, well, right, same, one, i, a]
ends_clause: |-
  \s*(?:$|[^\w\s]|(?:or|and|because|but)\b)|\n

# An option by its letter in prose; a reply of letters alone, and each letter in it; an option's number beside it.
letter: |-
  (?m)\(([a-z])\)|\[([a-z])\]|(?:^|[;\n] ?)([a-z])(?:\)|[.:](?= |$)| -)|\b(?:option|choice|letter|answer:|answer is) ([a-z])(?=$|[^\w' ]| or | and | because )
only_letters: |-
  [a-z](?:(?:[,;>/\n ]|and |or )+[a-z])*
lone_letter: |-
  \b([a-z])\b
option_number: |-
  (?s)\W*(?:option )?(-?\d+)\W*|\W*(\d+)[.):].*

# What may stand between the entries of a list; what announces one from last to first; an empty one.
list_words: |-
  [\W\d]+|\b(?:and|then|first|second|third|fourth|fifth|last|finally|followed by|st|nd|rd|th)\b
backwards: |-
  \b(?:least|worst|last|lowest)\b.* to[ ]
none_apply: |-
  none(?: of (?:these|them|the above))?(?: appl(?:y|ies))?

numbers: {
  zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11,
  twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19,
  twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90}
compound: ${tens}[- ]${units}
# Number words that count only after `count_before`, and never before `pronoun_after`.
pronouns: [one]
count_before: |-
  (?:^|:|\b(?:say|an?|of|from|is|between|pick|choose|or)) ?$
pronoun_after: |-
  [ ](?:of|thing|might|could)
# Powers of ten after a number. One without a number makes the reply unreadable.
powers: {hundred: 2, k: 3, thousand: 3, million: 6, billion: 9}
stray_power: hundred|thousand|illion

# What only restates the question's range. `scale` captures its ends, and `out_of` its top.
scale: |-
  scale (?:of|from) (-?\d+) ?(?:to|-|through) ?(-?\d+)|(-?\d+) ?(?:to|-) ?(-?\d+) scale
key: |-
  (?:\b(?:where|with|and) |[(,] ?)-?\d+ ?(?:is|being|means|meaning|=)[^\d,.;:)]*?(?= and |[,.;:)]|$)
out_of: |-
  (?:(?<=\d) ?/|out of) ?(\d+)
range_joint: to|-|and|through
points: |-
  \b\d+-point

# A number that is a bound or is denied; what opens an aside; what says, after a number, that it is not the answer.
inexact: |-
  (?:(?:\bnot|n't|\bnever)(?: [a-z]+){0,3}|\b(?:than|least|most|over|under|above|below|up to|almost|nearly|minus|negative)(?: an?)?|[<>≤≥]=?) ?[$€£]?-?\d|\d ?(?:\+|⁄|or (?:more|less|higher|lower|fewer|above|below|maybe)\b)|\d(?:s|'s|m|bn|st|nd|rd|th)\b|\b(?:half|dozen)\b
aside: |-
  \b(?:as an?|being|since|although)\b[^.,;:]*$
nothing: |-
  n't\b|\b(?:never|not|none|no|cannot)\b
