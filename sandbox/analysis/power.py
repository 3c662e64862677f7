"""The human sample that a simulated effect would need."""

from math import ceil, isfinite, nan, sqrt
from pathlib import Path

import pandas as pd
from scipy import special

from sandbox.analysis.clusters import TINY
from sandbox.analysis.effects import KEYS, Cell, Experiment
from sandbox.analysis.humans import HumanFile, humans_of
from sandbox.analysis.intervals import ALPHA
from sandbox.analysis.outcomes import outcomes, survey_items, weighted_mean
from sandbox.errors import InputError
from sandbox.store.run import Run

CAVEAT = (
    "These sizes hold only if people's effect and spread equal the simulated ones. Models often exaggerate effects and "
    "vary less than people, so a size can be far too small: plan for `total_if_halved` or the smallest effect that "
    "would matter, and take the spread from a human pilot."
)
_COLUMNS = "reference effect low high sd per_level total total_if_halved total_at_bound reason".split()


def size_for_means(effect: float, sd: float, power: float, alpha: float) -> float:
    """Return the size of each of two groups for a two-sided t test (Guenther, 1981).

    >>> ceil(size_for_means(0.5, 1, 0.8, 0.05))
    64
    """
    critical = special.ndtri(1 - alpha / 2)
    return float(2 * ((critical + special.ndtri(power)) * sd / effect) ** 2 + critical**2 / 4)


def size_for_shares(effect: float, share: float, power: float, alpha: float) -> float:
    """Return the size of each of two groups for a two-sided test of shares, without continuity correction.

    >>> ceil(size_for_shares(0.25, 0.5, 0.9, 0.05))
    77
    """
    other = min(max(share + effect, 0.0), 1.0)
    alike = sqrt((share + other) * (1 - (share + other) / 2))
    apart = sqrt(share * (1 - share) + other * (1 - other))
    return float(((special.ndtri(1 - alpha / 2) * alike + special.ndtri(power) * apart) / effect) ** 2)


def sample_sizes(
    run: Run,
    reference: str | None = None,
    power: float = 0.8,
    alpha: float = ALPHA,
    humans: str | Path | HumanFile | None = None,
) -> pd.DataFrame:
    """Return how many people it would take to find each simulated effect, with each person at one level.

    `humans` is a pilot, whose answers give the spread where it has the question. Read `CAVEAT` before using a size.
    """
    if not 0 < alpha < 0.5 <= power < 1:
        raise InputError(f"a power of {power:g} at an alpha of {alpha:g} makes no test", "Give, say, 0.8 and 0.05")
    pilot = _pilot(run, HumanFile.of(humans)) if humans else {}
    cells = [cell for cell in Experiment(run, reference).cells() if cell.level != cell.reference]
    rows = [{**cell.keys, **_sizes(cell, pilot, power, alpha)} for cell in cells]
    counts = dict.fromkeys(["per_level", "total", "total_if_halved", "total_at_bound"], "Int64")
    return pd.DataFrame(rows, columns=[*KEYS, *_COLUMNS, "spread_from"]).astype(counts)


def _pilot(run: Run, file: HumanFile) -> dict[tuple[str, str], tuple[float, float]]:
    """Return the humans' mean and variance by question and outcome."""
    found: dict[tuple[str, str], tuple[float, float]] = {}
    for condition, items in survey_items(run).items():
        if not (humans := humans_of(run, condition, file, items) if items else None):
            continue
        for question, values in humans.answers.items():
            table = outcomes(items[question], values).dropna()
            weights = pd.Series(1.0, table.index) if humans.weights is None else humans.weights[table.index]
            means = weighted_mean(table, weights)
            variances = weighted_mean((table - means) ** 2, weights) * len(table) / max(len(table) - 1, 1)
            found |= {(question, name): (means[name], variances[name]) for name in table if variances[name] > 0}
    return found


def _sizes(
    cell: Cell, pilot: dict[tuple[str, str], tuple[float, float]], power: float, alpha: float
) -> dict[str, object]:
    effect, own = cell.effect(), pilot.get((cell.trial.keys["question"], cell.outcome))
    (base, variance), (_, other) = cell.moments(cell.reference), cell.moments(cell.level)
    base, variance = own or (base, (variance + other) / 2)
    found = {**effect.row("effect"), "sd": sqrt(variance), "spread_from": "humans" if own else "simulation"}
    if not isfinite(effect.value):
        return found
    if abs(effect.value) < TINY:
        return found | {"reason": "the simulated effect is zero"}
    if variance < TINY and not cell.trial.are_shares:
        return found | {"reason": "the simulated answers do not vary within a level; give a human pilot"}

    def per_level(size: float) -> int:
        if cell.trial.are_shares:
            return max(2, ceil(size_for_shares(size, base, power, alpha)))
        return max(2, ceil(size_for_means(size, sqrt(variance), power, alpha)))

    def total(size: float) -> int:
        return ceil(per_level(size) * len(cell.trial.levels[cell.factor]) / cell.trial.rows_per_person)

    is_clear = effect.low > TINY or effect.high < -TINY
    return found | {
        "per_level": per_level(effect.value),
        "total": total(effect.value),
        "total_if_halved": total(effect.value / 2),
        "total_at_bound": total(min(effect.low, effect.high, key=abs)) if is_clear else nan,
        "reason": "" if is_clear else "the simulated effect may be zero, and then no sample would find it",
    }
