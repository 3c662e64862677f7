"""One simulated person on a node of the network."""

import mesa

from sandbox.llm.interface import Model, Models
from sandbox.memory.experiences import first_memories
from sandbox.memory.snapshot import Snapshot
from sandbox.memory.stream import Memory, Recollection
from sandbox.personas.card import render_card
from sandbox.personas.persona import Persona
from sandbox.plugins import MEMORIES
from sandbox.scenario.settings import Settings


class Participant(mesa.Agent):
    """`scores` holds its latest measurements by method and trait, for Mesa's DataCollector."""

    def __init__(
        self, model: mesa.Model, persona: Persona, seed: int, silent: bool = False, no_persona: bool = False
    ) -> None:
        super().__init__(model)
        self.assigned = persona
        self.persona = Persona(persona.id, persona.name) if no_persona else persona
        self.id, self.name, self.seed = persona.id, persona.name, seed
        self.silent, self.no_persona = silent, no_persona
        self.seat = 0
        self.cell_seed: int | None = None
        self.present = True
        self.script: tuple[str, ...] = ()
        """A confederate's lines."""
        self.turns_taken = 0
        self.scores: dict[str, dict[str, float | None]] = {}
        self.card = ""
        self.voice: Model
        self.memory: Recollection

    def prepare(self, settings: Settings, models: Models) -> None:
        """Take the card and the model from the settings, and on the first call also a memory."""
        self.card = render_card(self.persona, settings.templates)
        self.voice = models.get(settings.model.for_persona(self.persona.model, self.persona.adapter))
        if not hasattr(self, "memory"):
            self.memory = Recollection(MEMORIES.get(settings.memory.kind)())
            for text in first_memories(self.persona):
                self.memory.add(Memory(0, "experience", text))

    def snapshot(self, round: int, cue: str, tokens: int) -> Snapshot:
        """Return the agent as it is now, for questions that must not change it."""
        recalled = self.memory.lines(self.memory.recall(cue, tokens))
        return Snapshot(self.persona, round, self.card, recalled, self.voice, self.seed, (), self.seat, self.cell_seed)
