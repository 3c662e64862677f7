"""Whether the words around an option or a number offer it as the answer. Prose of any other form is not read."""

import re

_CLAUSE = re.compile(r"[^.,;:!?\n()\[\]-]*$")
_WORD = re.compile(r"[^\W\d][\w']+")
_LEAD_WORDS = frozenset(
    "i'd i'll i'm i've we would will am have has had to must do say choose chose pick select go going gonna with for "
    "vote voted voting prefer think guess believe feel suppose reckon that that's my answer choice response final is "
    "it it's be was rate give an the option probably definitely honestly personally really so well overall lean "
    "leaning toward towards take usually mostly generally tend and or but then as me myself consider describe identify "
    "rating score maybe perhaps about around put at solid this statement question on scale just still certainly "
    "absolutely completely totally fully strongly somewhat slightly quite very pretty rather inclined admit "
    "use drink eat travel live work get commute support back favour favor enjoy in by "
    "first second third fourth fifth last finally followed".split()
)
_CUE = re.compile(r"\b(?:i|my)\b.*\b(?:say|choose|pick|select|go with|prefer|answer is|choice is) (?:an? |the )?$")
_NUMBER_CUE = re.compile(r"\b(?:is|be|as|at|an?|(?:rating|score) of) (?:about |around )?$")
_ENDING = re.compile(
    r" ?(?:$|[^a-z ]|(?:with|because|since|as|that|for|on|about|to|please|and|or|but|though|i|so|here|overall|myself"
    r"|given|when|due|at|in|most|more|then|followed|first|second|third|last|it is|stars?|points?|sounds|seems|feels"
    r"|(?:is|would be) (?:my|what|where|best|the (?:one|best|answer)))\b)"
)
_TAKEN_BACK = re.compile(r"\W*(?:but )?(?:no way|not (?:really|me|a chance|at all|likely)|just kidding)\b")


def is_offered(before: str, after: str, number: bool = False) -> bool:
    """Say whether what stands between two plain texts is given as the answer.

    >>> is_offered("well, i'd go with ", "."), is_offered("anyone but ", "."), is_offered("", " question!")
    (True, False, False)
    """
    clause = "".join(_CLAUSE.findall(before[-200:]))
    is_plain = _LEAD_WORDS.issuperset(_WORD.findall(clause)) and clause.strip() != "to be"
    leads = is_plain or _CUE.search(clause) or (number and _NUMBER_CUE.search(clause))
    return bool(leads and _ENDING.match(after) and not _TAKEN_BACK.match(after))
