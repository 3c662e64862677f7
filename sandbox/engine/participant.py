"""One simulated person on a node of the network."""

from dataclasses import dataclass, replace

import mesa

from sandbox.engine.context import NeutralTalk, as_history, latest_within
from sandbox.llm.interface import Model, Models
from sandbox.memory.experiences import first_memories
from sandbox.memory.snapshot import Snapshot
from sandbox.memory.stream import Memory, Recollection
from sandbox.personas.card import render_card
from sandbox.personas.persona import Persona
from sandbox.scenario.conversation import Confederate
from sandbox.scenario.settings import Settings
from sandbox.seeds import derive_seed


@dataclass(frozen=True, slots=True)
class Moment:
    """An agent as a sitting finds it."""

    snapshot: Snapshot
    own_turn: int
    said: tuple[str, ...] = ()
    """Its utterances so far, where facts are measured."""
    conversation: int | None = None
    turn: int | None = None


class Participant(mesa.Agent):
    """`scores` holds its latest measurements by method and trait, for Mesa's DataCollector."""

    def __init__(
        self,
        model: mesa.Model,
        persona: Persona,
        seed: int,
        silent: bool = False,
        no_persona: bool = False,
        placebo: bool = False,
    ) -> None:
        super().__init__(model)
        self.assigned = persona
        self.persona = Persona(persona.id, persona.name) if no_persona else persona
        self.id, self.name, self.seed = persona.id, persona.name, seed
        self.silent, self.no_persona, self.placebo = silent, no_persona, placebo
        self.seat = 0
        self.cell_seed: int | None = None
        self.present = True
        self.is_confederate = False
        self.script: tuple[str, ...] = ()
        """A scripted confederate's lines."""
        self.turns_taken = 0
        """For an agent in a control, the turns that it would have taken."""
        self.scores: dict[str, dict[str, float | None]] = {}
        self.card = ""
        self.voice: Model
        self.memory: Recollection
        self._settings: Settings

    def prepare(self, settings: Settings, models: Models) -> None:
        """Take the card and the model from the settings, and on the first call also a memory."""
        self._settings = settings
        told = replace(self.persona, name="") if settings.population.names is False else self.persona
        self.card = render_card(told, settings.templates, settings.instrument)
        self.voice = models.get(settings.model.for_persona(self.persona.model, self.persona.adapter))
        if not hasattr(self, "memory"):
            spec = settings.memory
            self.memory = Recollection.of(settings.templates, spec.kind, fill=spec.fill, meaning=spec.meaning)
            for text in first_memories(self.persona):
                self.memory.add(Memory(0, "experience", text))

    def become(self, part: Confederate, settings: Settings, models: Models) -> None:
        """Play a confederate's part from now on."""
        self.is_confederate, self.script, self.turns_taken = True, part.says, 0
        if part.instructions:
            own_model = {"model": part.model, "adapter": None} if part.model else {}
            self.persona = replace(self.persona, instructions=part.instructions, **own_model)  # type: ignore[arg-type]
        self.prepare(settings, models)

    def snapshot(self, round: int, cue: str, tokens: int, padded: bool = False) -> Snapshot:
        """Return the agent as it is now, for questions that must not change it."""
        settings = self._settings
        if settings.keeps_history:
            memories = latest_within(tokens, self.memory.all)
        else:
            memories = [self.memory.all[number] for number in self.memory.recall(cue, tokens)]
        if padded and settings.conversation:
            filler = NeutralTalk(settings, self.name, derive_seed(self.seed, "padding"))
            memories = [*filler.padding(sum(memory.tokens for memory in memories)), *memories]
        history = as_history(memories, settings).closed(settings) if settings.keeps_history else ()
        recalled = () if settings.keeps_history else tuple(memory.line for memory in memories)
        return Snapshot(
            self.persona, round, self.card, recalled, self.voice, self.seed, history, self.seat, self.cell_seed
        )

    def measured(self, round: int, cue: str) -> Snapshot:
        """Return the snapshot that questionnaires, probes and surveys get."""
        return self.snapshot(round, cue, self._settings.memory.tokens, self._settings.fair_baseline)

    def moment(self, round: int, cue: str, own_turn: int | None = None) -> Moment:
        """Return the agent for a sitting: after a round, or with `own_turn` in mid-conversation."""
        remembered = self.memory.all if "facts" in self._settings.measures and not self.placebo else ()
        said = tuple(memory.text for memory in remembered if memory.kind == "said")
        snapshot = replace(self.measured(round, cue), turn=own_turn)
        return Moment(snapshot, self.turns_taken if own_turn is None else own_turn, said)

    def hear_neutral_talk(self, round: int, size: int, seat: int, cue: str) -> list[Moment]:
        """Remember a placebo's conversation, and return any sittings that fall within it."""
        moments = []
        talk = NeutralTalk(self._settings, self.name, derive_seed(self.seed, "placebo", round))
        for memory in talk.conversation(round, size, seat):
            self.memory.add(memory)
            self.turns_taken += memory.kind == "said"
            if memory.kind == "said" and self._settings.sits_after(self.turns_taken):
                moments.append(self.moment(round, cue, self.turns_taken))
        return moments
