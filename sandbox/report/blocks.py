"""What a report is made of. Each kind of block has a macro of the same name in templates/blocks.html.jinja."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from sandbox.report.excerpt import Excerpt
from sandbox.report.figures.gallery import Image

MOST_ROWS = 300


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Alert:
    """What a reader must know before any result."""

    title: str
    sentences: Sequence[str]


@dataclass(frozen=True)
class Verdict:
    shows: Sequence[str]
    limits: Sequence[str]


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    strong: frozenset[int] = frozenset()
    """Positions of the rows that are set in bold."""
    folded: bool = False


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    image: Image
    table: Table | None = None
    """The numbers behind it."""


class Quote(NamedTuple):
    source: str
    text: str
    link: str = ""
    """Its address in the explorer."""


@dataclass(frozen=True)
class Quotes:
    title: str
    caption: str
    items: Sequence[tuple[str, Sequence[Quote]]]
    """Each under a heading."""


@dataclass(frozen=True)
class Explorer:
    data: Mapping[str, object]


@dataclass(frozen=True)
class Transcripts:
    cells: Sequence[Excerpt]
    total: int
    """The turns of the whole run."""
    by_conversation: bool = False
    """Whether conversations run on across rounds, as imported ones do."""


@dataclass(frozen=True)
class Methods:
    paragraph: str
    """One or more, parted by blank lines."""
    references: Sequence[str]


Block = Note | Alert | Verdict | Table | Picture | Quotes | Explorer | Transcripts | Methods


@dataclass(frozen=True)
class Section:
    """A part of the page. One without blocks is left out."""

    id: str
    title: str
    lead: str = ""
    blocks: Sequence[Block] = field(default_factory=list)


def table(title: str, caption: str, frame: pd.DataFrame, strong: Sequence[bool] = (), folded: bool = False) -> Table:
    """Lay out a frame of worded values, without its empty columns, and say so if it had to be cut."""
    if len(frame) > MOST_ROWS:
        caption = f"{caption} The first {MOST_ROWS} of {len(frame):,} rows are shown.".strip()
    shown = frame.head(MOST_ROWS).astype(object).fillna("")
    shown = shown.loc[:, (shown != "").any()]
    bold = frozenset(position for position, wanted in enumerate(strong) if wanted)
    return Table(title, caption, list(shown.columns), shown.to_numpy().tolist(), bold, folded)
