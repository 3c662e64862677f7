"""Models behind the log: each call is made once, stored as it arrives, and read back ever after."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from sandbox.errors import InputError, Stopped
from sandbox.llm.budget import Budget, cost_of
from sandbox.llm.interface import CallId, Choose, Generate, Reply
from sandbox.llm.providers import Provider, Providers
from sandbox.llm.spec import ModelSpec
from sandbox.seeds import derive_seed
from sandbox.store.cell import CallValues, CellStore, call_values

TALK_PURPOSES = ("speak", "volunteer", "reflect", "regenerate")


def is_batched(spec: ModelSpec, purpose: str) -> bool:
    """Talk never waits for a batch, because each turn needs the one before."""
    return spec.batch and purpose not in TALK_PURPOSES


class NotInLog(Stopped):
    """A replay needs a call that was never made."""


class CallLog:
    """The models of one cell. `identity` is what its seeds derive from. Without `providers` it only replays.

    With `by_content`, a call's identity includes its request, so that one log serves any input.
    """

    def __init__(
        self,
        store: CellStore,
        identity: tuple[str | int, ...],
        providers: Providers | None,
        budget: Budget | None = None,
        *,
        by_content: bool = False,
        on_call: Callable[[CallValues], None] | None = None,
    ) -> None:
        self._store, self._identity, self._providers, self._budget = store, identity, providers, budget
        self._by_content, self._on_call = by_content, on_call
        self._models: dict[ModelSpec, _LoggedModel] = {}
        self._in_flight: set[asyncio.Task[object] | None] = set()
        self._error: Exception | None = None

    def get(self, spec: ModelSpec) -> "_LoggedModel":
        if (model := self._models.get(spec)) is None:
            model = self._models[spec] = _LoggedModel(spec, self)
        return model

    async def interrupt(self) -> None:
        """Abandon the calls in flight, and refuse further ones."""
        self._error = Stopped("interrupted; all that had arrived is stored", "Run the same command to resume")
        for task in filter(None, self._in_flight):
            task.cancel()

    async def complete(self, spec: ModelSpec, call: CallId, request: Generate | Choose) -> Reply:
        if self._error:
            raise self._error
        if self._by_content:
            call = call._replace(
                index=f"{call.index}#{derive_seed(repr(request), _identity_of(spec), *self._identity):x}"
            )
        prompt = _storable(request.prompt.text())
        if found := self._store.find_call(call, spec.label):
            if found[0] != prompt:
                problem = f"the stored prompt of {_named(call)} differs from the one that this release builds"
                raise InputError(problem, "Use the release named in run.json, or start afresh with another --out")
            return found[1]
        if self._providers is None:
            raise NotInLog(f"the log lacks {_named(call)}", "Finish the run first")
        batched = is_batched(spec, call.purpose)
        self._in_flight.add(task := asyncio.current_task())
        try:
            provider = self._providers.get(spec, batched)
            return await provider.take_turn(lambda: self._send(provider, spec, call, request, prompt, batched))
        finally:
            self._in_flight.discard(task)

    async def _send(
        self, provider: Provider, spec: ModelSpec, call: CallId, request: Generate | Choose, prompt: str, batched: bool
    ) -> Reply:
        """After one call fails, those that queue behind it are not sent."""
        if self._error:
            raise self._error
        budget = None if spec.can.free and not spec.price else self._budget
        seed = derive_seed(*self._identity, *call)
        reply = cost = reservation = None
        try:
            reservation = await budget.reserve(request, spec, batched) if budget else None
            reply = await provider.complete(request, spec, seed)
            if not reply.text.isascii():
                reply = replace(reply, text=_storable(reply.text))
            cost = cost_of(spec, reply.input_tokens, reply.output_tokens, batched)
            reply = self._keep(call, spec, call_values(call, spec.label, prompt, reply, cost, seed), reply)
            if budget and cost is None:
                raise Stopped(f"{spec.id} reports no token counts, so the cost cap cannot be kept", "Drop --max-cost")
        except Exception as error:
            self._error = self._error or error
            raise
        finally:
            if budget and reservation:
                budget.settle(reservation, reply, cost)
        return reply

    def _keep(self, call: CallId, spec: ModelSpec, values: CallValues, reply: Reply) -> Reply:
        """Store a call. If the same one was made twice at once, the first to arrive stands."""
        if not self._store.add_calls([values]) and (first := self._store.find_call(call, spec.label)):
            return first[1]
        if self._on_call:
            self._on_call(values)
        return reply


@dataclass(frozen=True, eq=False)
class _LoggedModel:
    spec: ModelSpec
    log: CallLog

    async def generate(self, call: CallId, request: Generate) -> Reply:
        return await self.log.complete(self.spec, call, request)

    async def choose(self, call: CallId, request: Choose) -> Reply:
        return await self.log.complete(self.spec, call, request)


def _storable(text: str) -> str:
    """Replace lone surrogates, which JSON allows and UTF-8 does not."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _named(call: CallId) -> str:
    return f"the call {call.purpose} {call.index} of agent {call.agent!r} in round {call.round}"


def _identity_of(spec: ModelSpec) -> str:
    """Return what changes a model's replies, so that an adapter trained anew in the same folder is asked anew."""
    trained = [path.stat().st_mtime_ns for path in spec.adapter.glob("*.safetensors")] if spec.adapter else []
    return repr(spec.temperature) + "".join(map(str, trained))
