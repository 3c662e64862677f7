"""Finding which options a reply names."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sandbox.survey.reading.framing import Framing
from sandbox.survey.words import ReadingWords


class Mention(NamedTuple):
    start: int
    end: int
    option: str
    plain: bool
    """False when it is denied or only mentioned, or has a degree that belongs to no option."""


def plain(text: str) -> str:
    """Return text without case, emphasis, quotation marks and odd spaces.

    >>> plain(" **Strongly\\u00a0 Agree** ")
    'strongly agree'
    """
    text = unicodedata.normalize("NFKC", text).casefold().translate(str.maketrans("’‘−–—_", "''--- ", '*`"“”\u200b\r'))
    return re.sub(r"[^\S\n]+", " ", text).strip()


def bare(text: str) -> str:
    """Return plain text without the punctuation around it."""
    return plain(text).strip(" \n.!'")


def letters_for(options: Sequence[str], letters: str) -> list[str]:
    """Return the letters that list the options, or none if letters could be taken for options."""
    if len(options) > len(letters) or any(len(key := bare(one)) == 1 and key.isalpha() for one in options):
        return []
    return list(letters[: len(options)])


def blanked(text: str, mentions: Sequence[Mention]) -> str:
    """Return the text with spaces where the mentions were."""
    characters = list(text)
    for start, end, *_ in mentions:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


@lru_cache(maxsize=1024)
def _spellings(options: tuple[str, ...], degree: str) -> tuple[re.Pattern[str], dict[str, str]]:
    spelt = {}
    for option in options:
        if graded := re.fullmatch(rf"({degree}) (\w+)|(\w+) ({degree})", bare(option)):
            spelt[" ".join(reversed([word for word in graded.groups() if word]))] = option
    spelt |= {bare(option) or plain(option): option for option in options}
    longest_first = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True)))
    return re.compile(rf"(?<![\w'-])(?<!\d[.,])(?:{longest_first})(?![\w'+]|-\w|[.,]\d)"), spelt


class OptionFinder:
    def __init__(self, words: ReadingWords, letters: str) -> None:
        self._words, self._letters, self._framing = words, letters, Framing(words)
        self._degree = f"(?:{words.degree.pattern})"

    def named(self, text: str, options: tuple[str, ...]) -> list[Mention]:
        """Return the options that a plain text spells out, in its order. A longer one hides those inside it."""
        if not options:
            return []
        words, degree = self._words, self._degree
        pattern, spelt = _spellings(options, degree)
        found, last = [], 0
        for match in pattern.finditer(text):
            start, end = match.span()
            before, after = text[max(last, start - 80) : start], text[end : end + 80]
            if match[0] in words.everyday and not words.ends_clause.match(after):
                continue
            has_degrees = any(match[0] in other and other != match[0] for other in spelt)
            graded = has_degrees and (re.search(rf"\b{degree} $", before) or re.match(rf" {degree}\b", after))
            denied = words.denied.search(before) or words.denied_after.match(after)
            offered = self._framing.is_offered(before, after)
            found.append(Mention(start, end, spelt[match[0]], offered and not (graded or denied)))
            last = end
        return found

    def lettered(self, text: str, options: tuple[str, ...]) -> list[Mention]:
        """Return the options that a plain text gives by letter. A letter past the last option is not `plain`."""
        words, by_letter = self._words, dict(zip(letters_for(options, self._letters), options, strict=False))
        if not by_letter:
            return []
        pattern = words.lone_letter if words.only_letters.fullmatch(text.rstrip(".")) else words.letter
        return [
            Mention(
                *match.span(),
                by_letter.get(letter, ""),
                letter in by_letter and not words.denied.search(text[: match.start()][-80:]),
            )
            for match in pattern.finditer(text)
            if (letter := match[match.lastindex or 0])
        ]

    def mentions(self, text: str, options: tuple[str, ...]) -> list[Mention]:
        """Return the options that a plain text gives in either way."""
        spelt = self.named(text, options)
        return sorted([*spelt, *self.lettered(blanked(text, spelt) if spelt else text, options)])
