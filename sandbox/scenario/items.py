"""Questions flattened into items: the things that get one answer each."""

import json
from dataclasses import dataclass, field
from string import ascii_uppercase

from sandbox.scenario.questions import Question
from sandbox.scenario.routing import Value


@dataclass(frozen=True, slots=True)
class Item:
    """A plain question, a row of a matrix or a task of a conjoint. Its id is `question` in the answers table."""

    id: str
    question: Question = field(hash=False, repr=False)
    kind: str
    """choice, multiple, scale, number, ranking or text."""
    options: tuple[str, ...]
    """In the order written. A scale's are its points, and a conjoint's are A, B, ..."""
    row: str = ""
    """The statement of a matrix row."""

    @property
    def label(self) -> str:
        """The wording as written, for headings and variable labels."""
        text = self.question.text or " | ".join(self.question.variants.values())
        return f"{self.row} - {text}" if self.row else text

    @property
    def codes(self) -> dict[str, int]:
        """The number that stands for each option in a statistics package."""
        if self.kind == "scale":
            return {point: int(point) for point in self.options}
        return {option: self.question.codes.get(option, place) for place, option in enumerate(self.options, 1)}

    @property
    def counts(self) -> range:
        """How many options a multiple choice may have, an exclusive one apart."""
        question = self.question
        fewest = int(bool(question.exclusive)) if question.min is None else int(question.min)
        return range(fewest, int(question.max or len(self.options)) + 1)


def items_of(question: Question) -> tuple[Item, ...]:
    """Return a question's items in the order written."""
    kind = question.kind
    if question.type == "conjoint":
        profiles = tuple(ascii_uppercase[: question.profiles])
        return tuple(Item(f"{question.id}_{task + 1}", question, kind, profiles) for task in range(question.tasks))
    options = tuple(map(str, question.points)) if kind == "scale" else question.options
    if question.type == "matrix":
        return tuple(Item(f"{question.id}_{row}", question, kind, options, text) for row, text in question.rows.items())
    return (Item(question.id, question, kind, options),)


def stored(value: Value) -> str:
    """Return an answer as the answers table holds it: several options are a JSON list."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
