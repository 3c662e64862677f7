"""The stored rows that the page shows one by one, with the columns that it reads."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypedDict, TypeVar, cast

from sandbox.store.manifest import Cell
from sandbox.store.run import Run

AMONG = "IN (SELECT value FROM json_each(?))"
RowT = TypeVar("RowT")


class Agent(TypedDict):
    agent: str
    name: str
    card: str
    silent: bool
    no_persona: bool
    placebo: bool


class Tie(TypedDict):
    source: str
    target: str
    first_round: int
    last_round: int | None


class Seat(TypedDict):
    round: int
    conversation: int
    agent: str
    topic: str


class Turn(TypedDict):
    round: int
    conversation: int
    turn: int
    speaker: str
    text: str
    status: str
    role: str
    recites_card: bool
    assistant_voice: bool
    repetition: float | None
    toxicity: float | None
    call: str | None
    recalled: str
    trimmed: bool
    narration: int
    broke_character: bool
    raw: str | None
    turns_cut: int


class Score(TypedDict):
    round: int
    conversation: int | None
    turn: int | None
    agent: str
    method: str
    trait: str
    score: float | None
    missing_reason: str | None


class Answer(TypedDict):
    wave: str
    agent: str
    question: str
    value: str | None
    missing_reason: str | None


class Memory(TypedDict):
    agent: str
    round: int
    kind: str
    text: str
    number: int


class Fact(TypedDict):
    round: int
    agent: str
    question: str
    earlier: str
    answer: str | None
    contradicted: bool | None


class Call(TypedDict):
    round: int
    agent: str
    index: str
    prompt: str
    reply: str


_TABLES: dict[type, str] = {
    Agent: "agents",
    Tie: "edges",
    Seat: "groups",
    Turn: "turns",
    Score: "traits",
    Answer: "answers",
    Memory: "memories",
    Fact: "facts",
    Call: "calls",
}


def rows_among(run: Run, cell: Cell, shape: type[RowT], **among: Sequence[object]) -> list[RowT]:
    """Return the rows whose columns have the given values. The names come from our own code."""
    columns = ", ".join(f'"{column}"' for column in shape.__annotations__)
    tests = " AND ".join(f'"{column}" {AMONG}' for column in among)
    sql = f'SELECT {columns} FROM "{_TABLES[shape]}" WHERE {tests} ORDER BY id'
    return cast(list[RowT], run.records(cell, sql, *(json.dumps(list(values)) for values in among.values())))


def grouped(rows: Iterable[RowT], key: Callable[[RowT], Hashable]) -> defaultdict[Hashable, list[RowT]]:
    groups: defaultdict[Hashable, list[RowT]] = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
