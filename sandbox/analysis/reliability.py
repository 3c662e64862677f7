"""Scoring a questionnaire, and how consistent its scales are."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from math import nan
from pathlib import Path

import numpy as np
import pandas as pd

from sandbox.errors import InputError, warn
from sandbox.files.tables import keys_of, numbers, read_table, refuse_missing_codes, require_column, where

_RARE = 0.02
MISSING_RULE = (
    "alpha, omega and item_total use people with every item; alpha_pairwise each pair; scores the items answered"
)


def read_key(path: Path) -> pd.DataFrame:
    """Read a table of `id, trait, key`."""
    key = read_table(path, ["id", "trait", "key"])
    if (faulty := key.duplicated(["id", "trait"]) | (key["trait"] == "")).any():
        raise InputError("this item is repeated, or has no trait", "List each once", where(key, key.index[faulty][0]))
    return key.assign(key=keys_of(key))


def cronbach_alpha(covariance: np.ndarray) -> float:
    """Return raw alpha (Cronbach, 1951), or NaN for one item or a constant total.

    >>> round(cronbach_alpha(np.array([[1, 0.5], [0.5, 1]])), 4)
    0.6667
    """
    items, total = len(covariance), covariance.sum()
    return float(items / (items - 1) * (1 - np.trace(covariance) / total)) if items > 1 and total > 1e-12 else nan


def omega(answers: pd.DataFrame) -> float:
    """Return omega total (McDonald, 1999) of a one-factor model, fitted by maximum likelihood."""
    from statsmodels.multivariate.factor import Factor

    spread = answers.std().to_numpy()
    if answers.shape[1] < 3 or len(answers) <= answers.shape[1] or spread.min() < 1e-9:
        return nan
    if np.linalg.eigvalsh(correlations := answers.corr().to_numpy()).min() < 1e-9:
        return nan
    start = np.full((len(spread), 1), 0.7), np.full(len(spread), 0.5)  # Else statsmodels would draw its own.
    with warnings.catch_warnings(action="ignore"):
        fit = Factor(corr=correlations, n_factor=1, method="ml", nobs=len(answers)).fit(start=start)
    common = float(np.asarray(fit.loadings)[:, 0] @ spread) ** 2
    return common / (common + float(fit.uniqueness @ spread**2))


def with_scores(table: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Add columns of scores. A column that has such a name already gets `_given`."""
    return table.rename(columns={name: f"{name}_given" for name in scores}).join(scores)


@dataclass
class Scales:
    """Wide answers, as text, and a key. A reversed item is `low + high - answer`; the ends default to those seen."""

    answers: pd.DataFrame
    key: pd.DataFrame
    low: float | None = None
    high: float | None = None

    @cached_property
    def _values(self) -> pd.DataFrame:
        bounds = (-np.inf if self.low is None else self.low, np.inf if self.high is None else self.high)
        columns = {item: self.answers[require_column(self.answers, item)] for item in self.key["id"]}
        values = pd.DataFrame({item: numbers(column, *bounds) for item, column in columns.items()})
        if self.low is None or self.high is None:
            refuse_missing_codes(values, self.answers)
            self._doubt_ends(values.stack().dropna())
        return values

    def _doubt_ends(self, values: pd.Series) -> None:
        """Every reversed item is turned round on the ends, so a stray end moves everyone's scores."""
        for given, end, flag in ((self.low, values.min(), "--min"), (self.high, values.max(), "--max")):
            rows = values.index[values == end].get_level_values(0).nunique()
            if given is None and (self.key["key"] < 0).any() and 0 < rows <= _RARE * len(self.answers):
                warn(
                    f"the scale is taken to end at {end:g}, which only {rows:,} of {len(self.answers):,} rows have. "
                    f"If that is a stray value, every score is off: name it with --missing, or give {flag}."
                )

    @property
    def ends(self) -> tuple[float, float]:
        seen = self._values.min().min(), self._values.max().max()
        return seen[0] if self.low is None else self.low, seen[1] if self.high is None else self.high

    @cached_property
    def by_trait(self) -> dict[str, pd.DataFrame]:
        """Each trait's items, with the reversed ones turned round."""
        turned = sum(self.ends) - self._values
        return {
            str(trait): pd.DataFrame(
                {
                    item: (self._values if key > 0 else turned)[item]
                    for item, key in zip(rows["id"], rows["key"], strict=True)
                }
            )
            for trait, rows in self.key.groupby("trait", sort=False)
        }

    def scores(self) -> pd.DataFrame:
        """Return each person's mean over the items answered, after the columns that are not items."""
        items = {require_column(self.answers, item) for item in self.key["id"]}
        scores = pd.DataFrame({trait: answers.mean(axis=1) for trait, answers in self.by_trait.items()})
        return self.answers[[name for name in self.answers if name not in items]].pipe(with_scores, scores)

    def summary(self) -> pd.DataFrame:
        rows = []
        for trait, answers in self.by_trait.items():
            whole, scores = answers.dropna(), answers.mean(axis=1)
            alpha = cronbach_alpha(whole.cov().to_numpy()) if len(whole) > 1 else nan
            reason = "it needs two items, and people whose totals differ" if np.isnan(alpha) else ""
            pairwise = cronbach_alpha(answers.cov().to_numpy()) if len(answers) > 1 else nan
            rows.append(
                (
                    trait,
                    alpha,
                    pairwise,
                    omega(whole),
                    answers.shape[1],
                    len(whole),
                    scores.mean(),
                    scores.std(),
                    reason,
                )
            )
        columns = ["trait", "alpha", "alpha_pairwise", "omega", "items", "n", "mean", "sd", "reason"]
        return pd.DataFrame(rows, columns=columns).assign(range="{:g} to {:g}".format(*self.ends), missing=MISSING_RULE)

    def items(self) -> pd.DataFrame:
        """Return each item's correlation with the sum of the others, and alpha without it."""
        rows = []
        for trait, answers in self.by_trait.items():
            for item in (whole := answers.dropna()):
                rest = whole.drop(columns=item)
                varies = min(whole[item].nunique(), rest.sum(axis=1).nunique()) > 1
                found = (
                    (whole[item].corr(rest.sum(axis=1)), cronbach_alpha(rest.cov().to_numpy()))
                    if varies
                    else (nan, nan)
                )
                rows.append((trait, item, *found, len(whole)))
        return pd.DataFrame(rows, columns=["trait", "id", "item_total", "alpha_without", "n"])
