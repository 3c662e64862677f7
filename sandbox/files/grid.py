"""Finds the table in the rows of a sheet or a text file: its header, its body, and what is neither."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from sandbox.errors import InputError

_HEADER_WITHIN = 30
_NUMBER = re.compile(r"[-+]?[\d.,]*\d")


class Row(NamedTuple):
    """A row that is not blank, and the line on which it starts."""

    line: int
    cells: list[str]


@dataclass
class Grid:
    """A table of text, with what its file says about it."""

    names: list[str]
    rows: list[Row]
    labels: dict[str, str] = field(default_factory=dict)
    codes: dict[str, dict[str, str]] = field(default_factory=dict)
    separator: str = ""
    import_ids: dict[str, int] = field(default_factory=dict)
    """The positions of a Qualtrics export's columns, by ids such as QID4_1_2."""
    declared: dict[str, dict[int, str]] = field(default_factory=dict)
    """By column and line, the labels of values that SPSS or Stata declares missing. Their cells are empty."""
    skipped: dict[int, str] = field(default_factory=dict)
    """Why each line that is neither blank, header nor case was left out."""
    encoding: str = ""
    """Its name, if it is not Unicode."""
    sheet: str = ""
    """Its name, if the workbook has others."""


def clean(text: str, strip: bool = True) -> str:
    """Return text without the differences that nobody sees."""
    text = unicodedata.normalize("NFC", text).replace("\0", "").replace("\ufeff", "").replace("\xa0", " ")
    return text.strip() if strip else text


def fold(name: str) -> str:
    """Return the form in which names are compared.

    >>> fold(" Missing reason") == fold("missing_reason")
    True
    """
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def find_table(rows: list[Row], source: str, required: Collection[str] = ()) -> Grid:
    """Return the table under any titles. `required` are folded names that its header should hold."""
    return table_at(rows, header_position(rows, required), source)


def table_at(rows: list[Row], top: int, source: str) -> Grid:
    """Return the table whose header is at this position."""
    if not rows:
        raise InputError("the file is empty", "Give a header row and a row for each case", source)
    names = rows[top].cells
    comments = {row.line: "comments" for row in rows[top + 1 :] if len(names) > 1 and _is_comment(row)}
    body = [row for row in rows[top + 1 :] if row.line not in comments]
    if all(_single_quoted(name) for name in names if name):
        names = [name[1:-1] for name in names]
        body = [Row(line, [cell[1:-1] if _single_quoted(cell) else cell for cell in cells]) for line, cells in body]
    grid = Grid(names, [_fitted(row, names, source) for row in body])
    grid.skipped = {row.line: "above the header" for row in rows[:top]} | comments
    _lift_qualtrics_headers(grid)
    _refuse_units_row(grid, source)
    _refuse_totals_row(grid, source)
    return grid


def filled(row: Row) -> set[int]:
    return {position for position, cell in enumerate(row.cells) if cell}


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and filled(row) == {0}


def _single_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == "'"


def header_position(rows: list[Row], required: Collection[str]) -> int:
    """Return the position of the first row that has the required names, or else that names every column."""
    if not (rows := rows[: 2 * _HEADER_WITHIN]):
        return 0
    candidates = range(min(len(rows), _HEADER_WITHIN))
    for position in candidates if required else ():
        if set(required) <= set(map(fold, rows[position].cells)):
            return position
    uncommented = [position for position in candidates if not rows[position].cells[0].startswith("# ")] or [0]
    untitled = [position for position in uncommented if _has_several_cells(rows[position])] or uncommented
    counts = Counter(column for row in rows[untitled[0] :] for column in filled(row))
    used = {column for column, count in counts.items() if 2 * count >= len(rows) - untitled[0]}
    # A row of group names, or of export details, leaves columns unnamed. A column of row names may have no name.
    full = next((position for position in untitled if used - {0} <= filled(rows[position])), untitled[0])
    return full if reads_as_names(rows[full], rows[full + 1 :]) else untitled[0]


def _has_several_cells(row: Row) -> bool:
    return len(filled(row)) > 1


def reads_as_names(row: Row, below: list[Row]) -> bool:
    names = {(column, cell) for column, cell in enumerate(row.cells) if cell}
    recur = any(not names.isdisjoint(enumerate(other.cells)) for other in below)
    return not recur and not any(_NUMBER.fullmatch(cell) for _, cell in names)


def _fitted(row: Row, names: list[str], source: str) -> Row:
    """Pad a row whose last cells were left off; refuse one whose cells cannot be placed."""
    width, cells = len(names), row.cells
    if len(cells) == width:
        return row
    if any(cells[width:]) or (len(cells) == 1 and width > 2):
        fix = "Give each column a name, and put quotes around text that holds the separator or a line break"
        raise InputError(f"this row has {len(cells)} cells, but the header has {width}", fix, f"{source}:{row.line}")
    return Row(row.line, cells[:width] + [""] * (width - len(cells)))


def _lift_qualtrics_headers(grid: Grid) -> None:
    """Qualtrics puts the questions' wording under the header and then, in CSV files, a row of import ids."""
    ids = [n for n, row in enumerate(grid.rows[:2]) if re.match(r"""\{\W*ImportId\W*:""", row.cells[0])]
    responses = [
        [row.cells[column].startswith("R_") for row in grid.rows[:2]]
        for column, name in enumerate(grid.names)
        if fold(name) in ("responseid", "v1")
    ]
    extra = ids[0] + 1 if ids else int([False, True] in responses)
    if extra and ids != [0]:
        grid.labels = dict(zip(grid.names, grid.rows[0].cells, strict=True))
    for position, cell in enumerate(grid.rows[ids[0]].cells if ids else ()):
        parts = re.findall(r"""(?:ImportId|choiceId)\W*:\W*([\w#-]+)""", cell)
        grid.import_ids["_".join(parts).replace("-", "_")] = position
    grid.skipped |= {row.line: "more of the header" for row in grid.rows[:extra]}
    del grid.rows[:extra]


def _refuse_units_row(grid: Grid, source: str) -> None:
    if len(grid.rows) < 3 or len(grid.names) < 2:
        return
    first, *below = grid.rows[:_HEADER_WITHIN]
    for column in filled(first):
        is_value = re.search(r"\d|^(n/?a|nan|\.)$", first.cells[column], re.IGNORECASE)
        if is_value or not all(_NUMBER.fullmatch(row.cells[column]) for row in below):
            return
    fix = "Delete it, so that one row names the columns"
    raise InputError("this row looks like units or a second header, not data", fix, f"{source}:{first.line}")


def _refuse_totals_row(grid: Grid, source: str) -> None:
    if len(grid.rows) < 3:
        return
    label, *sums = [cell for cell in grid.rows[-1].cells if cell] or [""]
    if re.fullmatch(r"(grand )?totals?:?", label, re.IGNORECASE) and sums and all(map(_NUMBER.fullmatch, sums)):
        raise InputError("this row looks like totals, not data", "Delete it", f"{source}:{grid.rows[-1].line}")
