"""The judge for embedded chat models: which adjectives would go on "The speaker sounds"? One pass reads them all."""

import json
import math
from statistics import fmean

from sandbox.files.templates import Templates
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Choose, Model, Prompt
from sandbox.measure.anchoring import Scale, anchored_score, fit_scale, once_per_model
from sandbox.measure.asking import part_of
from sandbox.measure.poles import poles
from sandbox.measure.readings import Reading, failure
from sandbox.measure.score import TraitScore
from sandbox.personas.traits import TRAITS

HIGH_THEN_LOW = {
    "openness": ("curious creative thoughtful philosophical", "traditional stubborn dull practical"),
    "conscientiousness": ("organized responsible professional careful", "lazy careless casual confused"),
    "extraversion": ("excited enthusiastic confident cheerful", "quiet shy reserved bored"),
    "agreeableness": ("kind friendly polite caring", "rude angry sarcastic critical"),
    "neuroticism": ("anxious worried nervous upset", "calm relaxed content patient"),
}
ADJECTIVES = tuple(word for ends in HIGH_THEN_LOW.values() for words in ends for word in words.split())


async def log_shares(model: Model, call: CallId, request: Choose) -> dict[str, float] | str:
    """Return each option's log-probability, centred, or why there is none."""
    reply = await model.choose(call, request)
    if not reply.probabilities:
        return failure(reply)
    logs = {option: math.log(max(share, 1e-300)) for option, share in reply.probabilities.items()}
    return {option: log - fmean(logs.values()) for option, log in logs.items()}


def description_request(text: str, templates: Templates) -> Choose:
    user = templates.render("judge_word", quoted=json.dumps(text, ensure_ascii=False))
    return Choose(Prompt("", user, "The speaker sounds"), ADJECTIVES)


class DescribingJudge:
    """A trait is the mean log-probability of its high adjectives minus that of its low ones, placed by the anchors."""

    def __init__(self, model: Model, templates: Templates) -> None:
        self._model, self._templates = model, templates

    async def score(self, call: CallId, text: str) -> list[TraitScore]:
        scales = await once_per_model(self._model, "behavior", self._calibrate)
        readings = await self._read(call, text)
        return [anchored_score(trait, readings[trait], scales[trait]) for trait in TRAITS]

    async def _read(self, call: CallId, text: str) -> dict[str, Reading]:
        logs = await log_shares(self._model, call, description_request(text, self._templates))
        if isinstance(logs, str):
            return dict.fromkeys(TRAITS, logs)
        means = {
            trait: [fmean(logs[word] for word in words.split()) for words in ends]
            for trait, ends in HIGH_THEN_LOW.items()
        }
        return {trait: high - low for trait, (high, low) in means.items()}

    async def _calibrate(self) -> dict[str, Scale | str]:
        async def read_pole(trait: str, end: int) -> list[Reading]:
            call = part_of(CallId(0, "", "behavior_anchor", self._model.spec.id), trait, end)
            texts = enumerate(poles(trait)[end].texts)
            found = await map_concurrently(lambda anchor: self._read(part_of(call, anchor[0]), anchor[1]), texts)
            return [readings[trait] for readings in found]

        return {trait: fit_scale(await read_pole(trait, 0), await read_pole(trait, 1)) for trait in TRAITS}
