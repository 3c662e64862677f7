"""The course of change: the first step apart from the later slope, and a test for change of any shape."""

from math import nan
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from sandbox.analysis.clusters import FEWEST_TEAMS, TINY, Floats, is_one_dialogue, teams
from sandbox.analysis.intervals import Estimate, Ratio, difference, estimate, with_adjusted_p
from sandbox.analysis.panel import KEYS, STRETCHES, each_group, is_pooled, without_retests
from sandbox.analysis.slopes import slope_ratio, why_no_slope

_NO_TEST = "too few agents, or one dialogue too smooth, to tell any change from slow noise"
_MOST_TIMES = 50
_FEWEST_TURNS = 3 * STRETCHES
_COLUMNS = ["step", "slope", "low", "high", "p", "step_low", "step_high", "measure", "n", "unit", "covers", "reason"]


def shapes(panel: pd.DataFrame) -> pd.DataFrame:
    """Return the step from the first time to the second, the slope from the second on, and a p for any change.

    All traits together are in points away from the assigned pole.
    """
    found = []
    for keys, rows in each_group(without_retests(panel), pooled=True):
        if not is_pooled(keys, rows):
            found.append(keys | {"measure": "score"} | _shape(rows))
        elif len(rows := rows.dropna(subset="pole")):
            found.append(keys | {"measure": "erosion"} | _shape(rows.assign(score=-rows["pole"] * rows["score"])))
    table = with_adjusted_p(pd.DataFrame(found, columns=[*KEYS, *_COLUMNS]))
    return table.rename(columns={"p": "p_any_change"})


def _shape(rows: pd.DataFrame) -> dict[str, Any]:
    if reason := why_no_slope(rows):
        return Estimate(reason=reason).row("slope")
    rows = rows.dropna(subset="score")
    rows = rows[rows.duplicated("series", keep=False)]
    first, second, *later = np.unique(rows["round"])
    step = difference(*(Ratio.of(part, part["score"]) for part in at_both(rows, second, first)))
    rest = estimate(slope_ratio(rows[rows["round"] > first])) if later else Estimate(reason="no slope follows the step")
    steps = {"step": step.value, "step_low": step.low, "step_high": step.high}
    p = p_any_change(rows)
    return rest.row("slope") | steps | {"p": p, "reason": rest.reason or (_NO_TEST if np.isnan(p) else "")}


def at_both(rows: pd.DataFrame, one: float, other: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the rows of two times, of the series that have both."""
    time, series = rows["round"].to_numpy(), rows["series"].to_numpy()
    has_both = np.isin(series, series[time == one]) & np.isin(series, series[time == other])
    return rows[has_both & (time == one)], rows[has_both & (time == other)]


def p_any_change(rows: pd.DataFrame) -> float:
    """Test that the mean is the same at every time, within agents.

    This is the analysis of variance for repeated measures with the correction of Greenhouse and Geisser (1959), which
    allows any correlation over time. Each time's error is clustered as in every other table.
    """
    deviation = rows["score"] - rows.groupby("series")["score"].transform("mean")
    ratio, time = Ratio.of(rows, deviation), np.unique(rows["round"], return_inverse=True)[1]
    alone = np.ptp(ratio.replicate) == 0 and is_one_dialogue(ratio.agent, ratio.conversation)
    if alone and "stretch" in rows and time.max() + 1 >= _FEWEST_TURNS:
        return _p_in_one_dialogue(np.bincount(time, ratio.top) / np.bincount(time))
    time = time * min(time.max() + 1, _MOST_TIMES) // (time.max() + 1)
    means = [estimate(ratio.where(time == one)) for one in range(time.max() + 1)]
    means = [mean for mean in means if not np.isnan(mean.variance)]
    if len(means) < 2:
        return nan
    squares, noise = sum(mean.value**2 for mean in means), sum(mean.variance for mean in means)
    if noise <= TINY:
        return float(squares <= TINY)
    directions = _directions_of_noise(ratio, time)
    return float(special.fdtrc(directions, directions * np.median([mean.df for mean in means]), squares / noise))


def _directions_of_noise(ratio: Ratio, time: np.ndarray) -> float:
    """Return Greenhouse and Geisser's degrees of freedom, from the courses of the runs, teams or agents."""
    team = teams(ratio.agent, ratio.conversation)
    unit = ratio.replicate if np.ptp(ratio.replicate) else team if team.max() + 1 >= FEWEST_TEAMS else ratio.agent
    courses = pd.Series(ratio.top).groupby([unit, time]).mean().unstack()
    errors = (courses - courses.mean()).fillna(0).to_numpy()
    covariance = errors.T @ errors
    return np.trace(covariance) ** 2 / spread if (spread := (covariance**2).sum()) > TINY**2 else 1.0


def _p_in_one_dialogue(means: Floats) -> float:
    """Compare the stretches of one series, under noise of which each turn carries a share over to the next.

    That share is read from differences one and two turns apart, which a change of level hardly touches, and is raised
    by about two standard errors. So short or smooth series find nothing.
    """
    near, far = (np.mean(np.square(means[lag:] - means[:-lag])) for lag in (1, 2))
    if near <= TINY:
        return 1.0
    carry = max(0.0, far / near - 1 + 2 / np.sqrt(len(means)))
    if carry >= 1:
        return nan
    stretch = np.arange(len(means)) * STRETCHES // len(means)
    sizes = np.bincount(stretch)
    between = sizes @ (np.bincount(stretch, means) / sizes - means.mean()) ** 2 / (STRETCHES - 1)
    long_run_variance = near / 2 * (1 + carry) / (1 - carry) ** 2
    return float(special.fdtrc(STRETCHES - 1, len(means) / 2, between / long_run_variance))
