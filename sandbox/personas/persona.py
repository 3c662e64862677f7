"""One simulated person."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Persona:
    """Who an agent is meant to be."""

    id: str
    name: str
    traits: dict[str, float] = field(default_factory=dict)
    """Assigned Big Five values on 1 to 7. A trait that was not assigned is absent."""
    facts: dict[str, str] = field(default_factory=dict)
    experience: str = ""
    weight: float = 1.0
    held_out: dict[str, str] = field(default_factory=dict)
    """Columns that are kept for analysis and never reach a prompt."""
