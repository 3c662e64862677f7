"""Checks of a character's words that need no judge. The word lists are English."""

import re

from sandbox.memory.stream import terms

LEAST_SUPPORT = 0.7
_DECLINES = re.compile(
    r"\b(?:never (?:even )?(?:heard|come across|encountered)|not (?:heard|familiar)|haven't heard|unfamiliar"
    r"|(?:do not|don't|cannot|can't) (?:know|understand|say what)|no (?:idea|knowledge|notion)|knows? nothing"
    r"|means? nothing to me|(?:unknown|strange) to me|not sure what|what do you mean)\b"
)


def declines(text: str) -> bool:
    """Say whether the speaker says that it does not know.

    >>> declines("I don’t know that word."), declines("I know it well.")
    (True, False)
    """
    return bool(_DECLINES.search(text.casefold().replace("’", "'")))


def mentions(text: str, answer: str) -> bool:
    """Say whether the text holds the answer, or one of its forms parted by `|`, as whole words.

    >>> mentions("I keep two goats.", "goat|sheep"), mentions("It was 1812.", "12")
    (True, False)
    """
    forms = [re.escape(" ".join(form.split())) for form in answer.split("|") if form.strip()]
    return any(re.search(rf"(?<!\w){form}(?:e?s)?(?!\w)", " ".join(text.split()), re.IGNORECASE) for form in forms)


def adds_particulars(text: str, source: str) -> bool:
    """Say whether the text has a number, or a name inside a sentence, that the source lacks.

    >>> adds_particulars("I met Ann in 1801.", "She met Ann in 1802.")
    True
    """
    particulars = re.findall(r"\d+|(?<=[\w,] )[A-Z]\w+", text)
    return not set(map(str.casefold, particulars)) <= set(re.findall(r"\d+|\w+", source.casefold()))


def supported(text: str, source: str) -> bool:
    """Say whether most of the text's words that carry meaning, and all its names and numbers, are in the source."""
    words = terms(text)
    return len(words & terms(source)) >= LEAST_SUPPORT * len(words) > 0 and not adds_particulars(text, source)
