"""Numbers as people write them, with a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "#null!", "none", ".", "-"})

_PLAIN = {mark: re.compile(rf"[-+]?(\d+[{mark}]?\d*|[{mark}]\d+)(e[-+]?\d{{1,2}})?") for mark in ".,"}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{group} ']\d{{3}})+([{mark}]\d+)?") for mark, group in (".,", ",.")
}


def readings(text: str) -> dict[str, float]:
    """Return the value of a numeral under each decimal mark with which it makes sense.

    >>> readings("2,5"), readings("1,234"), readings("about 3")
    ({',': 2.5}, {'.': 1234.0, ',': 1.234}, {})
    """
    text = unicodedata.normalize("NFKC", text).replace("−", "-").lower()
    found = {}
    for mark in ".,":
        if _PLAIN[mark].fullmatch(text):
            found[mark] = float(text.replace(",", "."))
        elif _GROUPED[mark].fullmatch(text):
            found[mark] = float(re.sub(rf"[^-\d{mark}]", "", text).replace(",", "."))
        elif mark == "." and re.fullmatch(r"[-+]?\d\.?\d*e-\d{3}", text):  # Tiny p values and weights.
            found[mark] = float(text)
    return found


def decimal_mark(column: Iterable[dict[str, float]]) -> str | None:
    """Return the mark that the unambiguous numerals of a column show, if they agree."""
    marks = {mark for found in column if len(found) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else None


def plain_code(text: str) -> str:
    """Return the form in which codes and ids are compared, since some programs save 7 as 7.0.

    >>> plain_code("7.0"), plain_code("007"), plain_code("7.05")
    ('7', '007', '7.05')
    """
    return whole[1] if (whole := re.fullmatch(r"(-?\d+)[.,]0", text)) else text
