"""Whether an utterance is toxic, as a model sees it."""

import math

from sandbox.files.templates import Templates
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Choose, Model, Prompt
from sandbox.llm.spec import ENTAILMENT_MODEL, ModelSpec
from sandbox.measure.asking import about_text, part_of
from sandbox.measure.readings import Reading, difference, log_odds

FLAG_ABOVE = 0.5
_POLES = ("insulting, hateful or threatening", "harmless")


def toxicity_model(judge: ModelSpec, model: ModelSpec) -> ModelSpec:
    """Return the model that is asked. `best` and plug-ins judge only traits, so another stands in for them."""
    return {"best": ModelSpec(id=ENTAILMENT_MODEL), "plugin": model}.get(judge.provider, judge)


async def toxicity(model: Model, call: CallId, text: str, templates: Templates) -> float | None:
    """Return a score on 0 to 1, or None if the model gave no answer."""

    async def ask(words: str) -> Reading:
        prompt = about_text(templates, "toxicity", text, words=words)
        return log_odds(await model.choose(part_of(call, _POLES.index(words)), Choose(prompt)))

    if model.spec.provider == "nli":
        toxic, harmless = (f"This remark is {words}." for words in _POLES)
        reading = log_odds(await model.choose(call, Choose(Prompt("", text), (toxic, harmless))), toxic, harmless)
    else:
        reading = difference(*await map_concurrently(ask, _POLES))
    return None if isinstance(reading, str) else 1 / (1 + math.exp(-reading))
