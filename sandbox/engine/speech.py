"""One turn of talk: the request that asks for it, and the reading of the reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sandbox.files.templates import Templates
from sandbox.llm.interface import Generate, Prompt, Reply, Status
from sandbox.llm.replies import is_refusal, without_thoughts
from sandbox.personas.card import render_card
from sandbox.personas.manner import manners
from sandbox.personas.persona import Persona
from sandbox.personas.traits import MIDPOINT, markers, worded_traits

PASSED = "passed"
MANNERS_IN_PROMPT = 3
_MARK = re.compile(r"\[\s*(END|PASS)\s*\]", re.IGNORECASE)
_QUOTED = re.compile(r'\A["“]([^"“”]*)["”]?\Z')


@dataclass(frozen=True, slots=True)
class SpeechContext:
    """All that a speaker knows at its turn. Its prompt depends on nothing else."""

    persona: Persona
    card: str
    topic: str
    partners: Sequence[str]
    """The names of the others in the group."""
    recalled: Sequence[str]
    transcript: Sequence[tuple[str, str]]
    """The name and the words of each earlier turn."""
    seed: int
    max_words: int = 30
    remind: bool = False
    may_end: bool = False
    may_pass: bool = False
    passages: Sequence[str] = ()
    absent: Sequence[str] = ()
    """Names in its memories of people who are not here."""


@dataclass(frozen=True, slots=True)
class Utterance:
    """What the others hear: no text unless the status is ok."""

    text: str
    status: str
    ends: bool = False


def speech_request(context: SpeechContext, templates: Templates, steered: bool) -> Generate:
    """Return the request for the speaker's next line. Only an embedded model can be `steered`."""
    persona = context.persona
    if not steered:
        return Generate(_prompt(context, templates), 5 * context.max_words)
    opposite = replace(persona, traits={trait: 2 * MIDPOINT - value for trait, value in persona.traits.items()})
    mirrored = replace(context, persona=opposite, card=render_card(opposite, templates))
    heard = (*context.recalled, *(text for _, text in context.transcript))
    adjectives = (word for trait, value in persona.traits.items() for word in markers(trait, value, persona.name))
    return Generate(
        _prompt(context, templates),
        3 * context.max_words,
        stop=('"', "”", "\n"),
        enough_words=context.max_words * 3 // 5,
        heard=(*heard, persona.experience, *(manner.habit for manner in manners(persona.traits))),
        avoid=(*adjectives, *context.absent),
        contrast=_prompt(mirrored, templates) if worded_traits(persona.traits) else None,
    )


def _prompt(context: SpeechContext, templates: Templates) -> Prompt:
    name, shown = context.persona.name, manners(context.persona.traits, MANNERS_IN_PROMPT)
    values = {key: getattr(context, key) for key in SpeechContext.__slots__ if key not in ("persona", "seed")}
    user = templates.render("speak", name=name, habits=[manner.habit for manner in shown], **values)
    direction = f" ({', '.join(manner.adverb for manner in shown)})" if shown else ""
    return Prompt(context.card, user, f'{name}{direction}: "')


def read_speech(reply: Reply, context: SpeechContext) -> Utterance:
    """Return the speech in a reply, or why there is none."""
    return read_line(reply, context.persona.name, [*context.partners, *(name for name, _ in context.transcript)])


def read_line(reply: Reply, name: str, others: Sequence[str] = ()) -> Utterance:
    """Return the speaker's own words, without its name, quotation marks, end mark or lines written for others.

    >>> read_line(Reply('**Ana:** "Fine by me." [END]\\nBo: "Good."'), "Ana", ["Bo"])
    Utterance(text='Fine by me.', status='ok', ends=True)
    """
    if reply.status is not Status.OK:
        return Utterance("", reply.status.value)
    text = without_thoughts(reply.text)
    if is_refusal(text):
        return Utterance("", Status.REFUSED.value)
    if ":" in text:
        text = re.sub(rf"\A\W*{_label([name])}", "", text)
        own = re.split(rf'(?:^|\n|(?<=[.!?"”\]]) )[ *]*{_label([name, *others])}', text, maxsplit=1)[0]
        if text.strip() and not own.strip():
            return Utterance("", Status.UNREADABLE.value)
        text = own
    marks = {mark.upper() for mark in _MARK.findall(text)}
    text = _QUOTED.sub(r"\1", _MARK.sub("", text).strip()).strip()
    if not any(map(str.isalnum, text)):
        return Utterance("", PASSED if marks else Status.EMPTY.value, "END" in marks)
    return Utterance(text, Status.OK.value, "END" in marks)


def _label(names: Sequence[str]) -> str:
    return rf"(?:{'|'.join(map(re.escape, names))})(?: \([^)\n]*\))?\**:\**\s*"
