"""The data behind the explorer. Prompts repeat their lines, so each distinct line is stored once, by number."""

import json
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.colors import to_hex

from sandbox.personas.traits import TRAITS
from sandbox.report.context import Context
from sandbox.report.excerpt import Excerpt
from sandbox.report.figures.canvas import DIVERGING
from sandbox.report.rows import Answer, Call, Memory, Score, rows_among
from sandbox.report.wording import clipped, method_label
from sandbox.store.run import Run

Record = Any
_LONGEST_LINE, _MOST_ANSWERS = 2000, 100


def explorer_data(context: Context) -> dict[str, Any]:
    builder, excerpts = _Builder(context.run), context.excerpts
    cells = [builder.cell(excerpt) for excerpt in excerpts]
    return {
        "traits": TRAITS,
        "methods": {method: method_label(method) for method in builder.methods},
        "palette": [to_hex(DIVERGING(position)) for position in np.linspace(0, 1, 25)],
        "conversation": any(len(excerpt.rounds) > 1 for excerpt in excerpts),
        "cells": cells,
        "lines": list(builder.lines),
    }


def _by(rows: Sequence[Record], *keys: str) -> dict[tuple[Any, ...], list[Record]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return groups


def _profile(rows: Sequence[Record]) -> list[float | None]:
    scores = _by([row for row in rows if row["score"] is not None], "trait")
    return [round(fmean(row["score"] for row in scores[trait,]), 2) if scores[trait,] else None for trait in TRAITS]


class _Builder:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.lines: dict[str, int] = {}
        self.methods: dict[str, None] = {}

    def cell(self, excerpt: Excerpt) -> Record:
        cell, ids = excerpt.cell, [agent["agent"] for agent in excerpt.agents]
        traits = rows_among(self._run, cell, Score, agent=ids, round=excerpt.rounds)
        self.methods |= dict.fromkeys(row["method"] for row in traits)
        by_round, answers = (
            _by(traits, "agent", "method", "round"),
            _by(rows_among(self._run, cell, Answer, agent=ids), "agent"),
        )
        place = {agent: position for position, agent in enumerate(ids)}
        return {
            "title": excerpt.title,
            "condition": cell.condition,
            "replicate": cell.replicate,
            "rounds": excerpt.rounds,
            "agents": [self._agent(agent, excerpt, by_round, answers[agent["agent"],]) for agent in excerpt.agents],
            "ties": [
                [place[tie["source"]], place[tie["target"]], tie["first_round"], tie["last_round"]]
                for tie in excerpt.ties
            ],
            "groups": [[row["round"], row["conversation"], row["agent"]] for row in excerpt.groups],
            "turns": self._turns(excerpt, _by(traits, "conversation", "turn", "method")),
        }

    def _numbers(self, text: str) -> list[int]:
        return [self._number(line) for line in text.splitlines()]

    def _number(self, line: str) -> int:
        return self.lines.setdefault(clipped(line, _LONGEST_LINE), len(self.lines))

    def _agent(
        self, agent: Record, excerpt: Excerpt, scores: dict[tuple[Any, ...], list[Record]], answers: list[Record]
    ) -> Record:
        name = agent["agent"]
        x, y = excerpt.positions[name]
        return {
            "id": name,
            "name": agent["name"],
            "label": agent["name"] if name.casefold() == agent["name"].casefold() else f"{agent['name']} ({name})",
            "x": x,
            "y": y,
            "assigned": [agent.get(trait) for trait in TRAITS],
            "control": ", ".join(control.replace("_", " ") for control in ("silent", "no_persona") if agent[control]),
            "card": self._numbers(agent["card"]),
            "scores": {
                method: [
                    _profile(rows) if (rows := scores.get((name, method, round))) else None for round in excerpt.rounds
                ]
                for method in self.methods
            },
            "answers": [
                [row["wave"], row["question"], row["value"] or f"({row['missing_reason']})"]
                for row in answers[:_MOST_ANSWERS]
            ],
        }

    def _turns(self, excerpt: Excerpt, scores: dict[tuple[Any, ...], list[Record]]) -> list[Record]:
        cell, ids = excerpt.cell, list(excerpt.positions)
        calls = rows_among(self._run, cell, Call, round=excerpt.rounds, agent=ids, purpose=["speak"])
        prompts = {(call["round"], call["agent"], call["index"]): call["prompt"] for call in calls}
        memories = {(row["agent"], row["number"]): row for row in rows_among(self._run, cell, Memory, agent=ids)}
        turns = []
        for turn in excerpt.turns:
            recalled = filter(
                None, (memories.get((turn["speaker"], number)) for number in json.loads(turn["recalled"]))
            )
            own = {method: scores.get((turn["conversation"], turn["turn"], method)) for method in self.methods}
            details = {
                "recalled": [
                    [self._number(f"Round {row['round']}, {row['kind']}"), self._number(row["text"])]
                    for row in recalled
                ],
                "scores": {method: _profile(rows) for method, rows in own.items() if rows},
                "prompt": self._numbers(prompts.get((turn["round"], turn["speaker"], turn["call"]), "")),
            }
            turns.append({key: turn[key] for key in ("conversation", "speaker", "name", "text", "flags")} | details)
        return turns
