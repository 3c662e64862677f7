"""People from a table with a row for each."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from pydantic import Field, RootModel

from sandbox.errors import InputError
from sandbox.files.documents import read_document
from sandbox.files.numerals import plain_code
from sandbox.files.schema import Section
from sandbox.files.tables import UNNAMED, find_column, numbers, read_table, require_column, where
from sandbox.personas.constructs import Constructs
from sandbox.personas.generated import names
from sandbox.personas.persona import Persona
from sandbox.personas.traits import HIGHEST, LOWEST, known

_MEANINGFUL = ("id", "name", "weight", "experience")


class Variable(Section):
    """What a column means. `{1: Yes, 2: No}` is short for `values: {1: Yes, 2: No}`."""

    label: str | None = None
    """What the card calls the column."""
    values: dict[str, str | None] = Field({})
    """The words for each code. A code without words means missing."""

    @classmethod
    def long_form(cls, data: object) -> object:
        return {"values": data} if isinstance(data, dict) and data.keys().isdisjoint({"label", "values"}) else data


def read_codebook(path: Path) -> dict[str, Variable]:
    """Read YAML of `Variable`s by column, or a table with the columns `variable, code, label`."""
    if path.suffix.lower() in (".yaml", ".yml"):
        return read_document(path).validate(RootModel[dict[str, Variable]]).root
    codebook = {}
    for name, rows in read_table(path, ["variable", "code", "label"]).groupby("variable", sort=False):
        words = dict(zip(rows["code"], rows["label"], strict=True))
        codebook[str(name)] = Variable(label=words.pop("", None), values=words)
    return codebook


def read_respondents(
    path: Path,
    hold_out: Sequence[str] = (),
    codebook: Mapping[str, Variable] | None = None,
    columns: Sequence[str] | None = None,
    background: str | None = None,
    sheet: str | None = None,
    constructs: Constructs | None = None,
) -> list[Persona]:
    """Return a person for each row. With `columns`, all other facts are held out."""
    meaningful = (*_MEANINGFUL, *known(constructs).known)
    table = read_table(path, optional=[*meaningful, *hold_out, *(columns or ()), *(codebook or ())], sheet=sheet)
    labels = {name: label for name, label in table.attrs["labels"].items() if label}
    for name, variable in (codebook or {}).items():
        column = require_column(table, name)
        table[column] = decoded(table[column], variable)
        labels |= {column: variable.label} if variable.label else {}
    hidden = [require_column(table, name) for name in hold_out]
    story = require_column(table, background) if background else find_column(table, "experience")
    special = {
        name for name in (*meaningful, story) if name in table and (name not in hidden or name in ("id", "weight"))
    }
    others = [name for name in table if name not in special and not name.startswith(UNNAMED)]
    shown = [require_column(table, name) for name in columns] if columns is not None else others
    shown = [name for name in shown if name in others and name not in hidden]
    for name in others:
        if table[name].str.fullmatch(r"(-?\d+[.,]0)?").all():  # Whole numbers, as a data frame with gaps saves them.
            table[name] = table[name].map(plain_code)
    rows = table.to_dict("records")
    traits = pd.DataFrame(
        {name: numbers(table[name], LOWEST, HIGHEST) for name in known(constructs).known if name in special},
        table.index,
    )
    wording = _distinct_labels({name: labels.get(name, name) for name in shown})
    return [
        Persona(
            id=agent,
            name=(row["name"] if "name" in special else "") or spare_name,
            traits={trait: value for trait, value in zip(traits, values, strict=True) if not math.isnan(value)},
            facts={name: row[name] for name in shown},
            experience=row[story] if story in special else "",
            weight=weight,
            held_out={name: row[name] for name in others if name not in shown},
            labels=wording,
        )
        for row, agent, spare_name, values, weight in zip(
            rows, ids_of(table), names(0, constructs), traits.to_numpy().tolist(), weights_of(table), strict=False
        )
    ]


def _distinct_labels(labels: dict[str, str]) -> dict[str, str]:
    used = list(labels.values())
    return {name: label for name, label in labels.items() if label != name and used.count(label) == 1}


def decoded(column: pd.Series, variable: Variable) -> pd.Series:
    """Put words for codes. A code that the codebook lacks stays, as when only the ends of a scale have words."""
    words = {plain_code(code): word or "" for code, word in variable.values.items()}
    return column.map(lambda value: words.get(plain_code(value), value))


def ids_of(table: pd.DataFrame, column: str | None = "id") -> list[str]:
    if column not in table:
        return [str(number) for number in range(1, len(table) + 1)]
    ids = table[column].map(plain_code)
    for faulty, problem in ((ids == "", "this row has no id"), (ids.duplicated(), "this row repeats an earlier id")):
        if faulty.any():
            fix = "Give each person an id of their own, or remove the column"
            raise InputError(problem, fix, where(table, ids.index[faulty][0]))
    return ids.tolist()


def weights_of(table: pd.DataFrame, column: str | None = "weight") -> list[float]:
    if column not in table:
        return [1.0] * len(table)
    weights = numbers(table[column], low=0)
    if weights.isna().any():
        raise InputError("this row has no weight", "Give every row one", where(table, weights.index[weights.isna()][0]))
    return weights.tolist()
