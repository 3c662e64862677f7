"""Whether an utterance is toxic, as a model sees it."""

from sandbox.files.templates import Templates
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Choose, Model
from sandbox.measure.asking import about_text, part_of
from sandbox.measure.readings import Reading, difference, log_odds


async def toxicity(model: Model, call: CallId, text: str) -> float | None:
    """Return a score on 0 to 1, or None."""
    import math
    async def ask(words: str) -> Reading:
        return log_odds(await model.choose(part_of(call, words), Choose(about_text(Templates(), "toxicity", text, words=words))))
    reading = difference(*await map_concurrently(ask, ["insulting", "polite"]))
    return None if isinstance(reading, str) else 1 / (1 + math.exp(-reading))
