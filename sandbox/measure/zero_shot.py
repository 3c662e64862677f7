"""Judges that need no training: they ask a model about each trait, and calibrate it on the anchor texts."""

from collections.abc import Awaitable, Callable

from sandbox.files.templates import Templates
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Choose, Model, Prompt
from sandbox.measure.anchoring import Scale, anchored_score, fit_scale, once_per_model, rated_score, rates_well
from sandbox.measure.asking import about_text, part_of
from sandbox.measure.poles import poles
from sandbox.measure.readings import RATINGS, Reading, difference, expected_rating, log_odds, mean_of_most
from sandbox.measure.score import TraitScore
from sandbox.personas.traits import TRAITS

Read = Callable[[CallId, str, str], Awaitable[Reading]]
"""Reads one trait from one text: (call, trait, text)."""
AnchorReadings = dict[str, tuple[list[Reading], list[Reading]]]


class ChatJudge:
    """A chat model on a server. It rates on 1 to 7 if it rates the anchors well, as large models do.

    Otherwise it is asked Yes or No of both poles, whose contrast cancels the leaning to Yes that small models have.
    """

    def __init__(self, model: Model, templates: Templates) -> None:
        self._model, self._templates = model, templates

    async def score(self, call: CallId, text: str) -> list[TraitScore]:
        scales = await once_per_model(self._model, "behavior", self._calibrate)
        if scales is None:
            ratings = await map_concurrently(lambda trait: self._rate(call, trait, text), TRAITS)
            return list(map(rated_score, TRAITS, ratings))
        return await _anchored_scores(self._contrast, scales, call, text)

    async def _calibrate(self) -> dict[str, Scale | str] | None:
        ratings = await _read_anchors(self._rate, self._model, texts_per_pole=1)
        if all(rates_well(mean_of_most(low), mean_of_most(high)) for low, high in ratings.values()):
            return None
        return await _fit_scales(self._contrast, self._model)

    async def _rate(self, call: CallId, trait: str, text: str) -> Reading:
        low, high = poles(trait)
        prompt = about_text(self._templates, "judge_rating", text, trait=trait, low=low.words, high=high.words)
        return expected_rating(await self._model.choose(part_of(call, trait, "rating"), Choose(prompt, RATINGS)))

    async def _contrast(self, call: CallId, trait: str, text: str) -> Reading:
        async def ask(end: tuple[str, str]) -> Reading:
            prompt = about_text(self._templates, "judge_yes_no", text, words=end[1])
            return log_odds(await self._model.choose(part_of(call, trait, end[0]), Choose(prompt)))

        low, high = poles(trait)
        return difference(*await map_concurrently(ask, [("high", high.words), ("low", low.words)]))


class EntailmentJudge:
    """An entailment model: how much more the text implies the high pole than the low one (Yin et al., 2019)."""

    def __init__(self, model: Model, templates: Templates) -> None:
        self._model, self._templates = model, templates

    async def score(self, call: CallId, text: str) -> list[TraitScore]:
        scales = await once_per_model(self._model, "behavior", lambda: _fit_scales(self._contrast, self._model))
        return await _anchored_scores(self._contrast, scales, call, text)

    async def _contrast(self, call: CallId, trait: str, text: str) -> Reading:
        low, high = (self._templates.render("judge_hypothesis", words=pole.words) for pole in poles(trait))
        return log_odds(
            await self._model.choose(part_of(call, trait), Choose(Prompt("", text), (high, low))), high, low
        )


async def _anchored_scores(read: Read, scales: dict[str, Scale | str], call: CallId, text: str) -> list[TraitScore]:
    readings = await map_concurrently(lambda trait: read(call, trait, text), TRAITS)
    return [anchored_score(trait, reading, scales[trait]) for trait, reading in zip(TRAITS, readings, strict=True)]


async def _fit_scales(read: Read, model: Model) -> dict[str, Scale | str]:
    return {trait: fit_scale(low, high) for trait, (low, high) in (await _read_anchors(read, model)).items()}


async def _read_anchors(read: Read, model: Model, texts_per_pole: int | None = None) -> AnchorReadings:
    anchors = [
        (trait, end, number, text)
        for trait in TRAITS
        for end, pole in enumerate(poles(trait))
        for number, text in enumerate(pole.texts[:texts_per_pole])
    ]
    call = CallId(0, "", "behavior_anchor", model.spec.id)
    readings = await map_concurrently(lambda a: read(part_of(call, a[1], a[2]), a[0], a[3]), anchors)
    by_trait: AnchorReadings = {trait: ([], []) for trait in TRAITS}
    for (trait, end, _, _), reading in zip(anchors, readings, strict=True):
        by_trait[trait][end].append(reading)
    return by_trait
