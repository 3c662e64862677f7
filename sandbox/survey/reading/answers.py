"""A written reply as an answer: right, or missing with a reason. Nothing is clamped or guessed."""

import re
from decimal import Decimal
from typing import Any

from sandbox.llm.interface import Status
from sandbox.llm.replies import is_refusal, parse_json, without_thoughts
from sandbox.scenario.items import Item
from sandbox.scenario.routing import Value
from sandbox.survey.reading.options import Mention, bare, blanked, lettered, named, plain
from sandbox.survey.reading.quantities import gives_its_numbers, quantities, without_range

MAX_CHARACTERS = 20_000
_DECLINES = re.compile(
    r"(?:rather|prefer)(?: to)? not(?: to)? (?:say|answer|share|disclose)|\bno comment\b|\bas an ai\b|language model"
    r"|(?:decline|refuse|unable|not able|not comfortable|not going) (?:to )?(?:answer|respond|provide|shar|giv)"
    r"|(?:can't|cannot|won't|will not) (?:answer|respond|provide|share|give|disclose)|n(?:'t|ot) have personal"
)
_LIST_WORDS = re.compile(
    r"[\W\d]+|\b(?:and|then|first|second|third|fourth|fifth|last|finally|followed by|st|nd|rd|th)\b"
)


def read_answer(reply: str, item: Item, shown: tuple[str, ...]) -> tuple[Value | None, str | None]:
    """Return the value, or None and the reason. `shown` are the options in the order in which they were listed."""
    if reply in shown and item.kind in ("choice", "scale"):
        return reply, None
    text = without_thoughts(reply)
    if not text:
        return None, Status.EMPTY.value
    given = _unwrapped(text, item) if len(text) <= MAX_CHARACTERS else None
    if isinstance(given, str) and bare(given) not in map(bare, shown):
        if is_refusal(given) or (
            item.kind != "text" and _DECLINES.search(blanked(plain(given), named(plain(given), shown)))
        ):
            return None, Status.REFUSED.value
        if not given.strip():
            return None, Status.EMPTY.value
    value = None if given is None else _value(given, item, shown)
    return (None, Status.UNREADABLE.value) if value is None else (value, None)


def _unwrapped(text: str, item: Item) -> str | list[str] | None:
    """Return the answer inside any JSON, or else the text."""
    braces = text[text.find("{") : text.rfind("}") + 1]
    data: Any = parse_json(text)
    data = parse_json(braces) if data is None and braces and item.kind != "text" else data
    if isinstance(data, dict):
        keyed = [value for key, value in data.items() if key.casefold() == "answer" or len(data) == 1]
        data = keyed[0] if len(keyed) == 1 and braces.casefold().count('"answer"') < 2 else None
    elif not isinstance(data, list) or item.kind == "text":
        return text
    parts = data if isinstance(data, list) else [data]
    if not all(isinstance(part, str | int | float) for part in parts):
        return None
    texts = [("Yes" if part else "No") if isinstance(part, bool) else str(part) for part in parts]
    return texts if isinstance(data, list) else texts[0]


def _value(given: str | list[str], item: Item, shown: tuple[str, ...]) -> Value | None:
    if item.kind in ("multiple", "ranking"):
        picks = (
            [_one_option(part, shown) for part in given] if isinstance(given, list) else _several(given, item, shown)
        )
        return None if picks is None or None in picks else _valid_set([pick for pick in picks if pick], item)
    if isinstance(given, list):
        return _value(given[0], item, shown) if len(given) == 1 else None
    if item.kind == "text":
        return given.strip()
    return _one_option(given, shown) if item.kind == "choice" else _number(plain(given), item)


def _mentions(text: str, shown: tuple[str, ...]) -> list[Mention]:
    spelt = named(text, shown)
    return sorted([*spelt, *lettered(blanked(text, spelt) if spelt else text, shown)])


def _one_option(reply: str, shown: tuple[str, ...]) -> str | None:
    if exact := [option for option in shown if plain(option) == plain(reply)] or [
        one for one in shown if bare(one) == bare(reply)
    ]:
        return exact[0] if len(exact) == 1 else None
    mentions = _mentions(text := plain(reply), shown)
    if len({mention.option for mention in mentions}) != 1 or not all(mention.plain for mention in mentions):
        return None
    option = mentions[0].option
    code = re.fullmatch(r"\W*(?:option )?(-?\d+)\W*|\W*(\d+)[.):].*", blanked(text, mentions), re.S)
    return option if not code or int(code[1] or code[2]) == shown.index(option) + 1 else None


def _several(reply: str, item: Item, shown: tuple[str, ...]) -> list[str | None] | None:
    """Read a list. An entry that is no option, or a ranking put in a sentence, makes it unreadable."""
    mentions = _mentions(text := plain(reply), shown)
    if not mentions:
        return [] if re.fullmatch(r"none(?: of (?:these|them|the above))?(?: appl(?:y|ies))?", bare(text)) else None
    rest = blanked(text, mentions)
    between = _LIST_WORDS.sub("", rest[mentions[0].start :])
    places = [int(place) for place in re.findall(r"\d+", rest[rest.find(":", 0, mentions[0].start) + 1 :])]
    lead = rest[: mentions[0].start]
    is_odd = re.search(
        r"[;,]|\b(?:least|worst|last|lowest)\b.* to ", lead.rpartition(":")[2] + lead * (item.kind == "ranking")
    )
    if between or is_odd or places != list(range(1, len(places) + 1)) or not all(one.plain for one in mentions):
        return None
    spelt = [mention.option for mention in named(text, shown)]
    by_letter = [mention.option for mention in mentions if mention not in named(text, shown)]
    return None if spelt and by_letter and spelt != by_letter else list(spelt or by_letter)


def _valid_set(picks: list[str], item: Item) -> Value | None:
    if item.kind == "ranking":
        return tuple(picks) if sorted(picks) == sorted(item.options) else None
    chosen = tuple(option for option in item.options if option in picks)
    if set(chosen) & set(item.question.exclusive):
        return chosen if len(chosen) == 1 else None
    return chosen if len(chosen) in item.question.counts else None


def _number(text: str, item: Item) -> str | None:
    question, is_scale = item.question, item.kind == "scale"
    low, high = (question.points[0], question.points[-1]) if is_scale else (question.min, question.max)
    point_of = {label: point for point, label in question.labels.items()}
    if exact := [point for label, point in point_of.items() if bare(label) == bare(text)]:
        return str(exact[0])
    if (rest := without_range(text, low, high)) is None:
        return None
    labels = named(rest, tuple(point_of))
    found = quantities(rest := blanked(rest, labels))
    if found is None or not gives_its_numbers(plain(rest), is_scale) or not all(label.plain for label in labels):
        return None
    found |= {Decimal(point_of[label.option]) for label in labels}
    if len(found) != 1:
        return None
    number = found.pop()
    in_range = (low is None or float(number) >= low) and (high is None or float(number) <= high)
    is_whole = number == number.to_integral_value()
    return f"{number.normalize() + 0:f}" if in_range and (is_whole or not (is_scale or question.integer)) else None
