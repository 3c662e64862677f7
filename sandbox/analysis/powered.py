"""Prediction-powered inference (Angelopoulos et al., 2023), with the weight on the simulation tuned as in PPI++."""

from dataclasses import dataclass

import numpy as np

from sandbox.analysis.clusters import TINY, Floats
from sandbox.analysis.intervals import Estimate, t_interval

FEWEST_HUMANS = 10
POWERED_COLUMNS = ("estimate", "low", "high", "human", "human_low", "human_high", "simulated", "n", "effective_n")


@dataclass(frozen=True)
class Powered:
    """One coefficient, three ways."""

    powered: Estimate
    humans: Estimate
    simulated: Estimate
    """Its interval ignores the simulation's bias, and is not valid."""
    effective_n: float
    """How many humans alone would give the same precision."""

    def row(self) -> dict[str, float]:
        bounded = [number for one in (self.powered, self.humans) for number in (one.value, one.low, one.high)]
        return dict(
            zip(POWERED_COLUMNS, [*bounded, self.simulated.value, self.humans.n, self.effective_n], strict=True)
        )


def _fit(design: Floats, outcome: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return weighted least-squares coefficients, and each row's part in their error (HC3)."""
    bread = np.linalg.inv(design.T @ (design * weights[:, None]))
    pulls = (design * weights[:, None]) @ bread
    coefficients = pulls.T @ outcome
    leverage = np.minimum((pulls * design).sum(axis=1), 1 - 1e-6)
    return coefficients, pulls * ((outcome - design @ coefficients) / (1 - leverage))[:, None]


def prediction_powered(
    design: Floats,
    predicted: Floats,
    observed: Floats,
    weights: Floats,
    finite: bool = False,
    sampled: np.ndarray | None = None,
) -> list[Powered] | str:
    """Return each coefficient of a linear model, or why there are none. A column of ones gives a mean or a share.

    Everyone has a `predicted` outcome; `observed` is NaN except for the humans, who must be a random sample of them.
    `sampled` marks that sample, if some in it gave no answer: the estimate is then for people who would give one.
    The intervals are for the population that everyone was drawn from or, if `finite`, for just these people.
    """
    known = ~np.isnan(observed)
    n, terms = int(known.sum()), design.shape[1]
    if n < FEWEST_HUMANS + terms - 1:
        return f"it needs {FEWEST_HUMANS + terms - 1} humans whose `id` is in the `id` column of the run's respondents"
    if np.linalg.matrix_rank(design[known] * weights[known, None]) < terms:
        return "among the humans, a predictor is constant or repeats another"
    if np.ptp(observed[known]) < TINY:
        return "all the humans gave the same answer"
    human, human_errors = _fit(design[known], observed[known], weights[known])
    asked = known if sampled is None else known | sampled
    twin, twin_errors = _fit(design[asked], predicted[asked], weights[asked])
    own_errors = np.zeros_like(twin_errors)
    own_errors[known[asked]] = human_errors
    everyone, all_errors = _fit(design, predicted, weights)
    share, results = asked.mean(), []
    for term, (own, simulated) in enumerate(zip(own_errors.T, twin_errors.T, strict=True)):
        trust = float(np.clip(own @ simulated / (simulated @ simulated), 0, 1)) if simulated @ simulated > TINY else 0.0
        beyond = 0.0 if finite else share * (own @ own)
        left = np.square(own - trust * simulated).sum() * (n - terms) / (n - terms - 1)
        variance, alone = (1 - share) * left + beyond, (1 - share) * (own @ own) + beyond
        results.append(
            Powered(
                t_interval(human[term] + trust * (everyone[term] - twin[term]), variance, n - terms - 1, n),
                t_interval(human[term], alone, n - terms, n),
                t_interval(everyone[term], np.square(all_errors[:, term]).sum(), len(design) - terms, len(design)),
                n * (own @ own) / (variance + (share * (own @ own) if finite else 0.0)),
            )
        )
    return results
