"""A respondent's way through a questionnaire: the order of its items, and which of them the logic leaves out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from sandbox.scenario.items import Item, items_of
from sandbox.scenario.questions import Question
from sandbox.scenario.routing import PIPE, Rule, Value
from sandbox.scenario.survey import SurveySpec
from sandbox.seeds import derive_seed

T = TypeVar("T")
Given = Mapping[str, Value]
"""The answers so far, by item. Missing ones are absent."""


def shuffled(things: Sequence[T], seed: int, fixed: Sequence[T] = ()) -> list[T]:
    """Return the things in a seeded order in which the fixed ones keep their places."""
    moving = [thing for thing in things if thing not in fixed]
    Random(seed).shuffle(moving)
    return [thing if thing in fixed else moving.pop() for thing in things]


@dataclass(frozen=True, slots=True)
class _Step:
    question: Question
    items: tuple[Item, ...]
    jumpers: tuple[Question, ...]
    """Earlier questions with a skip that can pass over this one."""
    needs: frozenset[str]
    """The questions that must be over before this one is asked."""


class Route:
    """The logic of one wave, worked out once for all respondents."""

    def __init__(self, spec: SurveySpec, wave: str) -> None:
        self._spec = spec
        self._places = {question.id: place for place, question in enumerate(spec.questions)}
        self._steps: dict[str, _Step] = {}
        jumpers: list[Question] = []
        for question in spec.questions:
            jumpers = [q for q in jumpers if any(self._passes_over(skip.to, question) for skip in q.skip)]
            if not question.waves or wave in question.waves:
                needs = frozenset(self._needs(question, jumpers))
                self._steps[question.id] = _Step(question, items_of(question), tuple(jumpers), needs)
                jumpers.append(question)

    def stages(self, seed: int) -> list[list[Item]]:
        """Return a respondent's items in order, in stages whose items do not depend on each other."""
        stages: list[list[Item]] = [[]]
        in_stage: set[str] = set()
        for step in self._order(seed):
            if step.needs & in_stage:
                stages.append([])
                in_stage.clear()
            in_stage.add(step.question.id)
            mixed = step.question.rows and shuffles(self._spec, step.question)
            stages[-1] += shuffled(step.items, derive_seed(seed, "rows", step.question.id)) if mixed else step.items
        return [[item] for stage in stages for item in stage] if self._spec.show_earlier_answers else stages

    def reaches(self, question: Question, given: Given, asked: set[str]) -> bool:
        """Return whether the logic puts this question to someone who was asked the questions in `asked`."""
        for jumper in self._steps[question.id].jumpers:
            taken = (skip.to for skip in jumper.skip if self._holds(skip, given, jumper.id))
            if jumper.id in asked and (target := next(taken, None)) and self._passes_over(target, question):
                return False
        return question.show_if is None or self._holds(question.show_if, given, question.id)

    def _passes_over(self, target: str, question: Question) -> bool:
        return self._places.get(target, len(self._places)) > self._places[question.id]

    def _needs(self, question: Question, jumpers: Sequence[Question]) -> Iterator[str]:
        rules = [*filter(None, [question.show_if]), *question.skip]
        names = [test.question for rule in rules for _, test in rule.tests()]
        names += [name for _, text in question.wordings() for name in PIPE.findall(text)]
        sources = (self._spec.items[name].question.id for name in names if name in self._spec.items)
        yield from (source for source in sources if source != question.id)
        yield from (jumper.id for jumper in jumpers)

    def _order(self, seed: int) -> list[_Step]:
        moving = self._spec.shuffle_questions
        if not moving:
            return list(self._steps.values())
        fixed = [] if moving is True else [name for name in self._steps if name not in moving]
        waiting = shuffled(list(self._steps), derive_seed(seed, "questions"), fixed)[::-1]
        placed: dict[str, _Step] = {}
        while waiting:
            step = self._steps[waiting[-1]]
            if first := sorted(step.needs.difference(placed), key=self._places.__getitem__, reverse=True):
                waiting += first
            else:
                placed.setdefault(waiting.pop(), step)
        return list(placed.values())

    def _holds(self, rule: Rule, given: Given, own: str) -> bool:
        name = rule.question or own
        return (
            (not rule.tests_an_answer or _passes(rule, self._spec.items[name], given.get(name)))
            and all(self._holds(part, given, own) for part in rule.all or ())
            and (not rule.any or any(self._holds(part, given, own) for part in rule.any))
        )


def shuffles(spec: SurveySpec, question: Question) -> bool:
    """Return whether this question's options, rows or attributes are shuffled."""
    return spec.shuffle if question.shuffle is None else question.shuffle


def _passes(rule: Rule, item: Item, value: Value | None) -> bool:
    if value is None or rule.answered is False:
        return value is None and rule.answered is False
    if rule.equals and not _is_among(item, value, rule.equals):
        return False
    if rule.not_equals and _is_among(item, value, rule.not_equals):
        return False
    if not rule.compares_numbers:
        return True
    number = float(str(value))
    return (
        (rule.above is None or number > rule.above)
        and (rule.below is None or number < rule.below)
        and (rule.at_least is None or number >= rule.at_least)
        and (rule.at_most is None or number <= rule.at_most)
    )


def _is_among(item: Item, value: Value, wanted: Sequence[str]) -> bool:
    if isinstance(value, tuple):
        return any(option in wanted for option in (value[:1] if item.kind == "ranking" else value))
    if item.kind == "number":
        return float(value) in map(float, wanted)
    if item.kind == "text":
        return value.casefold() in map(str.casefold, wanted)
    return value in wanted or (item.kind == "scale" and item.question.labels.get(int(value)) in wanted)
