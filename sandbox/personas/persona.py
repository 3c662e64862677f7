"""One simulated person, and the YAML card that describes one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from sandbox.errors import InputError, suggest
from sandbox.files.documents import read_document
from sandbox.files.ready import READY_PERSONAS
from sandbox.files.schema import InputPath, Section, Texts, listed
from sandbox.personas.traits import HIGHEST, LOWEST, TRAITS

TraitValue = Annotated[float, Field(ge=LOWEST, le=HIGHEST)]


@dataclass(frozen=True, slots=True)
class Persona:
    """Who an agent is meant to be. `Card` explains the fields."""

    id: str
    name: str
    traits: dict[str, float] = field(default_factory=dict)
    """Assigned Big Five values on 1 to 7. A trait that was not assigned is absent."""
    facts: dict[str, str] = field(default_factory=dict)
    experience: str = ""
    weight: float = 1.0
    held_out: dict[str, str] = field(default_factory=dict)
    """Columns that are kept for analysis and never reach a prompt."""
    labels: dict[str, str] = field(default_factory=dict)
    """What the card calls a fact, where that is not its column's name."""
    style: str = ""
    limit: str = ""
    instructions: str = ""
    memories: tuple[str, ...] = ()
    experiences: Path | None = None
    documents: tuple[Path, ...] = ()
    model: str | None = None
    adapter: Path | None = None


class Traits(Section):
    """Big Five values, each from 1 to 7. One that is left out, or is 4, is not worded on the card."""

    openness: TraitValue | None = None
    conscientiousness: TraitValue | None = None
    extraversion: TraitValue | None = None
    agreeableness: TraitValue | None = None
    neuroticism: TraitValue | None = None

    def assigned(self) -> dict[str, float]:
        return self.model_dump(exclude_none=True)


class Card(Section):
    """A role card."""

    name: str = Field(min_length=1)
    """What others call the persona."""
    id: str | None = None
    """Its name in tables and networks. Default: the file's name, or else `name`."""
    traits: Traits = Traits()
    """The five traits. They can also stand at the top of the card."""
    facts: dict[str, str] = Field({})
    """Anything else that it knows of itself, such as `age: 34`."""
    experience: str = ""
    """An experience that shaped it, or any longer background."""
    style: str = ""
    """How it speaks."""
    limit: str = ""
    """What it cannot know, such as an era or a field."""
    instructions: str = ""
    """Its task in a role play."""
    memories: Texts = ()
    """What it remembers at the start."""
    experiences: InputPath | None = None
    """A file from `sandbox character experiences`, which seeds its memory."""
    documents: Annotated[tuple[InputPath, ...], BeforeValidator(listed)] = ()
    """Text, Markdown or PDF files. The passages nearest to the talk go into its prompt."""
    model: str | None = Field(None, pattern=r"^\w+:.+")
    """Its own model's id. Other settings are the scenario's."""
    adapter: InputPath | None = None
    """Its own LoRA adapter, from `sandbox character train`."""
    weight: float = Field(1.0, ge=0)
    """Its survey weight."""

    @classmethod
    def long_form(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "traits" in data or data.keys().isdisjoint(TRAITS):
            return data
        traits = {trait: data[trait] for trait in TRAITS if trait in data}
        return {key: value for key, value in data.items() if key not in traits} | {"traits": traits}

    def persona(self) -> Persona:
        values: dict[str, Any] = {**dict(self), "id": self.id or self.name, "traits": self.traits.assigned()}
        return Persona(**values)


def ready_cards() -> dict[str, Path]:
    """Return the shipped cards by name."""
    return {path.stem: path for path in sorted(READY_PERSONAS.rglob("*.yaml"))}


def find_card(name: str | Path, folder: Path = Path()) -> Path:
    """Return the path of a card or a folder of cards, given that or the name of a shipped card."""
    path = folder / Path(name).expanduser()
    if path.exists():
        return path
    if str(name) in ready_cards():
        return ready_cards()[str(name)]
    raise InputError(
        f"there is no card {str(name)!r}", f"Give a path, or a ready card. {suggest(str(name), ready_cards())}"
    )


def read_cards(path: Path, inputs: set[Path] | None = None) -> list[Card]:
    """Read a card, or each card directly inside a folder."""
    cards = []
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        if file == path or (file.suffix.lower() in (".yaml", ".yml") and not file.name.startswith(".")):
            card = read_document(file).validate(Card, inputs)
            if inputs is not None:
                inputs.add(file.resolve())
            cards.append(card if card.id else card.model_copy(update={"id": file.stem}))
    if not cards:
        raise InputError("this folder has no cards", "Put a .yaml file for each persona in it", str(path))
    return cards


def load_persona(name: str | Path) -> Persona:
    """Return the persona of one card, given its path or the name of a shipped one."""
    path = find_card(name)
    if path.is_dir():
        raise InputError("this is a folder", "Give one card", str(path))
    return read_cards(path)[0].persona()
