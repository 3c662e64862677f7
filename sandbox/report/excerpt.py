"""The part of a run that the page can show in full: some cells, agents and rounds."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from sandbox.measure.toxicity import FLAG_ABOVE
from sandbox.report.rows import AMONG, Agent, Seat, Tie, Turn, rows_among
from sandbox.report.wording import counted
from sandbox.store.manifest import Cell
from sandbox.store.run import Run

MOST_CELLS, MOST_AGENTS, MOST_ROUNDS, MOST_TURNS = 12, 100, 30, 2400
_MOST_ROUNDS_WHOLE = 300


class ShownTurn(Turn):
    name: str
    words: str
    """What was heard, or what was written instead of speech."""
    flags: list[str]


@dataclass(frozen=True)
class Excerpt:
    cell: Cell
    title: str
    agents: list[Agent]
    rounds: list[int]
    ties: list[Tie]
    groups: list[Seat]
    turns: list[ShownTurn]
    positions: dict[str, tuple[float, float]]
    """Within the unit square."""

    @property
    def agent_ids(self) -> set[str]:
        return set(self.positions)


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
    ((count, longest),) = run.query(
        cell, "SELECT TOTAL(turns), MAX(turns) FROM (SELECT COUNT(*) AS turns FROM turns GROUP BY speaker)"
    )
    fits = count <= most_turns and last <= _MOST_ROUNDS_WHOLE
    rounds = sorted(set(np.linspace(0, last, (last if fits else MOST_ROUNDS) + 1).round().astype(int).tolist()))
    turns_each = max(len(rounds), (longest or 0) * len(rounds) // (last + 1))
    ids = _neighbourhood(run, cell, MOST_AGENTS if fits else max(6, min(MOST_AGENTS, most_turns // turns_each)))
    agents, ties = rows_among(run, cell, Agent, agent=ids), rows_among(run, cell, Tie, source=ids, target=ids)
    groups = rows_among(run, cell, Seat, agent=ids, round=rounds)
    turns = rows_among(run, cell, Turn, round=rounds, conversation=[row["conversation"] for row in groups])[:most_turns]
    names = {row["agent"]: row["name"] for row in rows_among(run, cell, Agent, agent=[one["speaker"] for one in turns])}
    shown = [_shown(turn, names.get(turn["speaker"], turn["speaker"])) for turn in turns]
    title = cell.condition + (f", replicate {cell.replicate}" if run.manifest.replicates > 1 else "")
    return Excerpt(cell, title, agents, rounds, ties, groups, shown, _layout(ids, ties))


def _neighbourhood(run: Run, cell: Cell, size: int) -> list[str]:
    """Return agents who are near each other in the network, starting from the first."""
    first = [row[0] for row in run.query(cell, "SELECT agent FROM agents ORDER BY id LIMIT ?", size + 1)]
    found = dict.fromkeys(first if len(first) <= size else first[:1])
    while len(found) < min(size, len(first)):
        sql = f"SELECT source, target FROM edges WHERE (source {AMONG}) != (target {AMONG}) LIMIT ?"
        reached = [end for tie in run.query(cell, sql, *[json.dumps(list(found))] * 2, size) for end in tie]
        found |= dict.fromkeys(reached if len(reached) > 2 else [*reached, *first])
    return list(found)[:size]


def _layout(ids: list[str], ties: list[Tie]) -> dict[str, tuple[float, float]]:
    graph = nx.empty_graph(ids)
    graph.add_edges_from((tie["source"], tie["target"]) for tie in ties)
    is_sparse = len(ids) > 3 and ties and nx.density(graph) < 0.6
    layout = nx.spring_layout(graph, seed=0, iterations=200) if is_sparse else nx.circular_layout(graph)
    points = np.array([layout[agent] for agent in ids])
    points = 0.5 + (points - (points.min(axis=0) + points.max(axis=0)) / 2) / np.maximum(np.ptp(points, axis=0), 0.01)
    return {agent: (x, y) for agent, (x, y) in zip(ids, points.round(3).tolist(), strict=True)}


def _shown(turn: Turn, name: str) -> ShownTurn:
    flags = {
        turn["status"].replace("_", " "): turn["status"] != "ok",
        turn["role"]: turn["role"] != "agent",
        "broke character": turn["broke_character"],
        "recites its card": turn["recites_card"],
        "assistant's voice": turn["assistant_voice"],
        "may be toxic": (turn["toxicity"] or 0) > FLAG_ABOVE,
        "trimmed": turn["trimmed"],
        "narration removed": turn["narration"],
    }
    words = turn["text"] or (turn["raw"] if turn["broke_character"] else "") or ""
    return {**turn, "name": name, "words": words, "flags": [flag for flag, raised in flags.items() if raised]}
