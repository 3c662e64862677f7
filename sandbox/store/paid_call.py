"""One call's accounts: each attempt is reserved under the cap, and stored with its cost."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from uuid import uuid4

from sandbox.errors import Stopped
from sandbox.llm.budget import Budget
from sandbox.llm.interface import Backend, CallId, Choose, Generate, Reply
from sandbox.llm.prices import cost_of, price_source
from sandbox.llm.spec import ModelSpec
from sandbox.store.calls import DISCARDED, CallValues, call_values
from sandbox.store.cell import CellStore
from sandbox.store.sharing import can_share


@dataclass(slots=True)
class PaidCall:
    call: CallId
    spec: ModelSpec
    request: Generate | Choose
    seed: int
    batched: bool
    store: CellStore
    budget: Budget | None
    on_call: Callable[[CallValues], None] | None
    attempts: int = 1
    """The replies so far, with those that were discarded."""
    key: str | None = None
    """What equal requests for probabilities have in common."""

    def __post_init__(self) -> None:
        if self.spec.can.free and not self.spec.price:
            self.budget = None

    async def send(self, backend: Backend, spec: ModelSpec) -> Reply:
        """Make one attempt. `spec` may allow more tokens than the call's own."""
        if self.budget is None:
            return await backend.complete(self.request, spec, self.seed)
        reservation, reply = await self.budget.reserve(self.request, spec, self.batched), None
        try:
            reply = await backend.complete(self.request, spec, self.seed)
        finally:
            self.budget.settle(reservation, reply, self._cost(reply) if reply else None)
        return reply

    def discard(self, reply: Reply) -> None:
        """Store an attempt that is asked again."""
        self.attempts += 1
        self._add(
            self.call._replace(purpose=DISCARDED, index=f"{self.call.purpose} {self.call.index} #{uuid4().hex[:8]}"),
            reply,
        )

    def keep(self, reply: Reply) -> Reply:
        """Store the call's reply. If the same call was made twice at once, the first to arrive stands."""
        key = self.key if can_share(reply) else None
        if not self._add(self.call, reply, key) and (first := self.store.find_call(self.call, self.spec.label)):
            return first[1]
        return reply if reply.text.isascii() else replace(reply, text=storable(reply.text))

    def _add(self, call: CallId, reply: Reply, key: str | None = None) -> bool:
        source, cost = price_source(self.spec), self._cost(reply)
        reply = replace(reply, text=storable(reply.text), sent={**reply.sent, **({"price": source} if source else {})})
        values = call_values(call, self.spec.label, storable(self.request.prompt.text()), reply, cost, self.seed, key)
        if (is_new := self.store.add_calls([values])) and self.on_call:
            self.on_call(values)
        if self.budget and cost is None:
            raise Stopped(f"{self.spec.id} reports no token counts, so the cost cap cannot be kept", "Drop --max-cost")
        return is_new

    def _cost(self, reply: Reply) -> float | None:
        cache = reply.cached_tokens, reply.cache_write_tokens
        return cost_of(self.spec, reply.input_tokens, reply.output_tokens, self.batched, *cache)


def storable(text: str) -> str:
    """Replace lone surrogates, which JSON allows and UTF-8 does not."""
    return text if text.isascii() else text.encode(errors="replace").decode()
