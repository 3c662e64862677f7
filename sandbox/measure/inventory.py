"""Questionnaires: the default one, or any other from a file."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sandbox.measure.poles import DATA
from sandbox.personas.traits import TRAITS
from sandbox.seeds import derive_seed


@dataclass(frozen=True, slots=True)
class Item:
    """A statement. Agreeing shows the trait when `key` is 1, and its opposite when it is -1."""

    id: str
    text: str
    trait: str
    key: int


@dataclass(frozen=True)
class Inventory:
    """The items of one questionnaire."""

    items: tuple[Item, ...]

    def keyed(self, trait: str, key: int) -> list[Item]:
        """Return the trait's plain (1) or reversed (-1) items."""
        return [item for item in self.items if item.trait == trait and item.key == key]

    @cached_property
    def traits(self) -> tuple[str, ...]:
        """The traits that it covers."""
        return tuple(trait for trait in TRAITS if any(item.trait == trait for item in self.items))

    @cached_property
    def two_sided(self) -> tuple[str, ...]:
        """The traits that have both plain and reversed items."""
        return tuple(trait for trait in self.traits if self.keyed(trait, 1) and self.keyed(trait, -1))

    @cached_property
    def digest(self) -> str:
        """A short name that differs between inventories."""
        return f"{derive_seed(repr(self.items)):016x}"[-8:]


def load_inventory(path: Path | None = None) -> Inventory:
    """Read a table with the columns `id, text, trait, key`; without a path, the default inventory."""
    import csv
    return Inventory(tuple(Item(r["id"], r["text"], r["trait"], int(r["key"])) for r in csv.DictReader((path or DATA / "inventory.csv").open())))
