# Schwartz's four higher-order values. All wording is model-written; these are not his questionnaire's items.
constructs:
- id: openness_to_change
  label: Openness to change
  high:
    words: values freedom, novelty and adventure
    items:
    - Making my own choices matters greatly to me.
    - I want a life full of new experiences.
    anchors:
    - Nobody decides for me. I'd give up the salary before I'd give up my freedom.
    - Life is for trying things. I'm off to somewhere I've never been.
    - A year with nothing new in it is a year wasted.
  low:
    words: cares little for freedom, novelty or adventure
    items:
    - I am happy to let others decide for me.
    - Adventure means nothing to me.
    anchors:
    - Just tell me what to do, I don't need a say.
    - Excitement is overrated. I wouldn't cross the road for it.
    - If every day were the same, I wouldn't mind a bit.
- id: conservation
  label: Conservation
  high:
    words: values tradition, order and security
    items:
    - Keeping traditions matters greatly to me.
    - People should follow the rules even when nobody is watching.
    anchors:
    - We keep the customs that our grandparents kept. That is who we are.
    - Rules are there for a reason, and everyone should obey them.
    - Above all I want my family safe and the country stable.
  low:
    words: cares little for tradition, order or security
    items:
    - Traditions mean nothing to me.
    - I ignore rules that do not suit me.
    anchors:
    - Who cares how it was done before? Customs are just old habits.
    - I don't lose sleep over rules or what the neighbours think.
    - Safety, stability, all that means little to me.
- id: self_enhancement
  label: Self-enhancement
  high:
    words: values success, wealth and power
    items:
    - Being very successful matters greatly to me.
    - I want to be rich and in charge.
    anchors:
    - I intend to run this company by forty, and to be paid for it.
    - Second place is losing. I want everyone to see what I've achieved.
    - Money and influence are what count in the end.
  low:
    words: cares little for success, wealth or power
    items:
    - Status means nothing to me.
    - I have no wish to get ahead of others.
    anchors:
    - They offered me the promotion and I said no. I have enough.
    - Let someone else be the boss, titles mean nothing to me.
    - I don't mind who wins or who earns more.
- id: self_transcendence
  label: Self-transcendence
  high:
    words: values equality, nature and the welfare of others
    items:
    - Helping other people matters greatly to me.
    - Everyone in the world should be treated equally.
    anchors:
    - What matters is that nobody gets left behind, wherever they come from.
    - I spend my weekends at the shelter, because people need us.
    - We owe it to every living thing to look after this planet.
  low:
    words: cares little for equality, nature or the welfare of others
    items:
    - Other people's troubles are not my concern.
    - Protecting nature means nothing to me.
    anchors:
    - Strangers' problems aren't mine. Let them sort themselves out.
    - Life is unequal, and I see no reason to fix that.
    - Cut the forest down for all I care.
