"""Signs that an utterance shows the prompt or the model rather than the person. The word lists are English."""

import re
from collections.abc import Iterable

from sandbox.personas.persona import Persona
from sandbox.personas.traits import markers

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_IDIOMS = re.compile(r"\b(?:(?:a|any|what|which|that|this|some|the same) kind|kind of)\b")
_COPIED_RUN = 6
_ASSISTANT = re.compile(
    r"\b(?:as an? (?:ai|assistant|artificial intelligence)|language model|(?:ai|virtual|helpful) assistant"
    r"|i(?: am|'m) (?:just |only )?an? (?:ai|chatbot|assistant(?=[.,!]))"
    r"|how (?:can|may) i (?:help|assist)|(?:happy|here|glad) to (?:assist|help you with)|i(?: am|'m) here to help"
    r"|i (?:do not|don't) have (?:personal|feelings or)|is there anything else (?:i can|you)|feel free to ask"
    r"|i hope (?:this|that) helps|let me know if you (?:have any|need any)|here are (?:some|a few) (?:tips|suggestions)"
    r"|i(?: am|'m) sorry for (?:any|the) confusion|my training data)\b"
)


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'")


def _runs(text: str, length: int) -> list[tuple[str, ...]]:
    words = _WORD.findall(_plain(text))
    return list(zip(*(words[offset:] for offset in range(length)), strict=False))


def recites_card(text: str, persona: Persona) -> bool:
    """Say whether the text uses an adjective on its speaker's card, or six words in a row of the experience.

    It errs toward yes: "be careful" counts when the card says careful.
    """
    adjectives = {word for trait, value in persona.traits.items() for word in markers(trait, value, persona.name)}
    if not adjectives.isdisjoint(_WORD.findall(_IDIOMS.sub("", _plain(text)))):
        return True
    return not set(_runs(persona.experience, _COPIED_RUN)).isdisjoint(_runs(text, _COPIED_RUN))


def assistant_voice(text: str) -> bool:
    """Say whether the text has a stock phrase of a chat assistant.

    >>> assistant_voice("As an AI, I have no office."), assistant_voice("As an aide, I have no office.")
    (True, False)
    """
    return bool(_ASSISTANT.search(_plain(text)))


def repetition(text: str, earlier: Iterable[str]) -> float | None:
    """Return the share of the text's word triples that occur in an earlier text, or None if it has no triple.

    >>> repetition("I like the new plan", ["They like the new office."])
    0.3333333333333333
    """
    triples = _runs(text, 3)
    if not triples:
        return None
    known = {triple for line in earlier for triple in _runs(line, 3)}
    return sum(triple in known for triple in triples) / len(triples)
