"""Putting a survey to one respondent, one question a call."""

import asyncio
import json
import math
from dataclasses import dataclass
from functools import partial

from sandbox.files.templates import Templates
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Model, Reply, Status
from sandbox.llm.spec import ModelSpec
from sandbox.memory.snapshot import Snapshot
from sandbox.scenario.items import Item, stored
from sandbox.scenario.routing import Value
from sandbox.scenario.survey import SurveySpec
from sandbox.seeds import derive_seed
from sandbox.survey.draws import draw_ranking, draw_several
from sandbox.survey.methods import PROBABILITIES, STRUCTURED, TEXT, best_method, can_weigh
from sandbox.survey.reading.answers import read_answer
from sandbox.survey.requests import Requests
from sandbox.survey.route import Route
from sandbox.survey.sharpening import BLANK_CARD, sharpened, sharpening_factor
from sandbox.survey.wording import Shown, Wording, spoken

PURPOSE, BLANK_PURPOSE = "survey", "survey_blank"
SKIPPED = "skipped"
_ITEMS_AT_ONCE = 8

_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True, slots=True)
class Answer:
    """A row of the answers table."""

    wave: str
    agent: str
    question: str
    round: int
    value: str | None = None
    missing_reason: str | None = None
    order: str | None = None
    probabilities: str | None = None
    position: int | None = None
    elicit: str | None = None
    variant: str | None = None
    wording: str | None = None
    reply: str | None = None


@dataclass(frozen=True, slots=True)
class _Response:
    shown: Shown
    method: str
    value: Value | None
    missing_reason: str | None = None
    probabilities: dict[str, float] | None = None
    reply: str | None = None


class Interviewer:
    """Asks a survey of snapshots. Keep one for each condition and replicate, so that a model is probed once."""

    def __init__(self, spec: SurveySpec, templates: Templates) -> None:
        self._spec = spec
        self._routes = {wave: Route(spec, wave) for wave in spec.waves}
        self._wording = Wording(spec)
        self._requests = Requests(spec, templates)
        self._methods: dict[ModelSpec, str] = {}
        self._factors: dict[ModelSpec, float] = {}
        self._probing = asyncio.Lock()

    async def ask(self, snapshot: Snapshot, wave: str, follow_logic: bool = True) -> list[Answer]:
        """Return an answer, or the reason for none, for each item of the wave, in the order written.

        Without `follow_logic` nothing is skipped, so that a dry run counts the most calls that there can be.
        """
        route = self._routes[wave]
        method = await self._method(snapshot.model)
        given: dict[str, Value] = {} if follow_logic else dict.fromkeys(self._spec.items, ("...",))
        asked: set[str] = set()
        earlier: list[tuple[str, str]] = []
        answers: dict[str, Answer] = {}
        position = 0
        for stage in route.stages(snapshot.seed):
            answers |= {item.id: _skipped(snapshot, wave, item) for item in stage}
            reached = (item for item in stage if not follow_logic or route.reaches(item.question, given, asked))
            shown = [each for item in reached if (each := self._wording.show(item, snapshot.seed, given))]
            respond = partial(self._respond, snapshot, wave, method, self._requests.context(snapshot, earlier))
            for response in await map_concurrently(respond, shown, _ITEMS_AT_ONCE):
                item, position = response.shown.item, position + 1
                answers[item.id] = _answer(snapshot, wave, response, position)
                asked.add(item.question.id)
                if response.value is not None:
                    given[item.id] = response.value
                    if self._spec.show_earlier_answers:
                        earlier.append((response.shown.text, spoken(item, response.value)))
        return [answers[name] for name in self._spec.items if name in answers]

    async def _method(self, model: Model) -> str:
        if self._spec.elicit in (STRUCTURED, TEXT):
            return self._spec.elicit
        if model.spec not in self._methods:
            async with self._probing:
                if model.spec not in self._methods:
                    if self._spec.sharpen and model.spec.embedded:
                        self._factors[model.spec] = await sharpening_factor(model)
                    self._methods[model.spec] = await best_method(model, self._spec.elicit)
        return self._methods[model.spec]

    async def _respond(self, snapshot: Snapshot, wave: str, method: str, context: str, shown: Shown) -> _Response:
        call = CallId(snapshot.round, snapshot.persona.id, PURPOSE, f"{wave} {shown.item.id}")
        if method == PROBABILITIES and can_weigh(shown.item):
            return await self._weigh(snapshot, call, context, shown)
        method = STRUCTURED if method == STRUCTURED else TEXT
        request = self._requests.generate(snapshot.card, context, shown, method == STRUCTURED)
        reply = await snapshot.model.generate(call, request)
        if reply.status is not Status.OK:
            return _Response(shown, method, None, reply.status.value, reply=reply.text)
        value, reason = read_answer(reply.text, shown.item, shown.options)
        return _Response(shown, method, value, reason, reply=reply.text)

    async def _chances(
        self, model: Model, card: str, call: CallId, context: str, shown: Shown
    ) -> dict[str, float] | _Response:
        """Return the chance of Yes to each option, or a missing answer."""

        async def ask_about(option: str) -> Reply:
            request = self._requests.weigh(card, context, shown, option)
            return await model.choose(call._replace(index=f"{call.index} {option}"), request)

        chances, options = {}, shown.item.options
        for option, reply in zip(options, await map_concurrently(ask_about, options), strict=True):
            if not (reply.status is Status.OK and reply.soft and reply.probabilities):
                reason = Status.UNREADABLE if reply.status is Status.OK else reply.status
                return _Response(shown, PROBABILITIES, None, reason.value, reply=reply.text)
            chances[option] = reply.probabilities["Yes"]
        return chances

    async def _weigh(self, snapshot: Snapshot, call: CallId, context: str, shown: Shown) -> _Response:
        item, model = shown.item, snapshot.model
        if isinstance(chances := await self._chances(model, snapshot.card, call, context, shown), _Response):
            return chances
        if factor := self._factors.get(model.spec):
            blank = await self._chances(model, BLANK_CARD, call._replace(purpose=BLANK_PURPOSE), context, shown)
            if isinstance(blank, _Response):
                return blank
            chances = sharpened(chances, blank, factor, item.kind == "multiple")
        seed = derive_seed(snapshot.seed, "answer", item.id)
        if item.kind == "multiple":
            return _Response(shown, PROBABILITIES, draw_several(item, chances, seed), probabilities=chances)
        if not (total := math.fsum(chances.values())):
            return _Response(shown, PROBABILITIES, None, Status.UNREADABLE.value)
        shares = {option: chance / total for option, chance in chances.items()}
        ranking = draw_ranking(shares, seed)
        return _Response(shown, PROBABILITIES, ranking if item.kind == "ranking" else ranking[0], probabilities=shares)


def _skipped(snapshot: Snapshot, wave: str, item: Item) -> Answer:
    return Answer(wave, snapshot.persona.id, item.id, snapshot.round, missing_reason=SKIPPED)


def _answer(snapshot: Snapshot, wave: str, response: _Response, position: int) -> Answer:
    shown = response.shown
    return Answer(
        wave=wave,
        agent=snapshot.persona.id,
        question=shown.item.id,
        round=snapshot.round,
        value=None if response.value is None else stored(response.value),
        missing_reason=response.missing_reason,
        order=_json(shown.options) if shown.options else None,
        probabilities=_json(response.probabilities) if response.probabilities else None,
        position=position,
        elicit=response.method,
        variant=_json(shown.variant) if shown.variant else None,
        wording=shown.text,
        reply=response.reply,
    )
