"""Taking one answer from a model: drawn from its probabilities, drawn from the chances that it states, or read."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Generate, Reply, Status
from sandbox.memory.snapshot import Snapshot
from sandbox.scenario.items import Item
from sandbox.scenario.routing import Value
from sandbox.survey.draws import draw_answer
from sandbox.survey.methods import PROBABILITIES, STATED, STRUCTURED, TEXT, Method
from sandbox.survey.reading.answers import Reader
from sandbox.survey.requests import Requests
from sandbox.survey.sharpening import sharpened
from sandbox.survey.tempering import tempered
from sandbox.survey.wording import Shown

PURPOSE, BLANK_PURPOSE = "survey", "survey_blank"
MAX_WEIGHED_POINTS = 11


@dataclass(frozen=True, slots=True)
class Response:
    elicit: str
    """The method that was really used."""
    value: Value | None
    missing_reason: str | None = None
    probabilities: dict[str, float] | None = None
    reply: str | None = None


def can_weigh(item: Item) -> bool:
    """Return whether an item has options to put probabilities on. Long scales count as numbers."""
    return item.has_shares and not (item.is_numeric and len(item.options) > MAX_WEIGHED_POINTS)


@dataclass(frozen=True, slots=True)
class Eliciting:
    """One item for one respondent. `seed` gives the luck of its draw."""

    requests: Requests
    reader: Reader
    snapshot: Snapshot
    shown: Shown
    call: CallId
    seed: int

    async def respond(self, method: Method) -> Response:
        item = self.shown.item
        if method.separately and can_weigh(item):
            return await self._weigh_each(method)
        if can_weigh(item) and len(item.options) <= len(self.requests.words.marks):
            if method.elicit == STATED:
                return await self._generate(self.requests.stated(self.snapshot, self.shown), self._read_stated)
            if method.elicit == PROBABILITIES and not item.is_independent:
                return await self._weigh_letters(method)
        return await self._write(bool(item.listed) if method.elicit == PROBABILITIES else method.elicit != TEXT)

    async def _write(self, structured: bool) -> Response:
        def read(reply: Reply) -> Response:
            held_to_schema = structured and "response_format" not in reply.sent.get("dropped", ())
            return self._read(reply, STRUCTURED if held_to_schema else TEXT)

        return await self._generate(self.requests.generate(self.snapshot, self.shown, structured), read)

    async def _generate(self, request: Generate, read: Callable[[Reply], Response]) -> Response:
        return read(await self.snapshot.model.generate(self.call, request))

    def _read(self, reply: Reply, elicit: str) -> Response:
        if reply.status is not Status.OK:
            return Response(elicit, None, reply.status.value, reply=reply.text)
        return Response(elicit, *self.reader.answer(reply.text, self.shown.item, self.shown.options), reply=reply.text)

    async def _weigh_letters(self, method: Method) -> Response:
        reply = await self.snapshot.model.choose(self.call, self.requests.letters(self.snapshot, self.shown))
        marked, shares = self.requests.marked(self.shown), reply.probabilities
        if reply.status is Status.OK and shares and reply.soft:
            return self._draw(PROBABILITIES, {one: shares[mark] for mark, one in marked.items()}, method.temper)
        if reply.status not in (Status.OK, Status.UNREADABLE):
            return Response(PROBABILITIES, None, reply.status.value, reply=reply.text)
        return self._read_marked(reply, marked)

    def _read_marked(self, reply: Reply, marked: Mapping[str, str]) -> Response:
        """Read a reply that gives one answer where probabilities were wanted: by its letter, or else by its words."""
        item = self.shown.item
        if item.is_single and (option := self.reader.marked(reply.text, marked)):
            return Response(TEXT, option, reply=reply.text)
        value, reason = self.reader.answer(reply.text, item, self.shown.options, lettered=False)
        return Response(TEXT, value, reason, reply=reply.text)

    def _read_stated(self, reply: Reply) -> Response:
        item, marked = self.shown.item, self.requests.marked(self.shown)
        if reply.status is not Status.OK:
            return self._read(reply, STATED)
        percents = self.reader.amounts(reply.text, {option: option for option in item.options} | marked)
        if percents is None and "{" not in reply.text:
            return self._read_marked(reply, marked)
        if percents is None or max(percents.values()) > 100:
            return Response(STATED, None, Status.UNREADABLE.value, reply=reply.text)
        chances = {option: percents.get(option, 0) / 100 for option in item.options}
        return replace(self._draw(STATED, chances), reply=reply.text)

    async def _weigh_each(self, method: Method) -> Response:
        if isinstance(chances := await self._chances_of_yes(self.snapshot, self.call), Response):
            return chances
        if method.sharpening:
            nobody = replace(self.snapshot, card=self.requests.words.blank_card)
            blank = await self._chances_of_yes(nobody, self.call._replace(purpose=BLANK_PURPOSE))
            if isinstance(blank, Response):
                return blank
            chances = sharpened(chances, blank, method.sharpening, self.shown.item.is_independent)
        return self._draw(PROBABILITIES, chances, method.temper)

    async def _chances_of_yes(self, snapshot: Snapshot, call: CallId) -> dict[str, float] | Response:
        """Return the chance of Yes to each option, or a missing answer."""

        async def ask_about(option: str) -> Reply:
            request = self.requests.weigh(snapshot, self.shown, option)
            return await snapshot.model.choose(call._replace(index=f"{call.index} {option}"), request)

        chances, options = {}, self.shown.item.options
        for option, reply in zip(options, await map_concurrently(ask_about, options), strict=True):
            if not (reply.status is Status.OK and reply.soft and reply.probabilities):
                reason = Status.UNREADABLE if reply.status is Status.OK else reply.status
                return Response(PROBABILITIES, None, reason.value, reply=reply.text)
            chances[option] = reply.probabilities[self.requests.common.yes]
        return chances

    def _draw(self, elicit: str, weights: Mapping[str, float], temper: float = 1.0) -> Response:
        item = self.shown.item
        chances = tempered({option: weights[option] for option in item.options}, temper, item.is_independent)
        if not item.is_independent:
            if not (total := math.fsum(chances.values())):
                return Response(elicit, None, Status.UNREADABLE.value)
            chances = {option: chance / total for option, chance in chances.items()}
        return Response(elicit, draw_answer(item, chances, self.seed), probabilities=chances)
