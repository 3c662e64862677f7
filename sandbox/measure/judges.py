"""Judges: they score an utterance on the five traits, and see nothing else."""

import math
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from sandbox.errors import InputError
from sandbox.files.templates import Templates
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Models
from sandbox.llm.spec import ModelSpec
from sandbox.measure.asking import part_of
from sandbox.measure.score import TraitScore, all_missing
from sandbox.measure.zero_shot import ChatJudge, EntailmentJudge


class Judge(Protocol):
    """Scores one text. A judge that makes several model calls gives each its own `index`."""

    async def score(self, call: CallId, text: str) -> list[TraitScore]: ...


def build_judge(spec: ModelSpec, models: Models, templates: Templates, calibration: Path | None = None) -> Judge:
    """Return the judge that a model id names."""
    return (EntailmentJudge if spec.provider == "nli" else ChatJudge)(models.get(spec), templates)
