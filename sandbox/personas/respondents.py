"""People from a table with a row for each."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import pandas as pd
from pydantic import Field, RootModel

from sandbox.errors import InputError, warn
from sandbox.files.documents import read_document
from sandbox.files.missing import blank_missing, odd_codes, without_na
from sandbox.files.numerals import plain_code
from sandbox.files.qualtrics_export import UNANSWERED, is_export, real_responses
from sandbox.files.schema import Section
from sandbox.files.tables import UNNAMED, find_column, numbers, read_table, require_column, where
from sandbox.files.tidy import some
from sandbox.personas.constructs import Constructs
from sandbox.personas.generated import names
from sandbox.personas.people import People
from sandbox.personas.persona import Persona
from sandbox.personas.traits import HIGHEST, LOWEST, known

MEANINGFUL = ("id", "name", "weight", "experience")
_NOT_WEIGHTS = "If these are no survey weights, set `weight: null` (--weight none)"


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
        if (is_lost := rows["code"].map(words) != rows["label"]).any():
            warn(
                f"{where(rows, is_lost.idxmax())}: a later row gives this code of {name} another label, which is used."
            )
        codebook[str(name)] = Variable(label=words.pop("", None), values=words)
    return codebook


@dataclass(frozen=True)
class Roles:
    """What was made of a file and its columns."""

    id: str | None
    weight: str | None
    name: str | None
    story: str | None
    constructs: list[str]
    facts: list[str]
    held_out: list[str]
    unused: Sequence[str] = ()
    reading: Sequence[str] = ()
    """Phrases on its sheet, its encoding and the lines left out."""
    missing: Mapping[str, int] = field(default_factory=dict)
    """How often each code or label was taken for no answer."""
    doubtful: Sequence[str] = ()
    """Values on the cards that look like such codes, as `COLUMN=CODE`."""
    weight_range: tuple[float, float] = (1.0, 1.0)

    def __str__(self) -> str:
        single = {"ids": self.id or "row numbers", "survey weights": self.weight or "none"}
        single |= {role: name for role, name in (("names", self.name), ("stories", self.story)) if name}
        several = {"constructs": self.constructs, "on the card": self.facts, "held out": self.held_out}
        several["unused, for want of a name"] = [f"column {name.removeprefix(UNNAMED)}" for name in self.unused]
        listed = single | {role: some(names) for role, names in several.items() if names}
        return "; ".join(f"{role}: {columns}" for role, columns in listed.items())

    def gaps(self) -> str:
        """Return sentences on what was taken for no answer, and on what perhaps should be."""
        counts = [f"{text!r} ({count:,})" for text, count in Counter(self.missing).most_common()]
        said = f"Missing codes: {some(counts) or 'none'}."
        if self.doubtful:
            said += f" These go on the cards as numbers, unless you add them to `missing`: {some(list(self.doubtful))}."
        return said


@dataclass(frozen=True)
class RespondentFile:
    """A file and the keys of `population` that say how to read it."""

    path: Path
    hold_out: Sequence[str] = ()
    codebook: Mapping[str, Variable] = field(default_factory=dict)
    columns: Sequence[str] | None = None
    background: str | None = None
    sheet: str | None = None
    constructs: Constructs | None = None
    id: str | None = "id"
    weight: str | None = "weight"
    missing: Sequence[str] = ()
    encoding: str | None = None
    clean: bool = True

    def read(self) -> tuple[People, Roles]:
        """Return a person for each row, and what was made of each column."""
        traits = list(known(self.constructs).known)
        named = [*MEANINGFUL, *traits, *self.hold_out, *(self.columns or ()), *self.codebook]
        table = read_table(self.path, optional=named, sheet=self.sheet, encoding=self.encoding, tidy=self.clean)
        table = real_responses(table) if self.clean else table
        labels = {name: label for name, label in table.attrs["labels"].items() if label}
        given = table.copy()
        for name, variable in self.codebook.items():
            decode(table, column := require_column(table, name), variable)
            labels |= {column: variable.label} if variable.label else {}
        roles = self._roles(table, traits)
        self._empty_missing(table, roles)
        missing = Counter(label for labels in table.attrs["declared"].values() for label in labels.values())
        for name in table:
            missing.update(given[name][(table[name] == "") & (given[name] != "")])
        doubtful = [f"{name}={code}" for name in roles.facts for code in odd_codes(table[name])]
        people, weights = self._people(table, roles, labels)
        return people, replace(roles, missing=missing, doubtful=doubtful, weight_range=(min(weights), max(weights)))

    def _roles(self, table: pd.DataFrame, traits: list[str]) -> Roles:
        """With `columns`, all other facts are held out."""
        ids, weights = (
            find_column(table, role) if given == role else given and require_column(table, given)
            for role, given in (("id", self.id), ("weight", self.weight))
        )
        hidden = [require_column(table, name) for name in self.hold_out]
        story = require_column(table, self.background) if self.background else find_column(table, "experience")
        used = {name for name in ("name", "experience", story, *traits) if name in table and name not in hidden}
        others = [name for name in table if name not in (*used, ids, weights) and not name.startswith(UNNAMED)]
        shown = others if self.columns is None else [require_column(table, name) for name in self.columns]
        shown = [name for name in shown if name in others and name not in hidden]
        return Roles(
            ids,
            weights,
            "name" if "name" in used else None,
            story if story in used else None,
            [name for name in traits if name in used],
            shown,
            [name for name in others if name not in shown],
            [name for name in table if name.startswith(UNNAMED) and name not in (*used, ids, weights)],
            table.attrs["reading"],
        )

    def _empty_missing(self, table: pd.DataFrame, roles: Roles) -> None:
        missing = (*self.missing, *[UNANSWERED] * (self.clean and is_export(table)))
        blank_missing(table, missing, keep=(roles.id, roles.weight))
        has_na = {name for name in roles.facts if (table[name] == "NA").any()}
        for name in (*roles.facts, *roles.held_out):
            table[name] = without_na(table[name]) if self.clean else table[name]
            if table[name].str.fullmatch(r"(-?\d+[.,]0)?").all():  # As a data frame with gaps saves whole numbers.
                table[name] = _mapped(table[name], plain_code)
        worded = [name for name in roles.facts if name in has_na and (table[name] == "NA").any()]
        if 0 < len(worded) < len(has_na):
            fix = "If it means no answer there too, add `missing: [NA]`"
            warn(f"{self.path}: NA is missing among numbers, but goes on the card in {some(worded)}. {fix}.")

    def _people(self, table: pd.DataFrame, roles: Roles, labels: Mapping[str, str]) -> tuple[People, list[float]]:
        traits = {name: numbers(table[name], LOWEST, HIGHEST).to_numpy() for name in roles.constructs}
        wording = _distinct_labels({name: labels.get(name, name) for name in roles.facts})
        ids, weights = ids_of(table, roles.id), weights_of(table, roles.weight)
        facts, held_out = ({name: _cells(table[name]) for name in some} for some in (roles.facts, roles.held_out))
        given, stories = (_cells(table[name]) if name else [""] * len(table) for name in (roles.name, roles.story))
        called = given if all(given) else list(map(_either, given, islice(names(0, self.constructs), len(table))))

        def make(at: int) -> Persona:
            return Persona(
                id=ids[at],
                name=called[at],
                traits={trait: float(values[at]) for trait, values in traits.items() if not math.isnan(values[at])},
                facts={name: cells[at] for name, cells in facts.items()},
                experience=stories[at],
                weight=weights[at],
                held_out={name: cells[at] for name, cells in held_out.items()},
                labels=wording,
            )

        return People(ids, make), weights


def _either(given: str, spare: str) -> str:
    return given or spare


def read_respondents(
    path: Path,
    hold_out: Sequence[str] = (),
    codebook: Mapping[str, Variable] | None = None,
    columns: Sequence[str] | None = None,
    background: str | None = None,
    sheet: str | None = None,
    constructs: Constructs | None = None,
) -> list[Persona]:
    """Return a person for each row."""
    return list(RespondentFile(path, hold_out, codebook or {}, columns, background, sheet, constructs).read()[0])


def _mapped(column: pd.Series, change: Callable[[str], str]) -> pd.Series:
    return column.map({text: change(text) for text in column.unique()}).astype(str)


def _cells(column: pd.Series) -> list[str]:
    """Equal cells share one string."""
    codes, texts = pd.factorize(column)
    return texts.to_numpy(object)[codes].tolist()


def _distinct_labels(labels: dict[str, str]) -> dict[str, str]:
    used = list(labels.values())
    return {name: label for name, label in labels.items() if label != name and used.count(label) == 1}


def decode(table: pd.DataFrame, column: str, variable: Variable) -> None:
    """Put words for codes. A code that the codebook lacks stays, as when only the ends of a scale have words."""
    words = {plain_code(code): word or "" for code, word in variable.values.items()}
    table[column] = _mapped(table[column], lambda value: words.get(plain_code(value), value))
    table.attrs["codes"].setdefault(column, {}).update({code: word for code, word in words.items() if word})


def ids_of(table: pd.DataFrame, column: str | None = "id") -> list[str]:
    if column not in table:
        return [str(number) for number in range(1, len(table) + 1)]
    ids = table[column].map(plain_code)
    for faulty, problem in ((ids == "", "this row has no id"), (ids.duplicated(), "this row repeats an earlier id")):
        if faulty.any():
            fix = "Give each person an id of their own, or name another column as `id` (--id)"
            raise InputError(problem, fix, where(table, ids.index[faulty][0]))
    return ids.tolist()


def weights_of(table: pd.DataFrame, column: str | None = "weight") -> list[float]:
    if column not in table:
        return [1.0] * len(table)
    try:
        weights = numbers(table[column], low=0)
    except InputError as error:
        raise InputError(error.problem, f"Give a number of 0 or more. {_NOT_WEIGHTS}", error.where) from None
    if weights.isna().any():
        raise InputError(
            "this row has no weight",
            f"Give every row one. {_NOT_WEIGHTS}",
            where(table, weights.index[weights.isna()][0]),
        )
    return weights.tolist()
