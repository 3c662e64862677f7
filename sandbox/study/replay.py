"""Playing a finished run again from its log: to prove it identical, or to measure it anew."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from sandbox.engine.simulation import Simulation
from sandbox.errors import InputError
from sandbox.store.cell import CALL_COLUMNS, CellStore
from sandbox.store.imported import refuse_imported
from sandbox.store.log import CallLog
from sandbox.store.manifest import Cell
from sandbox.store.run import Run
from sandbox.store.tables import TABLES
from sandbox.study.cells import phases_of, play_through

_NOT_IN_FORMAT_1 = ["raw", "own_turn"]
"""Columns that a migration cannot fill as the engine does."""


def require_finished(run: Run) -> None:
    if cells := run.unfinished():
        raise InputError(f"{len(cells)} of this run's cells are not finished", "Resume it first", str(run.path))


def replay(run: Run) -> pd.DataFrame:
    """Rebuild every table from the log alone, and return for each cell and table whether it came out the same."""
    refuse_imported(run.path, "replayed")
    require_finished(run)
    found = []
    with TemporaryDirectory() as scratch:
        run.manifest.write(Path(scratch))
        (Path(scratch) / "cells").mkdir()
        again = Run(scratch)
        for cell in run.cells:
            _rebuild(run, cell, again.path / cell.file)
            for name in (name for name in TABLES if name != "calls"):
                stored, rebuilt = (one.table(name, cells=[cell]) for one in (run, again))
                if name == "traits":
                    stored = stored[~stored["method"].str.contains(":")].reset_index(drop=True)
                if run.manifest.began_in == 1:
                    stored, rebuilt = (one.drop(columns=_NOT_IN_FORMAT_1, errors="ignore") for one in (stored, rebuilt))
                found.append((*cell[:2], name, len(stored), stored.equals(rebuilt)))
    return pd.DataFrame(found, columns=["condition", "replicate", "table", "rows", "identical"])


def _rebuild(run: Run, cell: Cell, path: Path) -> None:
    settings, earlier = phases_of(run, cell.condition)
    with CellStore(path) as store, run.connect(cell) as connection:
        store.add_calls(connection.execute(f"SELECT {CALL_COLUMNS} FROM calls") if connection else ())
        log = CallLog(store, (settings.seed, *cell[:2]), providers=None)
        play_through(Simulation(settings, log, cell.replicate, record=store.add_round, earlier=earlier))
