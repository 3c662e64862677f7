"""Models behind the log: each call is made once, stored as it arrives, and read back ever after."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from sandbox.errors import InputError, Stopped
from sandbox.llm.budget import Budget, OverBudget
from sandbox.llm.failures import Denied
from sandbox.llm.interface import CallId, Choose, Generate, Reply
from sandbox.llm.providers import Provider, Providers
from sandbox.llm.spec import ModelSpec
from sandbox.llm.watch import NothingUsable, awaits_second_ask, cause_of
from sandbox.seeds import derive_seed
from sandbox.store.cell import THE_CALL, CallValues, CellStore
from sandbox.store.paid_call import PaidCall, storable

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
        self._redo_from, self._last_round = store.state("redo_from"), store.last_round
        self._unusable: list[tuple[CallId, str]] = []

    def get(self, spec: ModelSpec) -> "_LoggedModel":
        if (model := self._models.get(spec)) is None:
            model = self._models[spec] = _LoggedModel(spec, self)
        return model

    async def interrupt(self) -> None:
        """Abandon the calls in flight, and refuse further ones."""
        self._error = Stopped("interrupted; all that had arrived is stored", "Run the same command to resume")
        for task in filter(None, self._in_flight):
            task.cancel()

    def has_any(self, purpose: str) -> bool:
        return self._store.has_calls("purpose = ?", purpose)

    def calls_behind(self, stop: NothingUsable) -> list[tuple[str | int, ...]]:
        """Return this log's share of the calls that led to an early stop, each followed by its model."""
        return [(*call, model) for call, model in self._unusable if stop.purpose in (None, call.purpose)]

    async def complete(self, spec: ModelSpec, call: CallId, request: Generate | Choose) -> Reply:
        if self._error:
            raise self._error
        if self._by_content:
            call = call._replace(
                index=f"{call.index}#{derive_seed(repr(request), _identity_of(spec), *self._identity):x}"
            )
        sent = request
        if request.prompt.prefill and not spec.can.prefill:
            sent = replace(request, prompt=replace(request.prompt, prefill=""))
        if found := self._find(spec, call, sent, request):
            return found
        if self._providers is None:
            return self._lacking(call)
        batched, seed = is_batched(spec, call.purpose), derive_seed(*self._identity, *call)
        paid = PaidCall(call, spec, sent, seed, batched, self._store, self._budget, self._on_call)
        self._in_flight.add(task := asyncio.current_task())
        try:
            provider = self._providers.get(spec, batched)
            return await provider.take_turn(call, lambda: self._send(provider, paid))
        finally:
            self._in_flight.discard(task)

    def _find(self, spec: ModelSpec, call: CallId, sent: Generate | Choose, built: Generate | Choose) -> Reply | None:
        """Return the stored reply. Older logs hold the prompt as it was built, with a prefill that was never sent."""
        if (found := self._store.find_call(call, spec.label)) is None:
            return None
        if any(found[0] == storable(request.prompt.text()) for request in (sent, built)):
            return found[1]
        if not self._is_being_redone(call):
            problem = f"the stored prompt of {_named(call)} differs from the one that this release builds"
            raise InputError(problem, "Use the release named in run.json, or start afresh with another --out")
        self._store.discard_calls(THE_CALL, *call, spec.label)
        return None

    def _is_being_redone(self, call: CallId) -> bool:
        """Say whether a call follows one that was asked again, and has no stored row resting on it."""
        is_later_measure = ":" in call.purpose
        has_no_rows = call.round > self._last_round or is_later_measure
        return self._redo_from is not None and call.round >= int(self._redo_from) and has_no_rows

    def _lacking(self, call: CallId) -> Reply:
        raise NotInLog(f"the log lacks {_named(call)}", "Finish the run first")

    async def _send(self, provider: Provider, paid: PaidCall) -> Reply:
        """After one call fails, those that queue behind it are not sent."""
        if error := self._error or provider.watch.verdict:
            raise error
        try:
            reply = paid.keep(await provider.complete(paid, paid.spec))
        except Exception as error:
            if isinstance(error, Stopped) and not isinstance(error, Denied | OverBudget | NothingUsable):
                error = type(error)(f"at {_named(paid.call)}: {error.problem}", error.fix, error.where)
            self._error = self._error or error
            raise error from error.__cause__
        if awaits_second_ask(paid.request, reply):
            return reply
        if not paid.batched and provider.watch.is_on_trial(paid.call):  # A batch is paid for before any of it is seen.
            if cause := cause_of(paid.request, reply):
                self._unusable.append((paid.call, paid.spec.label))
            provider.watch.note(paid.call, paid.spec, reply, cause, paid.attempts)
            if provider.watch.verdict:
                raise provider.watch.verdict
        return reply


@dataclass(frozen=True, eq=False)
class _LoggedModel:
    spec: ModelSpec
    log: CallLog

    async def generate(self, call: CallId, request: Generate) -> Reply:
        return await self.log.complete(self.spec, call, request)

    async def choose(self, call: CallId, request: Choose) -> Reply:
        return await self.log.complete(self.spec, call, request)


def _named(call: CallId) -> str:
    """A survey call's index holds its wave and its question."""
    index = call.index.partition("#")[0]
    which, whose = f" {index!r}" if index else "", f" of agent {call.agent!r}" if call.agent else ""
    return f"the {call.purpose} call{which}{whose} in round {call.round}"


def _identity_of(spec: ModelSpec) -> str:
    """Return what changes a model's replies, so that an adapter trained anew in the same folder is asked anew."""
    trained = [path.stat().st_mtime_ns for path in spec.adapter.glob("*.safetensors")] if spec.adapter else []
    chosen = [spec.reasoning] if spec.reasoning not in ("least", "provider") else []
    return repr(spec.temperature) + "".join(map(str, [*trained, *chosen, *sorted(spec.extra.items())]))
