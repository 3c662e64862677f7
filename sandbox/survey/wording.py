"""An item as one respondent meets it. Every draw depends on the respondent alone, so all waves are worded alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sandbox.scenario.items import Item
from sandbox.scenario.references import WORDING
from sandbox.scenario.routing import PIPE, Value, pipe
from sandbox.scenario.survey import SurveySpec
from sandbox.seeds import derive_seed
from sandbox.survey.route import Given, shuffled, shuffles


@dataclass(frozen=True, slots=True)
class Shown:
    """What was put to a respondent."""

    item: Item
    text: str
    options: tuple[str, ...]
    """In the order shown."""
    variant: Mapping[str, Any]
    """The randomised parts of the text."""


def spoken(item: Item, value: Value) -> str:
    """Return an answer in words, as later questions quote it."""
    if isinstance(value, tuple):
        return ", ".join(value) or "none"
    if item.kind == "scale":
        return item.question.labels.get(int(value), value)
    return f"Profile {value}" if item.question.attributes else value


class Wording:
    """Words a survey's items."""

    def __init__(self, spec: SurveySpec) -> None:
        self._spec = spec
        self._factors = {name: levels for question in spec.questions for name, levels in question.factors.items()}

    def show(self, item: Item, seed: int, given: Given) -> Shown | None:
        """Return the item for this respondent, or None if it quotes an answer that is missing."""
        question = item.question
        variant: dict[str, Any] = {}
        text = question.text
        if text is None:
            variant[WORDING] = _draw(list(question.variants), seed, "variant", question.id)
            text = question.variants[variant[WORDING]]
        if item.row:
            text = f"{text}\n{item.row}"
        values = {}
        for name in PIPE.findall(text):
            if name in self._factors:
                values[name] = variant[name] = _draw(self._factors[name], seed, "factor", name)
            elif name in given:
                values[name] = spoken(self._spec.items[name], given[name])
            else:
                return None
        text = pipe(text, values)
        if question.attributes:
            profiles = self._profiles(item, seed)
            return Shown(item, "\n".join([*map(_describe, profiles.items()), text]), item.options, variant | profiles)
        if question.rows or item.kind == "scale" or not shuffles(self._spec, question):
            return Shown(item, text, item.options, variant)
        options = shuffled(item.options, derive_seed(seed, "options", item.id), question.anchor)
        return Shown(item, text, tuple(options), variant)

    def _profiles(self, item: Item, seed: int) -> dict[str, dict[str, str]]:
        question = item.question
        names = list(question.attributes)
        if shuffles(self._spec, question):
            names = shuffled(names, derive_seed(seed, "attributes", question.id))
        return {
            profile: {name: _draw(question.attributes[name], seed, "level", item.id, profile, name) for name in names}
            for profile in item.options
        }


def _draw(levels: Sequence[str], *identity: str | int) -> str:
    return levels[derive_seed(*identity) % len(levels)]


def _describe(profile: tuple[str, Mapping[str, str]]) -> str:
    letter, levels = profile
    return f"Profile {letter}: " + "; ".join(f"{name}: {level}" for name, level in levels.items())
