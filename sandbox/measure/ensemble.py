"""The judge `best` of format 1: a linear head on what two chat models and an entailment model make of a text.

Its head was fitted on model-written, model-labelled talk. No human rating went into it.
"""

import json
import math
from functools import cache
from pathlib import Path

from sandbox.files.packs import FORMAT_1, load_pack
from sandbox.files.templates import Templates
from sandbox.llm.interface import CallId, Choose, Models, Prompt
from sandbox.llm.spec import BEST_JUDGE_PARTS, ModelSpec
from sandbox.measure.describing import description_request, log_shares
from sandbox.measure.score import TraitScore, all_missing
from sandbox.measure.zero_shot import hypotheses
from sandbox.personas.constructs import default_constructs
from sandbox.personas.traits import HIGHEST, MIDPOINT, TRAITS

HEAD = Path(__file__).with_name("data") / "head.json"
_MOST_WORDS = 60
"""Longer texts count as this long, since the head has seen none like them."""


@cache
def _head() -> dict[str, dict[str, float]]:
    return json.loads(HEAD.read_bytes())


class EnsembleJudge:
    """It always uses the wording for which the head was fitted, and reads only the Big Five."""

    def __init__(self, models: Models) -> None:
        self._entailment, *self._chats = (models.get(ModelSpec(id=part)) for part in BEST_JUDGE_PARTS)
        self._templates = Templates(pack=load_pack(FORMAT_1))
        self._constructs = default_constructs(self._templates.pack)
        self._hypotheses = tuple(text for one in self._constructs.values() for text in hypotheses(one, self._templates))

    async def features(self, call: CallId, text: str) -> dict[str, float] | str:
        describe = description_request(text, self._templates, self._constructs.judged)
        asked = [
            (self._entailment, Choose(Prompt("", text), self._hypotheses)),
            *((chat, describe) for chat in self._chats),
        ]
        found: dict[str, float] = {}
        for number, (model, request) in enumerate(asked):
            if isinstance(logs := await log_shares(model, call, request), str):
                return logs
            found |= {f"{number} {option}": log for option, log in logs.items()}
        form = {"log words": math.log(min(max(len(text.split()), 1), _MOST_WORDS)), "exclaims": float("!" in text)}
        return found | form | {"intercept": 1.0}

    async def score(self, call: CallId, text: str, before: str = "") -> list[TraitScore]:
        if isinstance(features := await self.features(call, text), str):
            return all_missing(features)
        reach = HIGHEST - MIDPOINT
        sums = {trait: sum(weight * features[name] for name, weight in _head()[trait].items()) for trait in TRAITS}
        return [
            TraitScore(trait, MIDPOINT + reach * math.tanh((total - MIDPOINT) / reach)) for trait, total in sums.items()
        ]
