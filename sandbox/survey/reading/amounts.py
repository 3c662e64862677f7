"""A number for each option: the parts of a constant sum, or stated chances."""

import re
from collections.abc import Mapping
from typing import Any

from sandbox.llm.replies import parse_json
from sandbox.survey.reading.options import bare, plain
from sandbox.survey.reading.quantities import NumberFinder

_LARGEST = 1e15
_MARKED = re.compile(r"[-•]? ?\(?(\w)[.)](?: (.+))?")


def read_amounts(text: str, names: Mapping[str, str], numbers: NumberFinder) -> dict[str, float] | None:
    """Read a JSON object or lines of `NAME: NUMBER`. A stranger, a repeat or a negative number makes it unreadable."""
    known = {bare(name): option for name, option in names.items()}
    amounts: dict[str, float] = {}
    for name, given in _pairs(text):
        option, amount = _option(bare(name), known), _amount(given, numbers)
        if option is None or option in amounts or amount is None or not 0 <= amount < _LARGEST:
            return None
        amounts[option] = float(amount)
    return amounts or None


def _pairs(text: str) -> list[tuple[str, Any]]:
    data = parse_json(text[text.find("{") : text.rfind("}") + 1])
    if isinstance(data, dict):
        inner = next(iter(data.values())) if len(data) == 1 else None
        return list((inner if isinstance(inner, dict) else data).items())
    entries = [entry.rpartition(":") for entry in re.split(r"[\n;]", text) if re.search(r"\d", entry)]
    return [(name, given) for name, _, given in entries]


def _option(name: str, known: Mapping[str, str]) -> str | None:
    if found := known.get(name) or known.get(name.lstrip("-• ")):
        return found
    marked = _MARKED.fullmatch(name)
    options = {known.get(part) for part in marked.groups() if part} if marked else set()
    return options.pop() if len(options) == 1 else None


def _amount(given: Any, numbers: NumberFinder) -> float | None:
    if isinstance(given, str):
        found = numbers.quantities(plain(given))
        return float(found.pop()) if found and len(found) == 1 else None
    return given if isinstance(given, int | float) and not isinstance(given, bool) else None
