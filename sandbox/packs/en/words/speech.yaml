# How a reply is read as speech. The prompt `speak` names the two marks.
end_mark: END
pass_mark: PASS
# What ends a speaker's label, and what stands before a label within a line.
colons: ":："
before_label: |-
  (?<=[.!?"”“»\]]) |(?<=[。！？」])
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
