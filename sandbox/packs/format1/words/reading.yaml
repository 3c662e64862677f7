# These runs have no second ask, so more may stand around an answer. The other keys are those of English.
lead: |-
  \A(?:(?:my |the )?(?:final )?(?:answer|choice|response|rating|score|ranking)(?:(?: is| would be)\b:?|:)|(?:option|letter|profile):? (?=\(?[a-z]\b)|(?:about|around|approximately|roughly) (?=[$€£]?\d)|(?:(?:well|honestly|personally|overall|probably|definitely|i|i'd|i'll|i'm|would|will|have to|say|choose|pick|select|go with|prefer|think|guess|it's|rate (?:it|this|myself)|give it|an?(?= \d)),? )+)\s*
explained: |-
  (.+?)(?:,? (?:because|since) .*|(?<=[a-z]{2})[,.!] (?:i|it|the|they|this|that|he|she|we|as)\b.*| with (?:that|this)(?: statement)?)
powers: {hundred: 2, k: 3, thousand: 3, million: 6, billion: 9}
