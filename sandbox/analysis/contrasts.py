"""Differences between conditions, with effect sizes."""

from collections.abc import Callable
from math import nan

import numpy as np
import pandas as pd

from sandbox.analysis.intervals import Estimate, Ratio, difference, with_adjusted_p
from sandbox.analysis.panel import ALL_TRAITS, each_group, without_retests
from sandbox.analysis.slopes import ESTIMATE, slope_ratio, why_no_slope
from sandbox.errors import InputError, suggest

_MEASURES: dict[str, Callable[[pd.DataFrame], Ratio]] = {
    "slope": slope_ratio,
    "erosion": lambda rows: slope_ratio(rows, -rows["pole"]),
    "distance": lambda rows: Ratio.of(rows, (rows["score"] - rows["assigned"]).abs().where(rows["round"] > 0)),
}


def contrasts(panel: pd.DataFrame, reference: str | None = None) -> pd.DataFrame:
    """Return each condition minus the reference, by default the first, in slope, erosion and distance from the card.

    `effect_size` is Hedges' g: the difference over the pooled standard deviation of the agents' own values.
    """
    names = list(map(str, panel["condition"].cat.categories))
    reference = reference or names[0]
    if reference not in names:
        raise InputError(f"there is no condition {reference!r}", suggest(reference, names))
    groups = list(each_group(without_retests(panel), pooled=True))
    bases = {(keys["method"], keys["trait"]): rows for keys, rows in groups if str(keys["condition"]) == reference}
    found = []
    for keys, rows in groups:
        base = bases.get((keys["method"], keys["trait"]))
        if base is None or base is rows:
            continue
        for measure, ratio_of in _MEASURES.items():
            has_cards = rows["assigned"].notna().any() and base["assigned"].notna().any()
            if keys["trait"] != ALL_TRAITS if measure == "slope" else has_cards:
                reason = "" if measure == "distance" else why_no_slope(rows) or why_no_slope(base)
                ratios = ratio_of(rows), ratio_of(base)
                result = Estimate(reason=reason) if reason else difference(*ratios)
                size = {"effect_size": _standardised(result.value, *ratios)}
                found.append(keys | {"reference": reference, "measure": measure} | size | result.row("difference"))
    columns = ["condition", "reference", "method", "trait", "measure", "difference", "effect_size", *ESTIMATE]
    return with_adjusted_p(pd.DataFrame(found, columns=columns))


def _standardised(value: float, *ratios: Ratio) -> float:
    squares, df = 0.0, 0
    for ratio in ratios:
        sums = pd.DataFrame({"top": ratio.top, "bottom": ratio.bottom}).groupby([ratio.replicate, ratio.agent]).sum()
        own = (sums["top"] / sums["bottom"]).dropna()
        squares, df = squares + float(((own - own.mean()) ** 2).sum()), df + len(own) - 1
    return value / np.sqrt(squares / df) * (1 - 3 / (4 * df - 1)) if df > 1 and squares > 1e-18 else nan
