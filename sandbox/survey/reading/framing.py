"""Whether the words around an option or a number offer it as the answer. Prose of any other form is not read."""

import re

from sandbox.survey.words import ReadingWords

_CLAUSE = re.compile(r"[^.,;:!?\n()\[\]-]*$")
_WORD = re.compile(r"[^\W\d][\w']+")


class Framing:
    def __init__(self, words: ReadingWords) -> None:
        self._words, self._lead_words = words, frozenset(words.lead_words.split())

    def is_offered(self, before: str, after: str, number: bool = False) -> bool:
        """Say whether what stands between two plain texts is given as the answer: "I'd go with", not "anyone but"."""
        words, clause = self._words, "".join(_CLAUSE.findall(before[-200:]))
        is_plain = self._lead_words.issuperset(_WORD.findall(clause)) and not words.not_a_lead.fullmatch(clause.strip())
        leads = is_plain or words.cue.search(clause) or (number and words.number_cue.search(clause))
        return bool(leads and words.ending.match(after) and not words.taken_back.match(after))
