"""The back ends of one process, each behind its limits and retries."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any

from sandbox.errors import Stopped
from sandbox.llm.backends import kind_of
from sandbox.llm.failures import Denied, Filtered, Passing
from sandbox.llm.interface import Backend, Choose, Generate, Reply, Status
from sandbox.llm.replies import token_limit
from sandbox.llm.spec import ModelSpec
from sandbox.llm.tokens import estimate_tokens

FIRST_BACKOFF_SECONDS, LONGEST_BACKOFF_SECONDS, LONGEST_RETRY_AFTER_SECONDS = 0.15, 30.0, 300.0
_UNLIMITED = 10**9


class Pace:
    """Spaces out spending so that no minute holds more than `per_minute`, give or take one request."""

    def __init__(self, per_minute: float) -> None:
        self._seconds_each, self._free_at = 60 / per_minute, 0.0

    async def take(self, amount: float) -> None:
        start = max(self._free_at, time.monotonic())
        self._free_at = start + amount * self._seconds_each
        await asyncio.sleep(start - time.monotonic())


class Provider:
    """One back end, with its limits."""

    def __init__(self, backend: Backend, spec: ModelSpec, limited: bool, share: float) -> None:
        self.backend = backend
        self._slots = asyncio.Semaphore(max(1, int(spec.concurrency * share)) if limited else _UNLIMITED)
        self._requests = Pace(spec.requests_per_minute * share) if limited and spec.requests_per_minute else None
        self._tokens = Pace(spec.tokens_per_minute * share) if limited and spec.tokens_per_minute else None
        self._answered, self._first = not limited, asyncio.Lock()
        self._denied: Denied | None = None

    async def take_turn(self, work: Callable[[], Awaitable[Reply]]) -> Reply:
        """Do `work` in a free slot. Until one call succeeds they go singly, so that a wrong key costs one call."""
        async with self._slots:
            if not self._answered:
                async with self._first:
                    if not self._answered:
                        return await work()
            return await work()

    async def complete(self, request: Generate | Choose, spec: ModelSpec, seed: int) -> Reply:
        """Make a call inside `take_turn`, retrying passing errors."""
        attempt = 0
        while not self._denied:
            await self._keep_pace(request, spec)
            try:
                reply = await self.backend.complete(request, spec, seed)
            except Denied as error:
                self._denied = error
            except Filtered as error:
                return Reply(str(error), Status.FILTERED, input_tokens=0, output_tokens=0)
            except Passing as error:
                if attempt >= spec.retries or error.retry_after > LONGEST_RETRY_AFTER_SECONDS:
                    if spec.on_failure == "skip":
                        return Reply(str(error), Status.FAILED, input_tokens=0, output_tokens=0)
                    fix = "Check that the server is up, then run the same command to resume"
                    raise Stopped(f"after {attempt + 1} tries, {error}", fix) from None
                backoff = min(FIRST_BACKOFF_SECONDS * 2**attempt, LONGEST_BACKOFF_SECONDS)
                await asyncio.sleep(max(error.retry_after, backoff * random.Random(seed + attempt).uniform(0.5, 1)))
                attempt += 1
            else:
                self._answered = True
                return reply
        raise self._denied

    async def _keep_pace(self, request: Generate | Choose, spec: ModelSpec) -> None:
        if self._tokens:
            await self._tokens.take(
                estimate_tokens(request.prompt.text()) + token_limit(request, spec.reasoning_tokens)
            )
        if self._requests:
            await self._requests.take(1)


class Providers:
    """Opens each back end at its first call. `share` is this process's part of the limits."""

    def __init__(self, folder: Path, chat_models: Mapping[str, Any] | None = None, share: float = 1.0) -> None:
        self._folder, self._chat_models, self._share = folder, chat_models or {}, share
        self._open: dict[tuple[object, ...], Provider] = {}

    def get(self, spec: ModelSpec, batched: bool) -> Provider:
        key = (spec.id, spec.address, spec.number_type, batched)
        if key not in self._open:
            limited = not (spec.can.in_process or batched)
            self._open[key] = Provider(self._backend(spec, batched), spec, limited, self._share)
        return self._open[key]

    async def aclose(self) -> None:
        for provider in self._open.values():
            await provider.backend.aclose()

    def _backend(self, spec: ModelSpec, batched: bool) -> Backend:
        if batched:
            from sandbox.llm.openai_batch import BatchBackend

            return BatchBackend(spec, self._folder / "batches")
        if spec.id in self._chat_models:
            from sandbox.llm.langchain_chat import LangChainBackend

            return LangChainBackend(spec, self._chat_models[spec.id])
        return kind_of(spec.provider).open(spec)
