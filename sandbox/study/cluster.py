"""Playing cells on a Dask cluster. New calls stream back as they arrive, so a lost worker loses almost nothing."""

import logging
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from uuid import uuid4

from distributed import Client, Future, KilledWorker, LocalCluster, Queue

from sandbox.errors import Stopped
from sandbox.files.output import replacing
from sandbox.llm.budget import OverBudget, over_budget
from sandbox.store.cell import CellStore
from sandbox.store.manifest import MANIFEST, Cell
from sandbox.store.run import Run
from sandbox.study.cells import Failures
from sandbox.study.worker import Order, Outcome, play_order

MOST_LOSSES = 3
_POLL_SECONDS, _CONNECT_SECONDS = 0.1, 15


@contextmanager
def _client(workers: int | None, scheduler: str | None) -> Iterator[Client]:
    with ExitStack() as stack:
        loopback = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL, "memory_limit": 0}
        cluster = scheduler or stack.enter_context(LocalCluster(n_workers=workers, threads_per_worker=1, **loopback))
        try:
            client = Client(cluster, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise Stopped(
                f"cannot reach the Dask scheduler ({error})", "Check its address, such as tcp://HOST:8786"
            ) from None
        yield stack.enter_context(client)


def play_on_cluster(
    run: Run,
    cells: Sequence[Cell],
    workers: int | None,
    scheduler: str | None,
    cap: float | None,
    advance: Callable[[float], None],
) -> Failures:
    with _client(workers, scheduler) as client:
        return _Dispatcher(client, run, cells, cap, advance).play()


@dataclass
class _Attempt:
    order: Order
    future: Future
    channel: Queue
    ticket: Queue
    store: CellStore
    spent_before: float
    has_all_the_money: bool
    progress: float = 0.0


class _Dispatcher:
    """Under a cap each attempt gets an allowance. Once one runs out, cells go singly with all that is left.

    A lost worker's allowance counts as spent until the command is run again, since its last calls are unknown.
    """

    def __init__(
        self, client: Client, run: Run, cells: Sequence[Cell], cap: float | None, advance: Callable[[float], None]
    ) -> None:
        self._client, self._run, self._cap, self._advance = client, run, cap, advance
        self._waiting, self._running = deque(cells), list[_Attempt]()
        self._free_money = (cap or 0.0) - run.spent()
        self._singly, self._study = False, uuid4().hex
        self._losses: Counter[Cell] = Counter()
        self._failures: Failures = {}
        paths = [run.path / MANIFEST, *(path for path in (run.path / "inputs").rglob("*") if path.is_file())]
        self._files = {path.relative_to(run.path).as_posix(): path.read_bytes() for path in paths}

    def play(self) -> Failures:
        try:
            while self._waiting or self._running:
                threads = self._client.nthreads()
                slots = min(1 if self._singly else sum(threads.values()), len(self._waiting) + len(self._running))
                while self._waiting and len(self._running) < slots:
                    self._start(self._waiting.popleft(), slots - len(self._running), 1 / len(threads))
                time.sleep(_POLL_SECONDS)
                for attempt in list(self._running):
                    finished = attempt.future.done()
                    self._listen(attempt)
                    if finished:
                        self._end(attempt)
        finally:
            for attempt in self._running:
                with suppress(OSError), attempt.store:
                    attempt.ticket.put("stop")
                    self._listen(attempt)
        return self._failures

    def _start(self, cell: Cell, open_slots: int, share: float) -> None:
        store, allowance = CellStore(self._run.path / cell.file), max(self._free_money, 0) / open_slots
        store.set_state(status="running", error="")
        order = Order(cell, store.as_bytes(), None if self._cap is None else allowance, share, uuid4().hex)
        self._free_money -= allowance
        channel, ticket = Queue(order.channel, self._client), Queue(f"{order.channel}-ticket", self._client)
        ticket.put("go")
        with warnings.catch_warnings(action="ignore"):  # Dask warns of any large argument.
            future = self._client.submit(
                partial(play_order, self._files, order, self._study), key=f"cell-{order.channel}"
            )
        alone = open_slots == 1 and not self._running
        self._running.append(_Attempt(order, future, channel, ticket, store, self._run.spent([cell]), alone))

    def _listen(self, attempt: _Attempt) -> None:
        for calls, progress in attempt.channel.get(batch=True):
            attempt.store.add_calls(calls)
            attempt.progress += progress
            self._advance(progress)

    def _end(self, attempt: _Attempt) -> None:
        cell = attempt.order.cell
        self._running.remove(attempt)
        attempt.store.close()
        outcome: Outcome | None = None
        with suppress(KilledWorker, CancelledError):
            outcome = attempt.future.result()
        if outcome is None:
            self._losses[cell] += 1
            if self._losses[cell] < MOST_LOSSES:
                self._again(attempt)
            else:
                self._failures[cell] = Stopped(
                    f"its worker died {MOST_LOSSES} times", "Give the workers more memory or time"
                )
            return
        with replacing(self._run.path / cell.file) as draft:
            draft.write_bytes(outcome.database)
        self._free_money += (attempt.order.allowance or 0) - (self._run.spent([cell]) - attempt.spent_before)
        if isinstance(outcome.error, OverBudget) and not attempt.has_all_the_money:
            self._singly = True
            self._again(attempt)
        elif outcome.error:
            is_money = isinstance(outcome.error, OverBudget)
            self._failures[cell] = over_budget(self._cap or 0, self._run.spent()) if is_money else outcome.error

    def _again(self, attempt: _Attempt) -> None:
        self._advance(-attempt.progress)
        self._waiting.appendleft(attempt.order.cell)
