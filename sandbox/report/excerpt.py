"""The part of a run that the page can show in full: some cells, agents and rounds."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np

from sandbox.measure.toxicity import FLAG_ABOVE
from sandbox.report.wording import counted
from sandbox.store.manifest import Cell
from sandbox.store.run import Run

MOST_CELLS, MOST_AGENTS, MOST_ROUNDS, MOST_TURNS = 12, 100, 30, 2400
Record = dict[str, Any]
_AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Excerpt:
    cell: Cell
    title: str
    agents: list[Record]
    rounds: list[int]
    ties: list[Record]
    groups: list[Record]
    turns: list[Record]
    """With the speaker's `name`, and `flags` in words."""
    positions: dict[str, tuple[float, float]]
    """Within the unit square."""

    @property
    def agent_ids(self) -> set[str]:
        return set(self.positions)


def rows_among(run: Run, cell: Cell, table: str, **among: Sequence[object]) -> list[Record]:
    """Return the rows whose columns have the given values. The names come from our own code."""
    tests = " AND ".join(f'"{column}" {_AMONG}' for column in among)
    return run.records(
        cell, f'SELECT * FROM "{table}" WHERE {tests} ORDER BY id', *(json.dumps(list(one)) for one in among.values())
    )


def excerpts(run: Run) -> list[Excerpt]:
    """Take first replicates before second ones, so that every condition is there."""
    begun = [cell for cell in run.cells if "round" in run.state(cell)]
    cells = sorted(begun, key=lambda cell: cell.replicate)[:MOST_CELLS]
    return [_excerpt(run, cell, MOST_TURNS // len(cells)) for cell in begun if cell in cells]


def left_out(run: Run, shown: Sequence[Excerpt]) -> str:
    """Return a sentence on what the excerpts lack, or nothing."""
    counts = {
        "run": (len(shown), len(run.cells)),
        "agent": (sum(len(one.agents) for one in shown), run.total("SELECT COUNT(*) FROM agents")),
        "turn": (sum(len(one.turns) for one in shown), run.total("SELECT COUNT(*) FROM turns")),
    }
    parts = [f"{some:,} of {counted(int(every), noun)}" for noun, (some, every) in counts.items() if some < every]
    return f"To open quickly, this page holds {', '.join(parts)}. Its statistics use them all." if parts else ""


def _excerpt(run: Run, cell: Cell, most_turns: int) -> Excerpt:
    last = int(run.state(cell)["round"])
    rounds = sorted(set(np.linspace(0, last, MOST_ROUNDS + 1).round().astype(int).tolist()))
    ids = _neighbourhood(run, cell, max(6, min(MOST_AGENTS, most_turns // len(rounds))))
    agents, ties = rows_among(run, cell, "agents", agent=ids), rows_among(run, cell, "edges", source=ids, target=ids)
    groups = rows_among(run, cell, "groups", agent=ids, round=rounds)
    turns = rows_among(run, cell, "turns", round=rounds, conversation=[row["conversation"] for row in groups])[
        :most_turns
    ]
    names = {
        row["agent"]: row["name"] for row in rows_among(run, cell, "agents", agent=[turn["speaker"] for turn in turns])
    }
    turns = [turn | {"name": names.get(turn["speaker"], turn["speaker"]), "flags": _flags(turn)} for turn in turns]
    title = cell.condition + (f", replicate {cell.replicate}" if run.manifest.replicates > 1 else "")
    return Excerpt(cell, title, agents, rounds, ties, groups, turns, _layout(ids, ties))


def _neighbourhood(run: Run, cell: Cell, size: int) -> list[str]:
    """Return agents who are near each other in the network, starting from the first."""
    first = [row[0] for row in run.query(cell, "SELECT agent FROM agents ORDER BY id LIMIT ?", size + 1)]
    found = dict.fromkeys(first if len(first) <= size else first[:1])
    while len(found) < min(size, len(first)):
        sql = f"SELECT source, target FROM edges WHERE (source {_AMONG}) != (target {_AMONG}) LIMIT ?"
        reached = [end for tie in run.query(cell, sql, *[json.dumps(list(found))] * 2, size) for end in tie]
        found |= dict.fromkeys(reached if len(reached) > 2 else [*reached, *first])
    return list(found)[:size]


def _layout(ids: list[str], ties: list[Record]) -> dict[str, tuple[float, float]]:
    graph = nx.empty_graph(ids)
    graph.add_edges_from((tie["source"], tie["target"]) for tie in ties)
    is_sparse = len(ids) > 3 and ties and nx.density(graph) < 0.6
    layout = nx.spring_layout(graph, seed=0, iterations=200) if is_sparse else nx.circular_layout(graph)
    points = np.array([layout[agent] for agent in ids])
    points = 0.5 + (points - (points.min(axis=0) + points.max(axis=0)) / 2) / np.maximum(np.ptp(points, axis=0), 0.01)
    return {agent: (x, y) for agent, (x, y) in zip(ids, points.round(3).tolist(), strict=True)}


def _flags(turn: Record) -> list[str]:
    flags = {
        turn["status"].replace("_", " "): turn["status"] != "ok",
        turn["role"]: turn["role"] != "agent",
        "recites its card": turn["recites_card"],
        "assistant's voice": turn["assistant_voice"],
        "may be toxic": (turn["toxicity"] or 0) > FLAG_ABOVE,
    }
    return [flag for flag, raised in flags.items() if raised]
