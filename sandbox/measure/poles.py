"""How judges are told of the two ends of each trait, and the anchor texts that show them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sandbox.files.documents import read_document

DATA = Path(__file__).with_name("data")


@dataclass(frozen=True, slots=True)
class Pole:
    """One end of a trait."""

    words: str
    texts: tuple[str, ...]


@cache
def poles(trait: str) -> tuple[Pole, Pole]:
    """Return the low pole and the high one."""
    ends = read_document(DATA / "anchors.yaml").data[trait]
    low, high = (Pole(ends[end]["words"], tuple(ends[end]["texts"])) for end in ("low", "high"))
    return low, high
