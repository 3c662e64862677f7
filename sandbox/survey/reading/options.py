"""Finding which options a reply names. The word lists are English."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from sandbox.survey.reading.framing import is_offered

_DEGREE = (
    r"(?:strongly|somewhat|slightly|completely|totally|fully|mostly|partly|partially|very|extremely|moderately|fairly"
    r"|definitely|probably|absolutely|entirely|mildly|highly|a (?:little|bit|lot))"
)
_DENIED = re.compile(
    r"(?:\bnot|n't|\bnever|\bcannot|\bneither|\bnor|\bhardly|\bno longer|\bno way|\bexcept|\bthan|\binstead of"
    r"|\bfar from|\banything but|\bdoubt|\bwhether|\bunsure if|\bused to|\bagainst|\bdislike|\bhate"
    r"|\brefuse|\bhard to|\bothers|\bsome people)\b[^.,;:!?\n]*$"
)
_EVERYDAY = frozenset(
    ["no", "none", "other", "some", "more", "less", "all", "both", "well", "right", "same", "one", "i", "a"]
)
"""Options that are also common words, and so count only at the end of a clause."""
_ENDS_CLAUSE = re.compile(r"\s*(?:$|[^\w\s]|(?:or|and|because|but)\b)|\n")
_LETTER = re.compile(
    r"\(([a-z])\)|\[([a-z])\]|(?:^|[;\n] ?)([a-z])(?:\)|[.:](?= |$)| -)"
    r"|\b(?:option|choice|letter|answer:|answer is) ([a-z])(?=$|[^\w' ]| or | and | because )",
    re.M,
)
_ONLY_LETTERS = re.compile(r"[a-z](?:(?:[,;>/\n ]|and |or )+[a-z])*")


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


def letters_for(options: Sequence[str]) -> list[str]:
    """Return the letters that list the options, or none if letters could be taken for options."""
    if len(options) > len(ascii_lowercase) or any(len(key := bare(one)) == 1 and key.isalpha() for one in options):
        return []
    return list(ascii_lowercase[: len(options)])


@lru_cache(maxsize=1024)
def _spellings(options: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    spelt = {}
    for option in options:
        if graded := re.fullmatch(rf"({_DEGREE}) (\w+)|(\w+) ({_DEGREE})", bare(option)):
            spelt[" ".join(reversed([word for word in graded.groups() if word]))] = option
    spelt |= {bare(option) or plain(option): option for option in options}
    longest_first = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True)))
    return re.compile(rf"(?<![\w'-])(?<!\d[.,])(?:{longest_first})(?![\w'+]|-\w|[.,]\d)"), spelt


def named(text: str, options: tuple[str, ...]) -> list[Mention]:
    """Return the options that a plain text spells out, in its order. A longer one hides those inside it."""
    if not options:
        return []
    pattern, spelt = _spellings(options)
    found, last = [], 0
    for match in pattern.finditer(text):
        before, after = text[max(last, match.start() - 80) : match.start()], text[match.end() : match.end() + 80]
        if match[0] in _EVERYDAY and not _ENDS_CLAUSE.match(after):
            continue
        has_degrees = any(match[0] in other and other != match[0] for other in spelt)
        graded = has_degrees and (re.search(rf"\b{_DEGREE} $", before) or re.match(rf" {_DEGREE}\b", after))
        denied = _DENIED.search(before) or re.match(r"\?| is(?: not|n't)\b| (?:and|or) not\b", after)
        offered = is_offered(before, after)
        found.append(Mention(match.start(), match.end(), spelt[match[0]], offered and not (graded or denied)))
        last = match.end()
    return found


def lettered(text: str, options: tuple[str, ...]) -> list[Mention]:
    """Return the options that a plain text gives by letter. A letter past the last option is not `plain`."""
    by_letter = dict(zip(letters_for(options), options, strict=False))
    if not by_letter:
        return []
    listed = _ONLY_LETTERS.fullmatch(text.rstrip("."))
    return [
        Mention(
            *match.span(),
            by_letter.get(letter, ""),
            letter in by_letter and not _DENIED.search(text[: match.start()][-80:]),
        )
        for match in (re.finditer(r"\b([a-z])\b", text) if listed else _LETTER.finditer(text))
        if (letter := match[match.lastindex or 0])
    ]


def blanked(text: str, mentions: Sequence[Mention]) -> str:
    """Return the text with spaces where the mentions were."""
    characters = list(text)
    for start, end, *_ in mentions:
        characters[start:end] = " " * (end - start)
    return "".join(characters)
