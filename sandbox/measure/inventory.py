"""Questionnaires: the default one, or any other from a file."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sandbox.errors import InputError, suggest
from sandbox.files.tables import keys_of, read_table, where
from sandbox.measure.poles import DATA
from sandbox.personas.traits import TRAITS
from sandbox.seeds import derive_seed

MAX_ITEMS = 500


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
    table = read_table(path or DATA / "inventory.csv", ["text", "trait", "key"], ["id"])
    ids = table["id"] if "id" in table else table.index.astype(str)
    items = tuple(
        Item(name, text, trait_named(trait, where(table, line)), key)
        for line, name, text, trait, key in zip(
            table.index, ids, table["text"], table["trait"], keys_of(table), strict=True
        )
    )
    seen: set[str] = set()
    for line, item in zip(table.index, items, strict=True):
        if item.id in seen or not item.text:
            raise InputError("this item has no text, or repeats an id", "Give each its own", where(table, line))
        seen.add(item.id)
    if len(items) > MAX_ITEMS:
        raise InputError(f"this is past the limit of {MAX_ITEMS} items", "Use fewer", where(table))
    if not (inventory := Inventory(items)).two_sided:
        fix = "Add reversed items (key -1): without them, saying Yes to everything cannot be told from the trait"
        raise InputError("no trait has both plain and reversed items", fix, where(table))
    return inventory


def trait_named(name: str, place: str) -> str:
    """Return the trait for its name or initial, in any case."""
    for trait in TRAITS:
        if name.casefold() in (trait, trait[0]):
            return trait
    raise InputError(f"{name!r} is not one of the five traits", suggest(name, TRAITS), place)
