# How a reply is read as speech. The prompt `speak` names the two marks.
end_mark: END
pass_mark: PASS
# A speaker's label, in which NAME is any of its names, and what stands before a label within a line.
label: |-
  (?:[-•>#]+ [*_]*)?(?:[\[<【](?:(?:Dr|Mr|Mrs|Ms|Prof)\.? )?NAME[*_]*:?[\]>】][*_]*[:：]?|(?:(?:Dr|Mr|Mrs|Ms|Prof)\.? )?NAME[*_]*(?: \([^)\n]*\))?(?:(?: (?:says|replies|replied|responds|responded|answers|adds|asks))?[*_]* ?[:：]| (?:says|replies|replied|responds|responded|answers|adds|asks|said)[:,](?= ["“„«][^"”“»\n]*["”“»] *(?:\n|$))|(?<=[*_])(?= *\n)))[*_]*\s*
before_label: |-
  (?<=[.!?"”“»\]])(?<!,["”“»])(?<!\b[DMS][rs]\.)(?<!\bMrs\.) |(?<=[。！？」])
# Whether a label may be a first name or a surname alone, and a surname may address someone.
short_names: true
# Parts of a name that name nobody, and names that are also words which open a sentence.
not_a_name: |-
  (?i)\W*(?:\d+|[a-z]\.?|the|of|van|von|der|die|das|el|la|los|las|del?|(?:dr|dra|mr|mrs|ms|prof|sr|sra|jr)\.?|sir|herr|frau|señora?|doña)\W*
everyday_names: [Will, May, Mark, Hope, Grace, Bill, Art, Faith, Joy, Rich, Sue, Can, An, So, Do, Young, Long, Best, Good, Green, White, Black, Brown, Price]
opening_quotes: '"“„«「'
closing_quotes: '"”“»」'
# Words of the first or second person, which a narrator does not use.
personal: |-
  (?i)\b(?:i|me|my|we|us|our|you|your|here)\b
# A line that introduces the reply, and the start of notes after it.
preamble: |-
  (?i)\A\W*(?:(?:here(?:['’]s| is)|sure|okay|certainly)\b[^\n:"]{0,100}\b(?:reply|response)\b[^\n:"]{0,100}|(?:\w+['’]s )?(?:reply|response)(?: \w+){0,4}):\**\s+
note: |-
  (?i)\n\s*(?:-{3,}|[*(\[]*(?:notes?|word count|explanation|translation)\**:|(?:(?:this|the above|the) (?:reply|response)|in this (?:reply|response))\b)
