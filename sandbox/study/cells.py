"""Playing the cells of a run in this process."""

import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sandbox.engine.simulation import Simulation
from sandbox.errors import SandboxError, Stopped
from sandbox.llm.budget import Budget, OverBudget
from sandbox.llm.failures import Denied
from sandbox.llm.interface import Models
from sandbox.llm.loop import wait_for
from sandbox.llm.providers import Providers
from sandbox.llm.watch import NothingUsable
from sandbox.scenario.frozen import thaw
from sandbox.scenario.settings import Settings
from sandbox.store.cell import CallValues, CellStore
from sandbox.store.log import CallLog
from sandbox.store.manifest import Cell
from sandbox.store.run import Run
from sandbox.store.tables import Rows
from sandbox.study.asking_again import STOPPED_EARLY, reopen_unusable
from sandbox.study.partial import store_answers_so_far

MOST_CELLS_AT_ONCE = 16
Failures = dict[Cell, SandboxError]


def phases_of(run: Run, condition: str) -> tuple[Settings, list[tuple[int, Settings]]]:
    """Return a condition's settings, and for a fork those that held up to earlier rounds."""
    earlier = [(last, thaw(data, run.path)) for last, data in run.manifest.forked_from.get(condition, ())]
    return thaw(run.manifest.conditions[condition], run.path), earlier


def play_through(simulation: Simulation) -> None:
    simulation.begin()
    while simulation.running:
        simulation.step()


@dataclass
class CellRunner:
    """A cell that was begun is played again from round 0: its log answers until the point where it stopped."""

    run: Run
    providers: Providers
    budget: Budget | None = None
    progress: Callable[[float], None] = lambda share: None
    on_call: Callable[[CallValues], None] | None = None
    _logs: set[CallLog] = field(default_factory=set)
    _interrupted: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self._phases = cache(lambda condition: phases_of(self.run, condition))

    def play_all(self, cells: Sequence[Cell]) -> Failures:
        """Play cells side by side, as many as it takes to keep the model busy. One that fails stops no other."""
        with ThreadPoolExecutor(self._at_once(cells)) as pool:
            try:
                outcomes = dict(zip(cells, pool.map(self.play, cells), strict=True))
            except BaseException:
                self.interrupt()
                raise
        return {cell: error for cell, error in outcomes.items() if error}

    def interrupt(self) -> None:
        self._interrupted.set()
        for log in list(self._logs):
            wait_for(log.interrupt())

    def play(self, cell: Cell) -> SandboxError | None:
        """Play one cell to its end, or return what stopped it."""
        try:
            with CellStore(self.run.path / cell.file) as store:
                try:
                    reopen_unusable(store)
                    store.set_state(status="running", error="")
                    self._simulate(cell, store)
                    store.set_state(status="done")
                except SandboxError as error:
                    with suppress(Stopped):
                        store.set_state(status=status_after(error), error=str(error))
                    raise
        except SandboxError as error:
            return error
        except CancelledError:
            return Stopped("interrupted")
        return None

    def _simulate(self, cell: Cell, store: CellStore) -> None:
        settings, earlier = self._phases(cell.condition)
        stored, identity = store.last_round, (settings.seed, *cell[:2])

        def begin(models: Models, record: Callable[[int, Rows], None], **options: Any) -> Simulation:
            return Simulation(settings, models, cell.replicate, record=record, earlier=earlier, **options)

        def record(round: int, rows: Rows) -> None:
            if round > stored:
                store.add_round(round, rows)

        log = CallLog(store, identity, self.providers, self.budget, on_call=self.on_call)
        self._logs.add(log)
        try:
            if self._interrupted.is_set():
                raise CancelledError
            play_through(begin(log, record, progress=self.progress))
        except (Stopped, CancelledError) as stop:
            if isinstance(stop, NothingUsable):
                store.set_state(**{STOPPED_EARLY: json.dumps(log.calls_behind(stop))})
            store_answers_so_far(store, identity, begin)
            raise
        finally:
            self._logs.discard(log)

    def _at_once(self, cells: Sequence[Cell]) -> int:
        settings = self._phases(cells[0].condition)[0]
        size = settings.population.size or len(settings.population.listed_people) or len(settings.network.from_file)
        return max(1, min(MOST_CELLS_AT_ONCE, settings.model.at_once // max(size, 1)))


def status_after(error: SandboxError) -> str:
    is_stop = isinstance(error, OverBudget | Denied | NothingUsable) or "interrupted" in error.problem
    return "stopped" if is_stop else "failed"
