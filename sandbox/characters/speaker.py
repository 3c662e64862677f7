"""A persona that answers one person, as in a chat, an interview or an audit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from sandbox.engine.speech import read_line
from sandbox.files.templates import Templates
from sandbox.llm.interface import CallId, Generate, Model, Models, Prompt
from sandbox.llm.local.adapters import check_adapter
from sandbox.llm.spec import ModelSpec
from sandbox.memory.experiences import first_memories
from sandbox.memory.knowledge import retrieve
from sandbox.memory.stream import Memory, RecentRelevant, Recollection
from sandbox.personas.card import render_card
from sandbox.personas.persona import Persona

MEMORY_TOKENS = 200
EXCHANGES_IN_PROMPT = 6


class Said(NamedTuple):
    """A question and its answer, which is empty unless the status is ok."""

    question: str
    answer: str
    status: str = "ok"
    passages: Sequence[str] = ()


def opening(name: str) -> str:
    """Return how a character's line begins, in training as in use."""
    return f'{name}: "'


@dataclass(frozen=True)
class Speaker:
    persona: Persona
    card: str
    model: Model
    memory: Recollection

    @classmethod
    def of(cls, persona: Persona, spec: ModelSpec, models: Models, memories: Sequence[Memory] | None = None) -> Self:
        """Return a speaker with the given memories, or else with those of its card."""
        spec, memory = spec.for_persona(persona.model, persona.adapter), Recollection(RecentRelevant())
        if spec.adapter:
            check_adapter(spec.adapter, spec.name)
        for one in (
            [Memory(0, "experience", text) for text in first_memories(persona)] if memories is None else memories
        ):
            memory.add(one)
        return cls(persona, render_card(persona, Templates()), models.get(spec), memory)

    async def answer(self, call: CallId, question: str, history: Sequence[Said] = ()) -> Said:
        """Answer after the last exchanges of `history`. Nothing is remembered unless `remember` is called."""
        name, passages = self.persona.name, await retrieve(self.persona.documents, question)
        recalled = self.memory.lines(self.memory.recall(question, MEMORY_TOKENS))
        system = Templates().render("roleplay", card=self.card, name=name, passages=passages, recalled=recalled)
        earlier = [said for said in history[-EXCHANGES_IN_PROMPT:] if said.answer]
        examples = tuple((said.question, f'{opening(name)}{said.answer}"') for said in earlier)
        prompt = Prompt(system, question, opening(name), examples)
        request = Generate(prompt, 300, stop=('"', "”", "\n"), enough_words=20)
        line = read_line(await self.model.generate(call, request), name)
        return Said(question, line.text, line.status, passages)

    def remember(self, said: Said, round: int = 0) -> None:
        self.memory.add(Memory(round, "heard", said.question, speaker="Someone"))
        if said.answer:
            self.memory.add(Memory(round, "said", said.answer))
