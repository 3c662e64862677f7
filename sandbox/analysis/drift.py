"""Every table of drift, by name, from a run or from a file of scores."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import pandas as pd

from sandbox.analysis import agreement, contrasts, distances, influence, slopes, talk
from sandbox.analysis.panel import CONTROLS, DEFAULTS, build_panel
from sandbox.errors import InputError, suggest
from sandbox.files.grid import fold
from sandbox.files.numerals import MISSING, plain_code
from sandbox.files.tables import numbers, read_table, refuse_missing_codes, where
from sandbox.personas.traits import TRAITS
from sandbox.store.log import TALK_PURPOSES
from sandbox.store.run import Run


def read_traits(path: Path) -> pd.DataFrame:
    """Read a table shaped like `traits`. Only `round, agent, score` are required."""
    table = read_table(path, ["round", "agent", "score"], list(DEFAULTS))
    table = table.assign(round=numbers(table["round"]), score=numbers(table["score"]))
    refuse_missing_codes(table[["score"]], table)
    for name in table.columns.intersection(["round", "agent", "condition", "replicate", "method", "trait"]):
        if (empty := table[name].isna() | (table[name] == "")).any() and (
            name in ("round", "agent") or not empty.all()
        ):
            raise InputError(f"this row has no {name}", "Fill it in", where(table, table.index[empty][0]))
    for name in table.columns.intersection(["agent", "replicate", "conversation"]):
        table[name] = table[name].map(plain_code)
    for name in table.columns.intersection(["method", "trait"]):
        table[name] = table[name].groupby(table[name].map(lambda text: fold(text).rstrip("."))).transform("first")
    if "conversation" in table:
        table["conversation"] = table["conversation"].mask(table["conversation"].str.lower().isin(MISSING))
    return table


class Drift:
    """Drift in a run, in a file of scores, or in a data frame shaped like the `traits` table."""

    def __init__(self, source: Run | pd.DataFrame | str | Path, reference: str | None = None) -> None:
        if isinstance(source, str | Path):
            source = Run(source) if Path(source).is_dir() else read_traits(Path(source))
        self._source, self._reference = source, reference
        self._tables: dict[str, pd.DataFrame] = {}

    def table(self, name: str = "slopes") -> pd.DataFrame:
        if name not in TABLES:
            raise InputError(f"there is no table {name!r}", suggest(name, TABLES))
        if name not in self._tables:
            self._tables[name] = TABLES[name](self)
        return self._tables[name]

    @cached_property
    def panel(self) -> pd.DataFrame:
        """A row for each agent, round, method and trait."""
        run = self._source
        if not isinstance(run, Run):
            return build_panel(run)
        traits = run.table("traits", ["round", "conversation", "agent", "method", "trait", "score"])
        if traits.empty:
            raise InputError("this run has no trait scores", "Add some with `sandbox rejudge`", str(run.path))
        agents = run.table("agents", ["agent", *TRAITS, *CONTROLS])
        return build_panel(traits, agents, run.table("groups", ["round", "conversation", "agent"]))

    def stored(self, name: str, columns: list[str] | None = None) -> pd.DataFrame:
        if not isinstance(self._source, Run):
            raise InputError(f"this table needs a run's {name}", "Give the run folder instead of a file")
        return self._source.table(name, columns)

    def _carded(self) -> pd.DataFrame:
        self.stored("agents", ["agent"])
        return self.panel

    def _costs(self) -> pd.DataFrame:
        """Tokens and dollars of talking, remedies included and measuring left out."""
        calls = self.stored("calls", ["purpose", "input_tokens", "output_tokens", "cost"])
        calls = calls[calls["purpose"].isin(TALK_PURPOSES)]
        groups = calls.groupby("condition", sort=False)
        table = groups[["input_tokens", "output_tokens", "cost"]].sum(min_count=1).assign(calls=groups.size())
        turns = self.stored("turns", ["turn"]).groupby("condition").size()
        return table.assign(tokens_per_turn=(table["input_tokens"] + table["output_tokens"]) / turns).reset_index()


TABLES: dict[str, Callable[[Drift], pd.DataFrame]] = {
    "slopes": lambda drift: slopes.slopes(drift.panel),
    "erosion": lambda drift: slopes.erosions(drift._carded()),
    "poles": lambda drift: slopes.poles(drift._carded()),
    "default": lambda drift: slopes.default_pull(drift._carded()),
    "distances": lambda drift: distances.distances(drift.panel),
    "exits": lambda drift: distances.first_exits(drift.panel),
    "contrasts": lambda drift: contrasts.contrasts(drift.panel, drift._reference),
    "influence": lambda drift: influence.partner_pull(drift.panel),
    "convergence": lambda drift: influence.convergence(drift.panel),
    "assortativity": lambda drift: influence.assortativity(drift.panel, drift.stored("edges")),
    "degree": lambda drift: slopes.slopes_by(drift.panel, influence.degrees(drift.panel, drift.stored("edges"))),
    "group_size": lambda drift: slopes.slopes_by(
        drift.panel, drift.panel.groupby("series")["size"].transform("mean").round()
    ),
    "agreement": lambda drift: agreement.method_agreement(drift.panel),
    "costs": Drift._costs,
    "leaks": lambda drift: talk.leaks(drift.stored("turns")),
    "talk": lambda drift: talk.talk_shares(drift.stored("turns")),
    "replies": lambda drift: talk.replies(drift.stored("turns")),
}
