"""A written reply as an answer: right, or missing with a reason. Nothing is clamped or guessed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sandbox.files.packs import CommonWords
from sandbox.files.templates import Templates
from sandbox.llm.interface import Status
from sandbox.llm.replies import parse_json, without_thoughts
from sandbox.scenario.items import Item
from sandbox.scenario.routing import Value
from sandbox.survey.reading.amounts import read_amounts
from sandbox.survey.reading.options import Mention, OptionFinder, bare, blanked, letters_for, plain
from sandbox.survey.reading.quantities import NumberFinder
from sandbox.survey.words import ReadingWords, SurveyWords

MAX_CHARACTERS = 20_000
_MARK = re.compile(r"\W{0,4}(\w)(?:\W{0,4}|[.):]\W{1,4}(\w.*))")
Reading = tuple[Value | None, str | None]
"""A value, or None and the reason."""


def read_answer(reply: str, item: Item, shown: tuple[str, ...]) -> Reading:
    """Read a reply in English."""
    return Reader(Templates()).answer(reply, item, shown)


class Reader:
    """Reads replies in a pack's language."""

    def __init__(self, templates: Templates) -> None:
        self.words, self.common = templates.words(ReadingWords), templates.words(CommonWords)
        self._key = templates.words(SurveyWords).answer_key
        self.options = OptionFinder(self.words, self.common.letters)
        self.numbers = NumberFinder(self.words, self.common.decimal_mark)

    def answer(self, reply: str, item: Item, shown: tuple[str, ...], lettered: bool = True) -> Reading:
        """Return what a reply answers. `shown` are the options in the order in which they were listed.

        Unless the list was `lettered` with the pack's alphabet, only the options' own words count.
        """
        if reply in shown and item.is_single:
            return reply, None
        text = without_thoughts(reply)
        if not text:
            return None, Status.EMPTY.value
        if len(text) > MAX_CHARACTERS:
            return None, Status.UNREADABLE.value
        given = self._unwrapped(text, item)
        if isinstance(given, str) and bare(given) not in map(bare, shown):
            if self.common.is_refusal(given) or (not item.is_open and self._declines(plain(given), shown)):
                return None, Status.REFUSED.value
            if not given.strip():
                return None, Status.EMPTY.value
        value = item.read(_Reply(self, item, shown, text, given, lettered))
        return (None, Status.UNREADABLE.value) if value is None else (value, None)

    def marked(self, reply: str, marked: Mapping[str, str]) -> str | None:
        """Return the option of a reply that is its letter, alone or before its words, as in "B. Coffee"."""
        found = _MARK.fullmatch(without_thoughts(reply))
        option = marked.get(found[1]) if found else None
        return option if found and option and bare(option).startswith(bare(found[2] or "")) else None

    def amounts(self, reply: str, names: Mapping[str, str]) -> dict[str, float] | None:
        """Return the number that a reply gives to each option. `names` has the option for each way to name one."""
        text = without_thoughts(reply)
        return read_amounts(text, names, self.numbers) if len(text) <= MAX_CHARACTERS else None

    def _declines(self, text: str, shown: tuple[str, ...]) -> bool:
        return bool(self.words.declines.search(blanked(text, self.options.named(text, shown))))

    def _unwrapped(self, text: str, item: Item) -> str | list[str] | None:
        """Return the answer inside any JSON, or else the text."""
        braces = text[text.find("{") : text.rfind("}") + 1]
        data: Any = parse_json(text)
        data = parse_json(braces) if data is None and braces and not item.is_open else data
        if isinstance(data, dict):
            keyed = [value for key, value in data.items() if key.casefold() == self._key or len(data) == 1]
            data = keyed[0] if len(keyed) == 1 and braces.casefold().count(f'"{self._key}"') < 2 else None
        elif not isinstance(data, list) or item.is_open:
            return text
        parts = data if isinstance(data, list) else [data]
        if not all(isinstance(part, str | int | float) for part in parts):
            return None
        texts = [self._in_words(part, item) for part in parts]
        return texts if isinstance(data, list) else texts[0]

    def _in_words(self, part: str | float, item: Item) -> str:
        """JSON has a decimal point in every language, so its 1.234 must not be read as a thousand."""
        if isinstance(part, bool):
            return self.common.yes if part else self.common.no
        is_fraction = isinstance(part, float) and item.is_numeric
        return str(part).replace(".", self.common.decimal_mark) if is_fraction else str(part)


