"""How many of a run's replies could not be read at first."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sandbox.store.calls import DISCARDED
from sandbox.store.manifest import Cell
from sandbox.store.run import Run

_COUNTS = f"""SELECT purpose, SUM(NOT second_ask), SUM(second_ask) FROM calls
    WHERE purpose != '{DISCARDED}' GROUP BY purpose"""


class SecondAsks(NamedTuple):
    purpose: str
    replies: int
    """First replies."""
    again: int
    """Those of them that got a second ask."""

    @property
    def share(self) -> float:
        return self.again / self.replies

    def __str__(self) -> str:
        share = f"{self.share:.0%}" if self.share >= 0.01 else "under 1%"
        return f"{self.again:,} of {self.replies:,} {self.purpose} replies ({share}) needed a second ask"


def second_asks(run: Run, cells: Sequence[Cell] | None = None) -> list[SecondAsks]:
    """Return the counts of each purpose that had any second ask."""
    replies, again = Counter[str](), Counter[str]()
    for purpose, first, second in (row for cell in cells or run.cells for row in run.query(cell, _COUNTS)):
        replies[purpose] += first
        again[purpose] += second
    return [SecondAsks(name, max(replies[name], count), count) for name, count in sorted(again.items()) if count]
