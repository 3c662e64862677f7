"""Finding the numbers that a reply gives, apart from those that only restate the question's range."""

import re
from decimal import Decimal

from sandbox.files.numerals import readings
from sandbox.survey.reading.framing import is_offered

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: value for value, word in enumerate(_UNITS)} | {word: 10 * value for value, word in enumerate(_TENS, 2)}
_IN_WORDS = re.compile(rf"\b(?:({'|'.join(_TENS)})[- ](?=(?:{'|'.join(_UNITS[1:10])})\b))?({'|'.join(_WORDS)})\b")
_POWERS = {"hundred": 2, "k": 3, "thousand": 3, "million": 6, "billion": 9}
_NUMBER = re.compile(
    rf"(?<![\w.])(-?)[$€£]?(\d+(?:[.,]\d+| \d{{3}}\b)*(?:e[-+]?\d\d?)?|\.\d+)(?: ?({'|'.join(_POWERS)})\b)?"
)
_SCALE = re.compile(r"scale (?:of|from) (-?\d+) ?(?:to|-|through) ?(-?\d+)|(-?\d+) ?(?:to|-) ?(-?\d+) scale")
_KEY = re.compile(r"(?:\b(?:where|with|and) |[(,] ?)-?\d+ ?(?:is|being|means|meaning|=)[^\d,.;:)]*?(?= and |[,.;:)]|$)")
_INEXACT = re.compile(
    r"(?:(?:\bnot|n't|\bnever)(?: [a-z]+){0,3}"
    r"|\b(?:than|least|most|over|under|above|below|up to|almost|nearly|minus|negative)(?: an?)?|[<>≤≥]=?) ?[$€£]?-?\d"
    r"|\d ?(?:\+|⁄|or (?:more|less|higher|lower|fewer|above|below|maybe)\b)"
    r"|\d(?:s|'s|m|bn|st|nd|rd|th)\b|\b(?:half|dozen)\b"
)
_ASIDE = re.compile(r"\b(?:as an?|being|since|although)\b[^.,;:]*$")
_NOTHING = re.compile(r"n't\b|\b(?:never|not|none|no|cannot)\b")


def _spell(match: re.Match[str]) -> str:
    """Turn a number word into digits, except for the pronoun "one"."""
    before, after = match.string[: match.start()][-20:], match.string[match.end() :][:20]
    is_count = re.search(
        r"(?:^|:|\b(?:say|an?|of|from|is|between|pick|choose|or)) ?$", before
    ) and not after.startswith((" of", " thing", " might", " could"))
    return match[0] if match[0] == "one" and not is_count else str(_WORDS.get(match[1], 0) + _WORDS[match[2]])


def without_range(text: str, low: float | None, high: float | None) -> str | None:
    """Return a plain text without what restates the range, or None if it answers on another range."""
    text = _IN_WORDS.sub(_spell, text)
    if any([float(end) for end in scale if end] != [low, high] for scale in _SCALE.findall(text)):
        return None
    if any(float(top) != high for top in re.findall(r"(?:\d ?/|out of) ?(\d+)", text)):
        return None
    text, ranges = _SCALE.subn(" ", re.sub(r"(?:(?<=\d) ?/|out of) ?\d+", " ", text))
    if low is not None and high is not None:
        ends = (re.escape(f"{end:.15g}") + r"(?: \([^)]*\))?" for end in (low, high))
        text, more = re.subn(r"(?<![\d.])" + r" ?(?:to|-|and|through) ?".join(ends) + r"(?!\.?\d)", " ", text)
        ranges += more + len(re.findall(r"\b\d+-point", text))
    return _KEY.sub(" ", re.sub(r"\b\d+-point", " ", text)) if ranges or len(_KEY.findall(text)) > 1 else text


def gives_its_numbers(text: str, on_a_scale: bool) -> bool:
    """Say whether each number is an answer rather than an aside. A point of a scale counts nothing, unlike "2 kids"."""
    sides = [(text[: found.start()], text[found.end() :]) for found in _NUMBER.finditer(text)]
    if on_a_scale:
        return all(is_offered(before, after, number=True) for before, after in sides)
    return not any(before.strip() and (_ASIDE.search(before) or _NOTHING.search(after)) for before, after in sides)


def quantities(text: str) -> set[Decimal] | None:
    """Return the numbers in a text, or None if one is a bound, a denial or malformed.

    >>> quantities("about $1,200"), quantities("2.5k"), quantities("more than 5")
    ({Decimal('1200.0')}, {Decimal('2500.0')}, None)
    """
    found = set()
    for sign, digits, power in _NUMBER.findall(text):
        values = readings(sign + digits)
        if not values or len(digits) > 24:
            return None
        found.add(Decimal(str(values.get(".", values.get(",")))) * 10 ** _POWERS.get(power, 0))
    return None if _INEXACT.search(text) or re.search(r"hundred|thousand|illion", _NUMBER.sub("", text)) else found