@dataclass(frozen=True, slots=True)
class _Reply:
    """One reply, which an item reads as what its kind needs."""

    reader: Reader
    item: Item
    shown: tuple[str, ...]
    whole: str
    given: str | list[str] | None
    lettered: bool

    def _mentions(self, text: str) -> list[Mention]:
        finder = self.reader.options
        return finder.mentions(text, self.shown) if self.lettered else finder.named(text, self.shown)

    @property
    def _only(self) -> str | None:
        if isinstance(self.given, list):
            return self.given[0] if len(self.given) == 1 else None
        return self.given

    def text(self) -> str | None:
        return None if self._only is None else self._only.strip()

    def option(self) -> str | None:
        return None if self._only is None else self._one_option(self._only)

    def options(self, in_order: bool) -> list[str] | None:
        if not isinstance(self.given, list):
            return None if self.given is None else self._several(plain(self.given), in_order)
        picks = [self._one_option(part) for part in self.given]
        return None if None in picks else [pick for pick in picks if pick]

    def number(self, on_a_scale: bool) -> str | None:
        if self._only is None:
            return None
        found = self._numbers(plain(self._only), on_a_scale)
        if len(found) != 1:
            return None
        number, (low, high) = found.pop(), self.item.bounds
        in_range = (low is None or float(number) >= low) and (high is None or float(number) <= high)
        fits = in_range and (number == number.to_integral_value() or not self.item.is_whole)
        return f"{number.normalize() + 0:f}" if fits else None

    def amounts(self) -> dict[str, float] | None:
        by_letter = dict(zip(letters_for(self.shown, self.reader.common.letters), self.shown, strict=False))
        return self.reader.amounts(self.whole, by_letter | {option: option for option in self.shown})

    def _one_option(self, reply: str) -> str | None:
        shown, text = self.shown, plain(reply)
        exact = [one for one in shown if plain(one) == text] or [one for one in shown if bare(one) == bare(reply)]
        if exact:
            return exact[0] if len(exact) == 1 else None
        mentions = self._mentions(text)
        if len({mention.option for mention in mentions}) != 1 or not all(mention.plain for mention in mentions):
            return None
        option = mentions[0].option
        code = self.reader.words.option_number.fullmatch(blanked(text, mentions))
        return option if not code or int(code[1] or code[2]) == shown.index(option) + 1 else None

    def _several(self, text: str, in_order: bool) -> list[str] | None:
        """Read a list. An entry that is no option, or a ranking put in a sentence, makes it unreadable."""
        words, mentions = self.reader.words, self._mentions(text)
        if not mentions:
            return [] if words.none_apply.fullmatch(bare(text)) else None
        rest, start = blanked(text, mentions), mentions[0].start
        between = words.list_words.sub("", rest[start:])
        places = [int(place) for place in re.findall(r"\d+", rest[rest.find(":", 0, start) + 1 :])]
        lead = rest[:start].rpartition(":")[2] + rest[:start] * in_order
        is_odd = re.search("[;,]", lead) or words.backwards.search(lead)
        if between or is_odd or places != list(range(1, len(places) + 1)) or not all(one.plain for one in mentions):
            return None
        named = self.reader.options.named(text, self.shown)
        spelt = [mention.option for mention in named]
        by_letter = [mention.option for mention in mentions if mention not in named]
        return None if spelt and by_letter and spelt != by_letter else spelt or by_letter

    def _numbers(self, text: str, on_a_scale: bool) -> set[Decimal]:
        """Return every number that a plain text offers, in digits or by its label."""
        numbers, point_of = self.reader.numbers, {label: point for point, label in self.item.question.labels.items()}
        if exact := [point for label, point in point_of.items() if bare(label) == bare(text)]:
            return {Decimal(exact[0])}
        if (rest := numbers.without_range(text, *self.item.bounds)) is None:
            return set()
        labels = self.reader.options.named(rest, tuple(point_of))
        found = numbers.quantities(rest := blanked(rest, labels))
        if found is None or not numbers.gives_its_numbers(plain(rest), on_a_scale):
            return set()
        return found | {Decimal(point_of[one.option]) for one in labels} if all(one.plain for one in labels) else set()
