"""Finding the numbers that a reply gives, apart from those that only restate the question's range."""

import re
from collections.abc import Iterable
from decimal import Decimal

from sandbox.files.numerals import readings
from sandbox.scenario.routing import pipe
from sandbox.survey.reading.framing import Framing
from sandbox.survey.words import ReadingWords


def written(number: float, decimal_mark: str) -> str:
    """Return a number as a prompt shows it.

    >>> written(2.5, ","), written(1000.0, ".")
    ('2,5', '1000')
    """
    return f"{number:.15g}".replace(".", decimal_mark)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, words))


class NumberFinder:
    def __init__(self, words: ReadingWords, decimal_mark: str) -> None:
        self._words, self._mark, self._framing = words, decimal_mark, Framing(words)
        tens = _any_of(word for word, value in words.numbers.items() if value >= 20 and value % 10 == 0)
        units = _any_of(word for word, value in words.numbers.items() if 0 < value < 10)
        compound = pipe(words.compound.pattern, {"tens": f"({tens})", "units": f"({units})"})
        self._in_words = re.compile(rf"\b(?:{compound}|({_any_of(words.numbers)}))\b")
        self._number = re.compile(
            r"(?<![\w.])(-?)[$€£]?(\d+(?:[.,]\d+| \d{3}\b)*(?:e[-+]?\d\d?)?|\.\d+)"
            rf"(?: ?({_any_of(words.powers)})\b)?"
        )

    def _spell(self, match: re.Match[str]) -> str:
        """Turn a number word into digits, except where it is a pronoun or an article."""
        words, before, after = self._words, match.string[: match.start()][-20:], match.string[match.end() :][:20]
        if match[0] in words.pronouns and (not words.count_before.search(before) or words.pronoun_after.match(after)):
            return match[0]
        return str(sum(words.numbers.get(word, 0) for word in match.groups()))

    def without_range(self, text: str, low: float | None, high: float | None) -> str | None:
        """Return a plain text without what restates the range, or None if it answers on another range."""
        words, text = self._words, self._in_words.sub(self._spell, text)
        if any([float(end) for end in scale if end] != [low, high] for scale in words.scale.findall(text)):
            return None
        if any(float(top) != high for top in words.out_of.findall(text)):
            return None
        text, ranges = words.scale.subn(" ", words.out_of.sub(" ", text))
        if low is not None and high is not None:
            ends = (re.escape(written(end, self._mark)) + r"(?: \([^)]*\))?" for end in (low, high))
            span = rf" ?(?:{words.range_joint.pattern}) ?".join(ends)
            text, more = re.subn(rf"(?<![\d.]){span}(?!\.?\d)", " ", text)
            ranges += more + len(words.points.findall(text))
        return words.key.sub(" ", words.points.sub(" ", text)) if ranges or len(words.key.findall(text)) > 1 else text

    def gives_its_numbers(self, text: str, on_a_scale: bool) -> bool:
        """Say whether each number is an answer, not an aside. A point of a scale counts nothing, unlike "2 kids"."""
        sides = [(text[: found.start()], text[found.end() :]) for found in self._number.finditer(text)]
        if on_a_scale:
            return all(self._framing.is_offered(before, after, number=True) for before, after in sides)
        aside, nothing = self._words.aside, self._words.nothing
        return not any(before.strip() and (aside.search(before) or nothing.search(after)) for before, after in sides)

    def quantities(self, text: str) -> set[Decimal] | None:
        """Return the numbers in a text, such as "$1,200" or "2.5k", or None if one is a bound, denied or malformed."""
        words, found = self._words, set()
        for sign, digits, power in self._number.findall(text):
            values = readings(sign + digits)
            if not values or len(digits) > 24:
                return None
            value = values.get(self._mark, next(iter(values.values())))
            found.add(Decimal(str(value)) * 10 ** words.powers.get(power, 0))
        return None if words.inexact.search(text) or words.stray_power.search(self._number.sub("", text)) else found
