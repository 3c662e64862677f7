"""Checks that every name in a questionnaire's logic and piping points at something that comes earlier."""

import math
import re
from collections.abc import Sequence

from sandbox.errors import suggest
from sandbox.files.documents import KeyPath
from sandbox.files.schema import mistake
from sandbox.scenario.items import Item, items_of
from sandbox.scenario.questions import Question
from sandbox.scenario.routing import END, PIPE, Rule

MAX_ITEMS = 5_000
WORDING = "wording"
"""The key under which `variant` names the arm of a split ballot."""

_BRACES_ALONE = re.compile(r"(?<!\$)\{\s*([^{}\s]+)\s*\}")


def check_references(questions: Sequence[Question]) -> None:
    """Fail validation at the first duplicate name or faulty reference. Keys count from the list of questions."""
    _Checker(questions).check()


class _Checker:
    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = questions
        self.places: dict[str, int] = {}
        self.items: dict[str, Item] = {}
        self.factors: set[str] = set()

    def check(self) -> None:
        for index, question in enumerate(self.questions):
            self._add_names(index, question)
        for index, question in enumerate(self.questions):
            self._add_factors(index, question)
            for keys, text in question.wordings():
                self._check_piping(index, (index, *keys), text)
            for keys, rule in question.show_if.tests((index, "show_if")) if question.show_if else ():
                self._check_rule(keys, rule, self._earlier_item(index, keys, rule.question, index))
            self._check_skips(index, question)

    def _add_names(self, index: int, question: Question) -> None:
        items = {item.id: item for item in items_of(question)}
        for name in dict.fromkeys([question.id, *items]):
            if name in self.places:
                mistake((index, "id"), question.id, f"The id {name!r} is a duplicate. Give each question its own")
            self.places[name] = index
        self.items |= items
        if len(self.items) > MAX_ITEMS:
            mistake((index, "id"), question.id, f"A survey has at most {MAX_ITEMS:,} questions, rows and tasks")

    def _add_factors(self, index: int, question: Question) -> None:
        for name in question.factors:
            if name in self.factors or name in self.places or name == WORDING:
                mistake((index, "factors", name), name, "This name is taken. Give the factor another")
            self.factors.add(name)

    def _check_piping(self, index: int, keys: KeyPath, text: str) -> None:
        for name in _BRACES_ALONE.findall(text):
            if name in self.items or name in self.factors:
                mistake(keys, text, f"To pipe in {name!r}, write ${{{name}}}")
        for name in PIPE.findall(text):
            if name not in self.factors:
                self._earlier_item(index, keys, name, index)

    def _check_skips(self, index: int, question: Question) -> None:
        later = [other.id for other in self.questions[index + 1 :]] if question.skip else []
        for number, skip in enumerate(question.skip):
            if skip.to != END and skip.to not in later:
                fix = f"A skip goes to a later question. {suggest(skip.to, [*later, END])}"
                mistake((index, "skip", number, "to"), skip.to, fix)
            for keys, rule in skip.tests((index, "skip", number)):
                self._check_rule(keys, rule, self._earlier_item(index, keys, rule.question or question.id, index + 1))

    def _earlier_item(self, index: int, keys: KeyPath, name: str | None, before: int) -> Item:
        if name is None:
            mistake((*keys, "question"), None, "Name the question that this rule tests")
        if name not in self.places:
            mistake(keys, name, f"There is no question {name!r}. {suggest(name, [*self.items, *self.factors])}")
        source = self.questions[self.places[name]]
        if name not in self.items:
            mistake(keys, name, f"Name one row or task, such as {items_of(source)[0].id!r}")
        if self.places[name] >= before:
            mistake(keys, name, f"The question {name!r} has not been answered by then. Move it earlier")
        waves = self.questions[index].waves
        if source.waves and not (waves and set(waves) <= set(source.waves)):
            mistake(keys, name, f"{name!r} is asked only in {', '.join(source.waves)}. Give both the same `waves`")
        return self.items[name]

    def _check_rule(self, keys: KeyPath, rule: Rule, item: Item) -> None:
        if rule.compares_numbers and item.kind not in ("scale", "number"):
            mistake(keys, item.id, f"Only a scale or a number has a size. Test this {item.kind} with `equals`")
        valid = [*item.options, *item.question.labels.values()]
        for key in ("equals", "not_equals"):
            for value in getattr(rule, key) or ():
                if item.options and value not in valid:
                    mistake((*keys, key), value, f"It is not an option of {item.id!r}. {suggest(value, valid)}")
                if item.kind == "number" and not _is_number(value):
                    mistake((*keys, key), value, f"The answer to {item.id!r} is a number")


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
