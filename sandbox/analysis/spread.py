"""Polarisation: how far apart the scores lie, whether they form two camps, and whether neighbours agree."""

from math import nan

import numpy as np
import pandas as pd

from sandbox.analysis.clusters import TINY
from sandbox.analysis.intervals import Estimate, Ratio, difference, with_adjusted_p
from sandbox.analysis.panel import KEYS, each_group, without_retests
from sandbox.analysis.shape import at_both
from sandbox.analysis.slopes import ESTIMATE
from sandbox.analysis.ties import correlation_across_ties

_DESCRIPTION = ["mean", "sd", "variance", "bimodality", "tie_agreement"]


def spread(panel: pd.DataFrame, edges: pd.DataFrame | None = None) -> pd.DataFrame:
    """Describe each time's scores within runs, and test the change in their standard deviation since the first time."""
    ties = {} if edges is None else dict(list(edges.groupby(["condition", "replicate"])))
    found = []
    for keys, rows in each_group(without_retests(panel).dropna(subset="score")):
        first = rows["round"].min()
        for time, now in rows.groupby("round"):
            runs = [_describe(part, ties.get(run)) for run, part in now.groupby(["cell", "replicate"])]
            means = dict(zip(_DESCRIPTION, np.ma.masked_invalid(runs).mean(axis=0).filled(nan), strict=True))
            change = (
                Estimate(reason="the others are compared with this") if time == first else _change(rows, time, first)
            )
            found.append(keys | {"round": time, "agents": len(now)} | means | change.row("change"))
    return with_adjusted_p(pd.DataFrame(found, columns=[*KEYS, "round", "agents", *_DESCRIPTION, "change", *ESTIMATE]))


def _describe(rows: pd.DataFrame, edges: pd.DataFrame | None) -> tuple[float, ...]:
    scores = rows["score"]
    agreement = nan if edges is None else correlation_across_ties(rows, edges)[0]
    return scores.mean(), scores.std(), scores.var(), bimodality(scores), agreement


def bimodality(scores: pd.Series) -> float:
    """Return Sarle's coefficient: 1/3 for a normal distribution, 5/9 for a flat one and 1 for two points.

    >>> round(float(bimodality(pd.Series([1, 7] * 500))), 2)
    1.0
    """
    n = len(scores)
    if n < 4 or scores.std() <= TINY:
        return nan
    return float((scores.skew() ** 2 + 1) / (scores.kurt() + 3 * (n - 1) ** 2 / ((n - 2) * (n - 3))))


def _change(rows: pd.DataFrame, time: float, first: float) -> Estimate:
    now, then = at_both(rows, time, first)
    if now.empty or now.groupby("replicate").size().max() < 4:
        return Estimate(reason="a change in spread needs 4 agents with both scores")
    return difference(_standard_deviation(now), _standard_deviation(then))


def _standard_deviation(rows: pd.DataFrame) -> Ratio:
    """Write each run's standard deviation as a mean over its agents, to first order, so that it can be clustered."""
    runs = rows.groupby("replicate")["score"]
    count, sd = runs.transform("size"), runs.transform("std")
    squares = (rows["score"] - runs.transform("mean")) ** 2 * count / (count - 1)
    return Ratio.of(rows, (squares / sd.clip(lower=TINY) + sd) / 2)
