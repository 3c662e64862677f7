end_mark: END
pass_mark: PASS
colons: ":"
before_label: |-
  (?<=[.!?"”\]])[ ]
opening_quotes: '"“'
closing_quotes: '"”'
