"""Whether an utterance is toxic, as a model sees it."""

import math

from sandbox.files.templates import Templates
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Choose, Model, Prompt
from sandbox.llm.spec import ENTAILMENT_MODEL, ModelSpec
from sandbox.measure.asking import MeasureWords, about_text, ask_yes_no, part_of
from sandbox.measure.readings import Reading, difference, log_odds

FLAG_ABOVE = 0.5


def toxicity_model(judge: ModelSpec, model: ModelSpec) -> ModelSpec:
    """Return the model that is asked. `best` and plug-ins judge only traits, so another stands in for them."""
    return ModelSpec(id=ENTAILMENT_MODEL) if judge.can.ensemble else model if judge.can.function else judge


async def toxicity(model: Model, call: CallId, text: str, templates: Templates) -> float | None:
    """Return a score on 0 to 1, or None if the model gave no answer."""
    poles = templates.words(MeasureWords).toxic, templates.words(MeasureWords).harmless

    async def ask(end: int) -> Reading:
        prompt = about_text(templates, "toxicity", text, words=poles[end])
        return await ask_yes_no(model, part_of(call, end), prompt, templates)

    if model.spec.can.entail:
        toxic, harmless = (templates.render("toxicity_hypothesis", words=words) for words in poles)
        reading = log_odds(await model.choose(call, Choose(Prompt("", text), (toxic, harmless))), toxic, harmless)
    else:
        reading = difference(*await map_concurrently(ask, range(2)))
    return None if isinstance(reading, str) else 1 / (1 + math.exp(-reading))
