"""Writes SPSS and Stata files, within those programs' limits on names and labels."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.io.stata import StataWriterUTF8

from sandbox.errors import InputError, Stopped

ValueLabels = Mapping[str, Mapping[int, str]]
"""For each column, the label of each code. The column may hold the codes or the labels."""

_NAME_LENGTH = 32
_RESERVED = re.compile(
    r"all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with|byte|double|float|if|in|int|long|using|strl|str\d+", re.IGNORECASE
)
_LABEL_BYTES = {"sav": 255, "dta": 80}
_VALUE_LABEL_BYTES = {"sav": 120, "dta": 32_000}
_FILE_LABEL_BYTES = {"sav": 64, "dta": 80}
_SPSS_TEXT_BYTES = 32_767


class _StataWriter(StataWriterUTF8):
    """pandas would rename words such as `class`, which only Mata reserves, and lose their labels."""

    def _check_column_names(self, data: pd.DataFrame) -> pd.DataFrame:
        return data


def legal_names(columns: Iterable[str]) -> dict[str, str]:
    """Return each column's name in SPSS and Stata files. A name that suits both programs is kept.

    >>> legal_names(["trust.before", "trust_before", "1st", "in", "âge"])
    {'trust.before': 'trust_before_2', 'trust_before': 'trust_before', '1st': 'v_1st', 'in': 'v_in', 'âge': 'age'}
    """
    stems = {column: _legal_stem(column) for column in columns}
    names: dict[str, str] = {}
    taken: set[str] = set()
    for column in sorted(stems, key=lambda column: stems[column] != column):
        name, number = stems[column], 1
        while name.lower() in taken:
            number += 1
            name = f"{stems[column][: _NAME_LENGTH - len(str(number)) - 1]}_{number}"
        names[column] = name
        taken.add(name.lower())
    return {column: names[column] for column in stems}


def _legal_stem(column: str) -> str:
    letters = "".join(char for char in unicodedata.normalize("NFKD", column) if not unicodedata.combining(char))
    stem = re.sub(r"[^A-Za-z0-9_]+", "_", letters).strip("_")
    if not stem[:1].isalpha() or _RESERVED.fullmatch(stem):
        stem = f"v_{stem}"
    return stem[:_NAME_LENGTH].rstrip("_")


def write_labelled(
    frame: pd.DataFrame, path: Path, format: str, labels: Mapping[str, str], value_labels: ValueLabels, note: str
) -> None:
    """Write a `sav` or `dta` file. A column that has to be renamed keeps its old name as its label."""
    frame = frame.rename(columns=str).reset_index(drop=True)
    names = legal_names(frame.columns)
    data = pd.DataFrame({names[name]: _storable(frame[name], value_labels.get(name, {})) for name in frame})
    wording = {name: name for name in frame if names[name] != name} | dict(labels)
    variables: dict[str, Any] = {
        names[name]: _cut(text, _LABEL_BYTES[format]) for name, text in wording.items() if name in names
    }
    values: dict[str, Any] = {
        names[name]: {int(code): _cut(label, _VALUE_LABEL_BYTES[format]) for code, label in words.items()}
        for name, words in value_labels.items()
        if words and name in names and data[names[name]].dtype == float
    }
    title = _cut(note, _FILE_LABEL_BYTES[format])
    if format == "dta":  # pandas stores text of any length, as strL.
        _StataWriter(
            path, data, write_index=False, version=118, data_label=title, variable_labels=variables, value_labels=values
        ).write_file()
        return
    import pyreadstat

    for name in data.select_dtypes(exclude="number"):
        if any(len(text.encode()) > _SPSS_TEXT_BYTES for text in data[name]):
            problem = f"a value of {name} is past SPSS's limit of {_SPSS_TEXT_BYTES:,} bytes"
            raise InputError(problem, "Choose another format, such as dta or parquet")
    try:
        pyreadstat.write_sav(
            data, str(path), file_label=title, column_labels=variables, variable_value_labels=values, row_compress=True
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:  # Neither has the system's own reason.
        raise Stopped(f"cannot write {path.name} ({error})", "If the disk is full, free some and try again") from None


def _storable(column: pd.Series, words: Mapping[int, str]) -> pd.Series:
    """Return floats if every value is a number or a label, and otherwise text."""
    values = column.astype(object).where(column.notna(), None)
    if words:
        codes = {"": None} | {str(code): code for code in words} | {label: code for code, label in words.items()}
        coded = pd.Series([codes.get(value, value) for value in values], dtype=object)
        if pd.to_numeric(coded, errors="coerce").count() == coded.count():
            values = pd.to_numeric(coded)
    kind = pd.api.types.infer_dtype(values)
    is_numeric = kind in ("integer", "floating", "mixed-integer-float", "boolean")
    if is_numeric or pd.api.types.is_numeric_dtype(column):
        numeric = values.astype(float).replace([float("inf"), float("-inf")], float("nan"))
        if kind != "integer" or not (numeric.abs() > 2**53).any():  # Larger integers, such as seeds, would be rounded.
            return numeric
    return pd.Series(["" if value is None else str(value).replace("\0", "") for value in values], dtype=object)


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
