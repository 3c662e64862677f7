"""Tells a table's cases from what people put around them: notes, a repeated header, a row of group names."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from sandbox.errors import InputError, warn
from sandbox.files.grid import Grid, Row, filled, fold, header_position, reads_as_names, table_at
from sandbox.files.missing import is_non_answer
from sandbox.files.numerals import MISSING, readings

NOTES, REPEATED = "notes", "the header again"

_SAMPLE_ROWS = 200
_MAX_NAMED = 5
_SHORT_WORDS = 4
_NOTE_MARK = re.compile(r"[*#†©]|\w[\w .]{0,30}(:( |$)| ?= ?\S)")
_SUMMARY = re.compile(r"(?i)(sum(me|a)?|mean|average|median|mittelwert|gesamt|media|promedio):?")


def tidy_table(rows: list[Row], source: str, required: Collection[str] = (), known: Collection[str] = ()) -> Grid:
    """Return the table, and warn of each row under its header that is left out. `known` are folded column names."""
    top = header_position(rows, required)
    if top and not (required and set(required) <= set(map(fold, rows[top].cells))):
        top = _with_unnamed_columns(rows, top, known, source)
    skipped = not_cases(rows[top:], source)
    warn_of_skipped(rows, skipped, source)
    grid = table_at([row for row in rows if row.line not in skipped], top, source)
    grid.skipped |= skipped
    if set(known).isdisjoint(map(fold, grid.names)):
        _doubt_header(grid, f"{source}:{rows[top].line}")
    return grid


def not_cases(rows: list[Row], source: str) -> dict[int, str]:
    """Return the lines under the header, which is the first row, that hold no case, with the reason.

    >>> rows = [Row(1, ["age", "party"]), Row(2, ["34", "Red"]), Row(3, ["61", ""]), Row(5, ["Source: panel"])]
    >>> not_cases(rows, "people.csv")
    {5: 'notes'}
    """
    if len(rows) < 3:
        return {}
    names = [name.casefold() for name in rows[0].cells]
    is_header = [
        row.cells[0].casefold() in names and {cell.casefold() for cell in row.cells} - {""} == set(names) - {""}
        for row in rows
    ]
    starts = [position for position, found in enumerate(is_header) if found]
    for row in (rows[position] for position in starts[1:]):
        if any(name != cell.casefold() for name, cell in zip(names, row.cells, strict=False)):
            fix = "Put the columns of every part in one order"
            raise InputError("the header is here again, in another order", fix, f"{source}:{row.line}")
    skipped = {rows[position].line: REPEATED for position in starts[1:]}
    columns = _Columns(rows)
    for start, end in pairwise([*starts, len(rows)]):
        skipped |= dict.fromkeys(columns.notes(rows[start:end]), NOTES)
    return skipped


def warn_of_skipped(rows: list[Row], skipped: dict[int, str], source: str) -> None:
    if first := next((row for row in rows if row.line in skipped), None) if skipped else None:
        text = ", ".join(filter(None, first.cells))[:50]
        warn(f"{source}: left out {skipped_lines(skipped)}. Line {first.line} says {text!r}.")


def skipped_lines(skipped: dict[int, str]) -> str:
    """Name lines by the reason for which they were left out.

    >>> skipped_lines({1: "above the header", 8: "notes", 7: "notes"})
    'line 1 (above the header), lines 7, 8 (notes)'
    """
    lines: dict[str, list[str]] = {}
    for line, reason in sorted(skipped.items()):
        lines.setdefault(reason, []).append(str(line))
    return ", ".join(f"line{'s' * (len(own) > 1)} {some(own, _MAX_NAMED)} ({reason})" for reason, own in lines.items())


def some(names: list[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


class _Columns:
    """What the first cases of a table are like, by which a note is known."""

    def __init__(self, rows: list[Row]) -> None:
        self._named = filled(rows[0])
        pairs = list(pairwise(rows[:_SAMPLE_ROWS]))
        self._spacing = min(_gap(*pair) for pair in pairs)
        sample = [rows[1]]
        for above, row in pairs[1:]:
            if self._is_apart(above, row) or len(filled(row)) == 1 < len(self._named) or row.cells == rows[0].cells:
                break
            sample.append(row)
        self._has_lone_cells = len(filled(rows[1])) == 1
        self._values = {column: _column(sample, column) for column in range(max(len(row.cells) for row in sample))}
        self._numeric = {column for column, values in self._values.items() if _are_numbers(values)}

    def notes(self, rows: list[Row]) -> Iterator[int]:
        """Yield the lines of the notes under a header. Among the cases, a note has to be plainly one."""
        end = len(rows)
        while end > 2 and self._is_note(rows[end - 1], is_apart=True):
            end -= 1
        is_apart = self._is_fragment(rows[-1])
        for above, row in pairwise(rows[end - 1 :]):
            if is_apart := self._is_note(row, is_apart or self._is_apart(above, row)):
                yield row.line
        for row in rows[2:end]:
            if len(row.cells) - row.cells.count("") == 1 < len(row.cells) and self._is_note(row, is_apart=False):
                yield row.line

    def _is_apart(self, above: Row, row: Row) -> bool:
        return _gap(above, row) > max(self._spacing, 1)

    def _is_fragment(self, row: Row) -> bool:
        """A note that runs over several cells: mostly empty, the first too, with a phrase where numbers belong."""
        columns = filled(row)
        has_phrase = any(len(row.cells[column].split()) > 1 for column in self._numeric & columns)
        return has_phrase and min(self._named) not in columns and 2 * len(columns) <= len(self._named)

    def _is_note(self, row: Row, is_apart: bool) -> bool:
        column, *others = sorted(filled(row))
        cell, values = row.cells[column], self._values.get(column, [])
        if self._named.isdisjoint([column, *others]) and not values:
            return True
        if cell in values or _is_number(cell) or is_non_answer(cell):
            return False
        is_misplaced = column in self._numeric
        is_short = all(len(value.split()) <= _SHORT_WORDS and not _NOTE_MARK.match(value) for value in values)
        is_marked = bool(is_short and _NOTE_MARK.match(cell))
        if len(self._named) == 1 or self._has_lone_cells:
            return is_apart and (is_misplaced or is_marked)
        if not others:
            return is_apart or is_marked or (is_misplaced and len(cell.split()) > 1 and not cell[0].isdigit())
        if _SUMMARY.fullmatch(cell) and all(_is_number(row.cells[other]) for other in others):
            return is_apart or is_misplaced
        has_number = any(_is_number(row.cells[other]) for other in self._numeric.intersection(others))
        return (is_marked and (is_apart or is_misplaced)) or (is_apart and is_misplaced and not has_number)


def _gap(above: Row, row: Row) -> int:
    return row.line - above.line - sum(cell.count("\n") for cell in above.cells)


def _column(rows: list[Row], column: int) -> list[str]:
    return [row.cells[column] for row in rows if column < len(row.cells) and row.cells[column]]


def _is_number(cell: str) -> bool:
    return bool(readings(cell)) or cell.lower() in MISSING


def _are_numbers(values: list[str]) -> bool:
    return any(map(readings, values)) and all(map(_is_number, values))


def _with_unnamed_columns(rows: list[Row], top: int, known: Collection[str], source: str) -> int:
    """Choose between the first row that names every column, and the row above it, which leaves some unnamed."""
    upper, lower, below = rows[top - 1], rows[top], rows[top + 1 : top + _SAMPLE_ROWS]
    heads_numbers = any(_are_numbers(_column(below, at)) and not _is_number(lower.cells[at]) for at in filled(lower))
    if heads_numbers or not set(known).isdisjoint(map(fold, lower.cells)) or len(filled(upper)) < 2:
        return top
    if not reads_as_names(upper, [lower, *below]) or any(re.search(r"^[\d#]|:$", cell) for cell in upper.cells):
        return top
    if not set(known).isdisjoint(map(fold, upper.cells)):
        return top - 1
    chosen = top - (2 * len(filled(upper)) > len(filled(lower)))
    warn(
        f"{source}: the header could be line {upper.line} or {lower.line}, and is taken to be {rows[chosen].line}. "
        "To settle it, give every column a name, and delete the rows above."
    )
    return chosen


def _doubt_header(grid: Grid, place: str) -> None:
    """Warn of a first row that is like the rest, and of columns that only spaces set apart."""
    sample = grid.rows[:_SAMPLE_ROWS]
    columns = [(name, _column(sample, at)) for at, name in enumerate(grid.names) if name]
    over_numbers = [name for name, values in columns if _are_numbers(values)]
    if all(map(readings, over_numbers)) and (over_numbers or any(name in values for name, values in columns)):
        warn(f"{place}: this line is read as the header, but looks like data. If it is, put the columns' names above.")
    elif len(columns) == 1 and len(words := grid.names[0].split()) > 1:
        cells = [value.split() for value in columns[0][1]]
        if all(len(own) == len(words) for own in cells) and any(
            _are_numbers([*own]) for own in zip(*cells, strict=True)
        ):
            warn(f"{place}: {grid.names[0]!r} is read as one column. If it is more, put commas or tabs between them.")
