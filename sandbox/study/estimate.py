"""What a study will take, counted in a rehearsal that calls no model."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sandbox.engine.observer import Observer
from sandbox.engine.simulation import Simulation
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Choose, Generate, Reply
from sandbox.llm.loop import wait_for
from sandbox.llm.prices import cost_of
from sandbox.llm.second_ask import is_second
from sandbox.llm.spec import ModelSpec
from sandbox.llm.tokens import estimate_tokens
from sandbox.scenario.design import Scenario
from sandbox.scenario.network import NetworkSpec
from sandbox.scenario.settings import Settings
from sandbox.store.log import is_batched

REHEARSED_PEOPLE, REHEARSED_ROUNDS = 60, 6
_SURVEY_REPLY_TOKENS = 12


@dataclass(frozen=True)
class Estimate:
    table: pd.DataFrame
    """`condition, purpose, model, calls, input_tokens, output_tokens, cost`, over all replicates."""
    prompt: str
    """A sample."""


class _Tally:
    """Counts requests. Its filler is never stored. Models that give no usable choice take the most calls, as here."""

    def __init__(self) -> None:
        self.counts: dict[tuple[str, ModelSpec], np.ndarray] = defaultdict(lambda: np.zeros(3))
        self.prompts: dict[str, str] = {}
        self.scale = 1.0
        self._models: dict[ModelSpec, _Counter] = {}

    def get(self, spec: ModelSpec) -> "_Counter":
        return self._models.setdefault(spec, _Counter(spec, self))

    def add(self, spec: ModelSpec, call: CallId, request: Generate | Choose, written: int) -> None:
        sent = request.prompt if spec.can.prefill else replace(request.prompt, prefill="")
        self.prompts.setdefault(call.purpose, prompt := sent.text())
        self.counts[call.purpose, spec] += np.array([1, estimate_tokens(prompt), written]) * (
            self.scale if call.agent else 1
        )


@dataclass(frozen=True, eq=False)
class _Counter:
    spec: ModelSpec
    tally: _Tally

    async def generate(self, call: CallId, request: Generate) -> Reply:
        if is_second(call):  # Only the filler needs one.
            return Reply("")
        written = min(request.max_tokens, _SURVEY_REPLY_TOKENS) if call.purpose == "survey" else request.max_tokens // 2
        self.tally.add(self.spec, call, request, written)
        return Reply(f"words of {call.agent} in round {call.round}.{call.index} ".ljust(4 * written, "."))

    async def choose(self, call: CallId, request: Choose) -> Reply:
        self.tally.add(self.spec, call, request, 1)
        return Reply("", probabilities=dict.fromkeys(request.options, 1 / len(request.options)), soft=True)


def estimate(scenario: Scenario) -> Estimate:
    """Rehearse each condition with up to 60 people and 6 rounds, and scale that up."""
    rows, prompt = [], ""
    for condition, settings in scenario.conditions.items():
        tally = _rehearse(settings)
        prompt = prompt or next(
            (tally.prompts[name] for name in ("speak", "survey", "self_report") if name in tally.prompts), ""
        )
        for (purpose, spec), counts in tally.counts.items():
            calls, read, written = (round(count * scenario.replicates) for count in counts)
            # Some prices rise with the length of a prompt, so a call of the mean size is priced.
            mean_read, mean_written = (round(total / max(calls, 1)) for total in (read, written))
            each = cost_of(spec, mean_read, mean_written, is_batched(spec, purpose))
            rows.append((condition, purpose, spec.label, calls, read, written, each and each * calls))
    columns = ["condition", "purpose", "model", "calls", "input_tokens", "output_tokens", "cost"]
    return Estimate(pd.DataFrame(rows, columns=columns).astype({"cost": float}), prompt)


def _rehearse(settings: Settings) -> _Tally:
    everyone, tally = settings.people(1), _Tally()
    people = [replace(person, documents=()) for person in everyone[:REHEARSED_PEOPLE]]
    changes: dict[str, Any] = {"survey": None}
    if len(people) < len(everyone):
        changes["network"] = NetworkSpec(kind="complete")
    if settings.judge_spec.can.function:
        changes["measure"] = tuple(name for name in settings.measures if name != "behavior")
    simulation = Simulation(settings.model_copy(update=changes), tally, people=people)
    tally.scale = crowd = len(everyone) / len(people)
    rounds = min(settings.rounds, REHEARSED_ROUNDS)
    observer = Observer(settings.model_copy(update={"measure": ()}), tally)
    simulation.begin()
    for round in range(rounds + 1):
        if round:
            tally.scale = crowd * (1 + (settings.rounds - rounds) / (rounds // 2 or 1) * (round > rounds // 2))
            simulation.step()
        if survey := settings.survey:
            tally.scale = crowd
            due = range(round, round + 1 if round < rounds else settings.rounds + 1)
            for wave in (wave for later in due for wave in survey.waves_at(later, settings.rounds)):
                ask = partial(observer.interview, round=round, topic=simulation.topic, wave=wave, follow_logic=False)
                wait_for(map_concurrently(ask, simulation.roster.measured))
    return tally
