"""How far one sample's answers are from another's."""

from math import nan
from typing import Any

import numpy as np
import pandas as pd

from sandbox.analysis.outcomes import effective_size, indicators, outcomes, weighted_mean
from sandbox.scenario.items import Item

_RESAMPLES = 500


def answer_gap(item: Item, simulated: pd.DataFrame, human: pd.DataFrame) -> dict[str, Any]:
    """Compare two frames of `value, weight`.

    `distance` is total variation: the share of answers that would have to change. Numbers are put into the humans'
    quintiles first, and a multiple choice gives the mean gap of its options. `uniform` is that of a blind guess, and
    `second_sample` the mean distance between two samples of these sizes from the humans' own distribution.
    """
    sizes = {"n_simulated": len(simulated), "n_human": len(human)}
    if simulated.empty or human.empty:
        return (
            dict.fromkeys(["distance", "uniform", "second_sample", "variance_ratio"], nan)
            | sizes
            | {"reason": "one side has no answers"}
        )
    ours, theirs, blind = _distributions(item, simulated, human)
    random = np.random.default_rng(0)
    counts = [max(1, round(effective_size(part["weight"]))) for part in (simulated, human)]
    if item.kind == "multiple":
        first, second = (
            random.binomial(count, theirs.clip(0, 1), (_RESAMPLES, len(theirs))) / count for count in counts
        )
    else:
        first, second = (random.multinomial(count, theirs / theirs.sum(), _RESAMPLES) / count for count in counts)
    scale = 1 / len(theirs) if item.kind == "multiple" else 0.5
    pairs = {"distance": ours - theirs, "uniform": blind - theirs, "second_sample": first - second}
    gaps = {name: scale * float(np.abs(gap).sum(axis=-1).mean()) for name, gap in pairs.items()}
    spread = _variance(item, human)
    return (
        gaps
        | {"variance_ratio": _variance(item, simulated) / spread if spread > 1e-12 else nan}
        | sizes
        | {"reason": ""}
    )


def _distributions(
    item: Item, simulated: pd.DataFrame, human: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the simulated shares, the human ones and a uniform guess's."""
    if item.kind != "number":
        ours, theirs = (
            weighted_mean(indicators(item, part["value"]), part["weight"]).to_numpy() for part in (simulated, human)
        )
        return ours, theirs, np.full(len(ours), 0.5 if item.kind == "multiple" else 1 / len(ours))
    values = human["value"].astype(float)
    cuts = np.unique(values.quantile([0.2, 0.4, 0.6, 0.8]))
    ours, theirs = (
        np.bincount(np.searchsorted(cuts, part["value"].astype(float)), part["weight"], len(cuts) + 1)
        / part["weight"].sum()
        for part in (simulated, human)
    )
    low, high = (
        seen if bound is None else bound
        for bound, seen in ((item.question.min, values.min()), (item.question.max, values.max()))
    )
    return ours, theirs, np.diff([low, *cuts, high]) / ((high - low) or nan)


def _variance(item: Item, answers: pd.DataFrame) -> float:
    """The variance of a number, or the summed variances of the options' indicators."""
    values, weights = outcomes(item, answers["value"]), answers["weight"]
    size = effective_size(weights)
    return (
        float(weighted_mean((values - weighted_mean(values, weights)) ** 2, weights).sum()) * size / (size - 1)
        if size > 1
        else nan
    )


def area_under_curve(scores: pd.Series, positive: pd.Series) -> float:
    """Return the chance that a positive case outscores a negative one, or NaN without both.

    >>> area_under_curve(pd.Series([0.1, 0.4, 0.35, 0.8]), pd.Series([False, False, True, True]))
    0.75
    """
    yes, no = int(positive.sum()), int((~positive).sum())
    return float(scores.rank()[positive].sum() - yes * (yes + 1) / 2) / (yes * no) if yes and no else nan
