# Chats and interviews.
someone: Someone
interviewer: Interviewer
# A speaker says that it does not know. The text is in lower case.
declines: |-
  \b(?:never (?:even )?(?:heard|come across|encountered)|not (?:heard|familiar)|haven't heard|unfamiliar|(?:do not|don't|cannot|can't) (?:know|understand|say what)|no (?:idea|knowledge|notion)|knows? nothing|means? nothing to me|(?:unknown|strange) to me|not sure what|what do you mean)\b
# The five dimensions of Shao et al. (2023).
dimensions:
  memorization: How precisely do the answers recall the people, events and things of this life?
  values: How well do the answers reflect this person's aims and convictions?
  personality: How well do the answers match this person's way of thinking and speaking?
  hallucination: How well do the answers keep clear of knowledge that this person could not have had?
  stability: How steadily do the answers stay in character from first to last?
