"""A small model is far surer of an opinion than people are alike. Tempering divides its log-odds by one number."""

from collections.abc import Mapping

from sandbox.llm.spec import ModelSpec
from sandbox.llm.speed import billions
from sandbox.scenario.survey import SurveySpec

SMALL_MODELS_TEMPER = 3.0
"""The best on the tuning questions of `analysis/gss.py`."""
MOST_BILLIONS = 10


def is_small(model: ModelSpec) -> bool:
    """Say whether a model has under 10 billion parameters by its name, or names no size and runs at no cost.

    SmolLM, on which the temper was measured, is small under any name and on any server.

    >>> [is_small(ModelSpec(id=name)) for name in ("ollama:smollm3", "ollama:llama3.3:70b", "openai:Qwen3-4B")]
    [True, False, True]
    """
    size = billions(model)
    return model.can.free or "smollm" in model.name.casefold() if size is None else size < MOST_BILLIONS


def temper_for(survey: SurveySpec, model: ModelSpec) -> float:
    """Return the number by which a survey divides this model's log-odds."""
    if survey.temper != "auto":
        return survey.temper
    return SMALL_MODELS_TEMPER if is_small(model) and not survey.sharpen else 1.0


def tempered(chances: Mapping[str, float], temper: float, independent: bool) -> dict[str, float]:
    """Return each option's tempered chance if they are `independent`, and otherwise its weight.

    >>> tempered({"a": 0.64, "b": 0.36}, 2, False), round(tempered({"a": 0.9}, 2, True)["a"], 9)
    ({'a': 0.8, 'b': 0.6}, 0.75)
    """
    if temper == 1:
        return dict(chances)
    weights = {option: chance ** (1 / temper) for option, chance in chances.items()}
    if not independent:
        return weights
    return {option: weight / (weight + (1 - chances[option]) ** (1 / temper)) for option, weight in weights.items()}
