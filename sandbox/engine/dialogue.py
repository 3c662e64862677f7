"""One group's conversation in one round."""

import inspect
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from sandbox.engine.leaks import assistant_voice, recites_card, repetition
from sandbox.engine.participant import Participant
from sandbox.engine.remedies import most_in_character
from sandbox.engine.speech import PASSED, SpeechContext, Utterance, read_speech, speech_request
from sandbox.engine.turn_taking import Floor
from sandbox.errors import InputError
from sandbox.llm.interface import CallId, Choose, Prompt
from sandbox.measure.judges import Judge
from sandbox.memory.knowledge import retrieve
from sandbox.memory.stream import Memory
from sandbox.plugins import TURN_POLICIES
from sandbox.scenario.conversation import Conversation
from sandbox.scenario.settings import Settings
from sandbox.seeds import derive_seed

TURNS_IN_PROMPT = 30


@dataclass
class Dialogue:
    """`turns` are rows of the turns table. The members remember them once the conversation is over."""

    settings: Settings
    rules: Conversation
    round: int
    number: int
    members: Sequence[Participant]
    topic: str
    seed: int
    picker: Judge | None = None
    """The judge of the remedy `regenerate`."""
    turns: list[dict[str, Any]] = field(default_factory=list)
    _heard: list[Memory] = field(default_factory=list)

    async def hold(self) -> None:
        if chair := self.rules.moderator:
            question = chair.guide[(self.round - 1) % len(chair.guide)]
            self._add(chair.name, chair.name, question, role="moderator")
        floor = Floor(self.members, Random(self.seed), self._eagerness)
        passes = 0
        for _ in range(self.rules.turns_each * len(self.members)):
            speaker = await self._next_speaker(floor)
            floor.speakers.append(speaker)
            may_end = self.rules.ending and len(set(floor.speakers)) == len(self.members)
            utterance = await self._take_turn(speaker, may_end)
            floor.addressed = self._addressee(speaker, utterance.text)
            self.turns[-1]["addressee"] = floor.addressed and floor.addressed.id
            passes = passes + 1 if utterance.status == PASSED else 0
            if (may_end and utterance.ends) or passes >= len(self.members):
                break
        self._remember()

    async def _next_speaker(self, floor: Floor) -> Participant:
        speaker = TURN_POLICIES.get(self.rules.turn_taking)(floor)
        speaker = await speaker if inspect.isawaitable(speaker) else speaker
        if speaker not in self.members:
            raise InputError(
                f"the turn policy {self.rules.turn_taking!r} chose no member", "Return one of floor.members"
            )
        return speaker

    async def _take_turn(self, speaker: Participant, may_end: bool) -> Utterance:
        speaker.turns_taken += 1
        if speaker.script:
            line = speaker.script[(speaker.turns_taken - 1) % len(speaker.script)]
            self._add(speaker.id, speaker.name, line, role="confederate")
            return Utterance(line, "ok")
        cue = " ".join([self.topic, *(memory.text for memory in self._heard[-1:])])
        numbers = speaker.memory.recall(cue, self.settings.memory.tokens)
        context = self._context(speaker, numbers, await retrieve(speaker.persona.documents, cue), may_end)
        utterance, call = await self._speak(speaker, context)
        earlier = [*(speaker.memory.all[number].text for number in numbers), *(text for _, text in context.transcript)]
        self._add(
            speaker.id,
            speaker.name,
            utterance.text,
            status=utterance.status,
            recites_card=recites_card(utterance.text, speaker.persona),
            assistant_voice=assistant_voice(utterance.text),
            broke_character=assistant_voice(utterance.text) or utterance.status == "refused",
            repetition=repetition(utterance.text, earlier),
            passages=json.dumps(context.passages, ensure_ascii=False) if context.passages else None,
            call=call.index,
            recalled=str(numbers),
        )
        return utterance

    def _context(self, speaker: Participant, numbers: list[int], passages: list[str], may_end: bool) -> SpeechContext:
        every = self.settings.remedies.remind_every
        remembered = {speaker.memory.all[number].speaker for number in numbers}
        return SpeechContext(
            persona=speaker.persona,
            card=speaker.card,
            topic=self.topic,
            partners=[member.name for member in self.members if member is not speaker],
            recalled=speaker.memory.lines(numbers),
            transcript=self._transcript(),
            seed=derive_seed(speaker.seed, self.round, len(self.turns)),
            max_words=self.rules.max_words,
            remind=bool(every and speaker.turns_taken % every == 0),
            may_end=may_end,
            may_pass=self.rules.passing,
            passages=passages,
            absent=sorted(remembered - {"", *(member.name for member in self.members)}),
        )

    async def _speak(self, speaker: Participant, context: SpeechContext) -> tuple[Utterance, CallId]:
        request = speech_request(context, self.settings.templates, speaker.voice.spec.embedded)

        async def attempt(call: CallId) -> Utterance:
            return read_speech(await speaker.voice.generate(call, request), context)

        call = CallId(self.round, speaker.id, "speak", str(len(self.turns) + 1))
        if self.picker and (rule := self.settings.remedies.regenerate):
            return await most_in_character(attempt, call, speaker, rule, self.picker)
        return await attempt(call), call

    async def _eagerness(self, member: Participant) -> float:
        """A confederate, and a member whose answer cannot be read, have an even chance."""
        if member.script:
            return 0.5
        user = self.settings.templates.render("volunteer", topic=self.topic, transcript=self._transcript())
        call = CallId(self.round, member.id, "volunteer", str(len(self.turns) + 1))
        reply = await member.voice.choose(call, Choose(Prompt(member.card, user)))
        return reply.probabilities["Yes"] if reply.probabilities else 0.5

    def _transcript(self) -> list[tuple[str, str]]:
        return [(memory.speaker, memory.text) for memory in self._heard[-TURNS_IN_PROMPT:]]

    def _addressee(self, speaker: Participant, text: str) -> Participant | None:
        """Return the member who is named last, in full or by a first name that nobody else here has."""
        firsts = [member.name.partition(" ")[0] for member in self.members]
        named = []
        for member, first in zip(self.members, firsts, strict=True):
            name = first if firsts.count(first) == 1 else member.name
            if member is not speaker and name in text:
                named += [(found.start(), member) for found in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", text)]
        return max(named, key=lambda pair: pair[0])[1] if named else None

    def _add(self, speaker: str, name: str, text: str, **columns: Any) -> None:
        place = {"round": self.round, "conversation": self.number, "turn": len(self.turns) + 1}
        self.turns.append({**place, "speaker": speaker, "text": text, "role": "agent", **columns})
        if text:
            self._heard.append(Memory(self.round, "heard", text, speaker, name))

    def _remember(self) -> None:
        for memory in self._heard:
            for member in self.members:
                is_own = member.id == memory.source
                member.memory.add(Memory(self.round, "said", memory.text, member.id) if is_own else memory)
