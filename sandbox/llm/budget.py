"""A cap on cost that counts the calls in flight."""

import asyncio
import json

from sandbox.errors import InputError, Stopped
from sandbox.llm.interface import Choose, Generate, Reply
from sandbox.llm.prices import cost_of, has_price
from sandbox.llm.replies import token_limit
from sandbox.llm.spec import ModelSpec

_TEMPLATE_TOKENS = 64


class OverBudget(Stopped):
    """The next call might pass the cap."""


def over_budget(cap: float, spent: float) -> OverBudget:
    problem = f"the next call could pass the cost cap of ${cap:g} (${spent:.6f} is spent)"
    return OverBudget(problem, "Run the same command with a higher --max-cost to finish")


def require_price(spec: ModelSpec) -> None:
    """Refuse a cap that cannot be kept."""
    if not has_price(spec):
        fix = "Add `price: {input: ..., output: ...}` (dollars per million tokens) to the model, or drop --max-cost"
        raise InputError(f"--max-cost cannot be kept, because no price is known for {spec.id}", fix)


def check_cap(cap: float) -> None:
    if not 0 <= cap < float("inf"):
        raise InputError(f"--max-cost is {cap}", "Give dollars, 0 or more")


class Budget:
    """Each call first reserves the most that it can cost: a token for every byte sent, and the longest reply."""

    def __init__(self, cap: float, spent: float = 0.0) -> None:
        self.cap, self.spent = cap, spent
        self._reserved = 0.0
        self._in_flight = 0
        self._surprise: float | None = None
        """The most by which a bill has exceeded its bound. None until the first bill, which is awaited alone."""
        self._released = asyncio.Event()
        self._queue = asyncio.Lock()

    @property
    def is_full(self) -> bool:
        """Whether a call is waiting for others to be billed."""
        return self._queue.locked()

    async def reserve(self, request: Generate | Choose, spec: ModelSpec, batched: bool) -> tuple[float, float]:
        """Wait for room under the cap. Return the call's bound, and what was reserved for it."""
        require_price(spec)
        schema = json.dumps(request.schema) if isinstance(request, Generate) and request.schema else ""
        sent = len((request.prompt.text() + schema).encode(errors="replace")) + _TEMPLATE_TOKENS
        bound = (
            cost_of(spec, sent, token_limit(request, spec.reasoning_tokens), batched, cache_write_tokens=sent) or 0.0
        )
        async with self._queue:
            while True:
                amount = bound + (self._surprise or 0.0)
                fits = self.spent + self._reserved + amount <= self.cap
                if fits and (batched or self._surprise is not None or not self._in_flight):
                    break
                if not self._in_flight:
                    raise over_budget(self.cap, self.spent)
                self._released.clear()
                await self._released.wait()
            self._reserved += amount
            self._in_flight += 1
        return bound, amount

    def settle(self, reservation: tuple[float, float], reply: Reply | None, cost: float | None) -> None:
        """Swap a reservation for the real cost. `reply` is None after an error, which is not billed."""
        bound, amount = reservation
        self._in_flight -= 1
        self._reserved -= amount
        self._released.set()
        if reply is not None:
            self.spent += amount if cost is None else cost
            self._surprise = max(self._surprise or 0.0, (cost or 0.0) - bound)
