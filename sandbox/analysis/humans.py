"""Reading people's answers so that they line up with a survey's items."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from sandbox.errors import InputError, suggest
from sandbox.files.labelled import legal_names
from sandbox.files.numerals import MISSING, plain_code
from sandbox.files.tables import find_column, numbers, read_table, where
from sandbox.personas.respondents import Variable, decoded, ids_of, weights_of
from sandbox.scenario.items import Item, stored


@dataclass(frozen=True)
class Humans:
    """All three share an index. `answers` has a column for each item found, spelt as the answers table spells it."""

    table: pd.DataFrame
    answers: pd.DataFrame
    weights: pd.Series | None
    ids: pd.Series | None


def read_humans(path: Path, items: Mapping[str, Item], codebook: Mapping[str, Variable], wave: str = "") -> Humans:
    """Read a row for each person, with columns named as the questions or as in the table `respondents`."""
    table = read_table(path, optional=["id", "weight"])
    for name, variable in codebook.items():
        if column := find_column(table, name):
            table[column] = decoded(table[column], variable)
    answers = {}
    for item in items.values():
        if item.kind != "text" and (found := _answers(table, item, wave)) is not None:
            answers[item.id] = found
    if not answers:
        fix = f"Name a column as its question: {', '.join(list(items)[:10])}"
        raise InputError("no column matches a closed question of the survey", fix, str(path))
    ids = pd.Series(ids_of(table), table.index) if "id" in table else None
    is_weighted = "weight" in table and "weight" not in map(str.casefold, items)
    return Humans(table, pd.DataFrame(answers), pd.Series(weights_of(table), table.index) if is_weighted else None, ids)


def _column(table: pd.DataFrame, item: Item, wave: str, ending: str = "") -> pd.Series | None:
    name = item.id + ending
    spellings = [f"{name}_{wave}", name, legal_names([name])[name]]
    import_id = f"{item.question.qualtrics_id}{name.removeprefix(item.question.id)}"
    spellings += filter(None, [table.attrs["import_ids"].get(import_id)])
    return next((table[found] for spelling in spellings if (found := find_column(table, spelling))), None)


def _answers(table: pd.DataFrame, item: Item, wave: str) -> pd.Series | None:
    column = _column(table, item, wave)
    if column is None:
        parts = {option: _column(table, item, wave, f"_{code}") for option, code in item.codes.items()}
        is_spread = item.kind in ("multiple", "ranking") and all(part is not None for part in parts.values())
        return _gathered(item, pd.DataFrame(parts)) if is_spread else None
    if item.kind == "number":
        bounds = {"low": item.question.min, "high": item.question.max}
        values = numbers(column, **{end: bound for end, bound in bounds.items() if bound is not None})
        return values.map(repr, na_action="ignore")
    codes = {str(code): option for option, code in item.codes.items()}
    words = {_key(label): str(point) for point, label in item.question.labels.items()}
    words |= {_key(option): option for option in item.options}
    spelt = codes | words
    if any(spelt[code] != option for code, option in codes.items()):  # Options such as 0, 1, 2 and 3+.
        spelt = codes if set(map(_key, column)) & (codes.keys() - words.keys()) else words
    return column.map({text: _read(text, item, spelt, column) for text in column.unique()})


def _key(text: str) -> str:
    return plain_code(" ".join(text.casefold().replace("’", "'").split()))


def _read(text: str, item: Item, spelt: dict[str, str], column: pd.Series) -> str | None:
    if _key(text) in MISSING and _key(text) not in spelt:
        return None
    listed = item.kind in ("multiple", "ranking")
    parts = [text] if _key(text) in spelt or not listed else _split(text)
    for part in parts:
        if _key(part) not in spelt:
            fix = f"{suggest(part, item.options)} Give codes their meaning with `codes`; leave missing answers empty"
            place = where(column, column.index[column == text][0])
            raise InputError(f"{column.name} is {part[:60]!r}, which is not one of its answers", fix, place)
    options = tuple(spelt[_key(part)] for part in parts)
    return stored(options if listed else options[0])


def _split(text: str) -> list[str]:
    try:
        return list(map(str, json.loads(text)))
    except (ValueError, TypeError):
        return re.split(";" if ";" in text else ",", text.strip(";"))


def _gathered(item: Item, parts: pd.DataFrame) -> pd.Series:
    """Read a column for each option: ticked unless empty or 0, or for a ranking its place."""

    def gather(row: pd.Series) -> str | None:
        given = row[~row.map(_key).isin(MISSING - {"none"})]
        if given.empty:
            return None
        if item.kind == "ranking":
            return stored(tuple(numbers(given.rename(item.id)).sort_values().index))
        return stored(
            tuple(
                option
                for option, text in given.items()
                if _key(text) == _key(option) or _key(text) not in ("0", "no", "false")
            )
        )

    return parts.apply(gather, axis=1)
