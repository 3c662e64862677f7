"""One turn of talk: the request that asks for it, and the reading of the reply."""

from collections.abc import Sequence
from dataclasses import dataclass

from sandbox.files.templates import Templates
from sandbox.llm.interface import Generate, Prompt, Reply, Status
from sandbox.personas.persona import Persona

PASSED = "passed"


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


@dataclass(frozen=True, slots=True)
class Utterance:
    """What the others hear: no text unless the status is ok."""

    text: str
    status: str
    ends: bool = False


def speech_request(context: SpeechContext, templates: Templates) -> Generate:
    """Return the request for the speaker's next line."""
    names = (
        "card",
        "topic",
        "partners",
        "recalled",
        "transcript",
        "max_words",
        "remind",
        "may_end",
        "may_pass",
        "passages",
    )
    user = templates.render("speak", name=context.persona.name, **{name: getattr(context, name) for name in names})
    return Generate(Prompt(context.card, user, f'{context.persona.name}: "'), 4 * context.max_words, stop=('"', "\n"))


def read_speech(reply: Reply, context: SpeechContext) -> Utterance:
    """Return the speech in a reply, or why there is none."""
    if reply.status != Status.OK:
        return Utterance("", reply.status.value)
    return Utterance(reply.text.strip(), Status.OK.value)
