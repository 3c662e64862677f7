"""Continuous batching: each pass of the network advances every reply being written, and reads some new prompts."""

from dataclasses import dataclass, replace
from threading import Event

import torch

from sandbox.errors import SandboxError
from sandbox.llm.interface import Choose
from sandbox.llm.local.adapters import Adapters
from sandbox.llm.local.backend import Call, settle
from sandbox.llm.local.choosing import choose
from sandbox.llm.local.lane import Job, Lane
from sandbox.llm.local.loading import load
from sandbox.llm.local.prefixes import shared_length
from sandbox.llm.local.writing import write

TOKENS_PER_PASS = 512
LANES_PER_PASS = 96


@dataclass(eq=False)
class _Task:
    call: Call
    adapter: str
    job: Job
    lanes: list[Lane]

    @property
    def held_tokens(self) -> int:
        return sum(len(lane.tokens) + lane.room for lane in self.lanes if lane.room)


class Scheduler:
    """Owns a loaded model and the calls that it is working on."""

    def __init__(self, name: str, number_type: str | None, closing: Event) -> None:
        self._loaded = load(name, number_type, closing)
        self._adapters = Adapters(self._loaded.network.model, name)
        self._waiting: list[_Task] = []
        self._running: list[_Task] = []

    @property
    def idle(self) -> bool:
        return not (self._waiting or self._running)

    def unfinished(self) -> list[Call]:
        return [task.call for task in self._running + self._waiting]

    def add(self, calls: list[Call]) -> None:
        """Queue calls, sorted so that those which begin alike are neighbours."""
        tasks = []
        for call in calls:
            try:
                tasks.append(self._begin(call))
            except Exception as error:
                settle(call, error)
        self._waiting += sorted(tasks, key=lambda task: (task.adapter, task.lanes[0].tokens))

    def step(self) -> None:
        """Run one pass for each adapter in use."""
        self._running = [task for task in self._running if not task.call.reply.done()]
        self._admit()
        for adapter in dict.fromkeys(task.adapter for task in self._running):
            tasks = [task for task in self._running if task.adapter == adapter]
            self._adapters.activate(adapter)
            with torch.inference_mode():
                logits = iter(self._loaded.network.read([lane for task in tasks for lane in task.lanes], adapter))
                for task in tasks:
                    self._advance(task, [next(logits) for _ in task.lanes])
        self._running = [task for task in self._running if not task.call.reply.done()]

    def _begin(self, call: Call) -> _Task:
        adapter = self._adapters.load(call.spec.adapter)
        if isinstance(call.request, Choose):
            job = choose(call.request, self._loaded.vocabulary)
        else:
            job = write(call.request, self._loaded.vocabulary, call.spec, call.seed)
        return _Task(call, adapter, job, next(job))

    def _admit(self) -> None:
        """Start waiting calls until the pass is full, or the replies being written fill their share of memory."""
        held = sum(task.held_tokens for task in self._running)
        lanes = sum(len(task.lanes) for task in self._running)
        fresh, taken = 0, 0
        previous: list[int] = []
        for task in self._waiting:
            held += task.held_tokens
            lanes += len(task.lanes)
            full = fresh >= TOKENS_PER_PASS or lanes > LANES_PER_PASS or held > self._loaded.network.token_capacity
            if full and self._running:
                break
            taken += 1
            if not task.call.reply.done():
                self._running.append(task)
                for lane in task.lanes:
                    fresh += len(lane.tokens) - shared_length(lane.tokens, previous)
                    previous = lane.tokens
        del self._waiting[:taken]

    def _advance(self, task: _Task, logits: list[torch.Tensor]) -> None:
        try:
            task.lanes = task.job.send(logits)
        except StopIteration as end:
            sent = {**end.value.sent, **self._loaded.identity} | ({"adapter": task.adapter} if task.adapter else {})
            settle(task.call, replace(end.value, sent=sent))
        except SandboxError as error:
            settle(task.call, error)
