"""Judges: they score an utterance on the five traits, and see nothing else."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sandbox.errors import InputError
from sandbox.files.templates import Templates
from sandbox.llm.interface import CallId, Model, Models
from sandbox.llm.spec import ModelSpec
from sandbox.measure.calibration import Calibration, read_calibration
from sandbox.measure.describing import DescribingJudge
from sandbox.measure.ensemble import EnsembleJudge
from sandbox.measure.score import TraitScore
from sandbox.measure.zero_shot import ChatJudge, EntailmentJudge
from sandbox.personas.traits import HIGHEST, LOWEST, TRAITS
from sandbox.plugins import JUDGES


class Judge(Protocol):
    """Scores one text. A judge that makes several model calls gives each its own `index`."""

    async def score(self, call: CallId, text: str) -> list[TraitScore]: ...


@dataclass(frozen=True)
class PluginJudge:
    """A user's function. A trait that it leaves out is missing."""

    name: str
    function: Callable[[str], Mapping[str, float | None]]

    async def score(self, call: CallId, text: str) -> list[TraitScore]:
        given = {
            trait: value for trait, value in self.function(text).items() if value is not None and not math.isnan(value)
        }
        if not all(trait in TRAITS and LOWEST <= value <= HIGHEST for trait, value in given.items()):
            raise InputError(f"the judge plugin:{self.name} returned {given}", "Return scores on 1 to 7, by trait")
        return [
            TraitScore(trait, float(given[trait])) if trait in given else TraitScore(trait, None, "not_scored")
            for trait in TRAITS
        ]


@dataclass(frozen=True)
class CalibratedJudge:
    judge: Judge
    calibration: Calibration

    async def score(self, call: CallId, text: str) -> list[TraitScore]:
        return list(map(self.calibration.apply, await self.judge.score(call, text)))


def build_judge(spec: ModelSpec, models: Models, templates: Templates, calibration: Path | None = None) -> Judge:
    """Return the judge that a model id names."""
    if calibration:
        return CalibratedJudge(build_judge(spec, models, templates), read_calibration(calibration, spec))
    if spec.provider == "plugin":
        return PluginJudge(spec.name, JUDGES.get(spec.name))
    if spec.provider == "best":
        return EnsembleJudge(models)
    kinds: dict[str, Callable[[Model, Templates], Judge]] = {"nli": EntailmentJudge, "local": DescribingJudge}
    return kinds.get(spec.provider, ChatJudge)(models.get(spec), templates)
