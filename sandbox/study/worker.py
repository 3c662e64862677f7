"""What a Dask worker does with one cell. It needs no shared disk: the folder comes and goes as bytes."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import NamedTuple

from distributed import Queue

from sandbox.errors import SandboxError
from sandbox.llm.budget import Budget
from sandbox.llm.providers import Providers
from sandbox.store.cell import CallValues
from sandbox.store.manifest import Cell
from sandbox.store.run import Run
from sandbox.study.cells import CellRunner

_SECONDS_BETWEEN_REPORTS = 0.2


class Order(NamedTuple):
    """One attempt at one cell."""

    cell: Cell
    database: bytes
    allowance: float | None
    share: float
    """This worker's part of the limits on requests."""
    channel: str
    """Names the queue for new calls and, with `-ticket`, the one that holds a single ticket."""


class Outcome(NamedTuple):
    database: bytes
    error: SandboxError | None


@cache
def _providers(_study: str, share: float) -> Providers:
    """Kept for the life of the worker, so that it loads a model once."""
    return Providers(Path(), share=share)


def play_order(files: dict[str, bytes], order: Order, study: str) -> Outcome | None:
    """Return None if Dask is running this again after a worker died: the order lacks the calls made since."""
    tickets = Queue(f"{order.channel}-ticket")
    try:
        tickets.get(timeout=1)
    except TimeoutError:
        return None
    channel, calls, shares = Queue(order.channel), SimpleQueue[CallValues](), SimpleQueue[float]()
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as pool:
        for name, content in (files | {order.cell.file: order.database}).items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        budget = None if order.allowance is None else Budget(order.allowance)
        runner = CellRunner(Run(scratch), _providers(study, order.share), budget, shares.put, calls.put)
        playing = pool.submit(runner.play, order.cell)
        try:
            while not wait([playing], _SECONDS_BETWEEN_REPORTS).done:
                new_calls = [calls.get() for _ in range(calls.qsize())]
                channel.put((new_calls, sum(shares.get() for _ in range(shares.qsize()))))
                if tickets.qsize():  # A second ticket asks for a stop.
                    runner.interrupt()
        finally:
            runner.interrupt()
        error = playing.result()
        return Outcome(Path(scratch, order.cell.file).read_bytes(), error)
