"""Saying each thing once, with the conditions of which it is true."""

from collections.abc import Callable, Iterable, Sequence

from sandbox.report.record import Record
from sandbox.report.wording import capitalised, listed, quoted

Teller = Callable[[Record], Iterable[str]]


def sentences(records: Sequence[Record], *tellers: Teller) -> list[str]:
    """Return the sentences of each teller in turn."""
    found = []
    for tell in tellers:
        holders: dict[str, list[str]] = {}
        for record in records:
            for clause in dict.fromkeys(tell(record)):
                holders.setdefault(clause, []).append(record.name)
        everyone = [record.name for record in records]
        found += [
            capitalised(f"{scope(names, everyone)}, {clause}.".removeprefix(", ")) for clause, names in holders.items()
        ]
    return found


def scope(names: Sequence[str], everyone: Sequence[str]) -> str:
    """Name some conditions, or the others if those are fewer.

    >>> scope("ab", "ab"), scope("a", "ab"), scope("abc", "abcd")
    ('', 'in “a”', 'except in “d”')
    """
    others = [name for name in everyone if name not in names]
    if not others:
        return ""
    word, named = ("except in", others) if len(others) + 1 < len(names) else ("in", names)
    return f"{word} {listed(map(quoted, named), len(everyone))}"
