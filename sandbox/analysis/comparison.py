"""Simulated answers against human ones."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from math import nan
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

from sandbox.analysis.calibrated import WAYS, Calibration, brier
from sandbox.analysis.estimates import ESTIMATE_COLUMNS, estimates
from sandbox.analysis.gaps import answer_gap, answers_auc, area_under_curve, design_size
from sandbox.analysis.humans import HumanFile
from sandbox.analysis.intervals import ALPHA, with_adjusted_p
from sandbox.analysis.outcomes import (
    EVERYONE,
    expected_indicators,
    indicators,
    order_note,
    order_of,
    outcomes,
    weighted_mean,
)
from sandbox.analysis.pairing import Pairing, Sample, samples
from sandbox.errors import InputError, suggest
from sandbox.scenario.items import Item
from sandbox.store.run import Run

TABLES = ("distances", "groups", "correlations", "estimates", "calibrated", "calibrated_answers")
_KEYS = ["condition", "wave", "question"]
_DISTANCES = [
    *("group", "distance", "uniform", "second_sample", "variance_ratio", "n_simulated", "n_human", "reason"),
    *("matched", "accuracy", "majority", "auc", "regression_accuracy", "regression_auc"),
    *("brier", *(f"brier_{way}" for way in WAYS), "ordinal_distance", "ordinal_uniform", "note"),
]
_CALIBRATED = "group option share low high human human_low human_high regression simulated n reason".split()


class Comparison:
    """`by` names a fact that splits people into groups, and `on` a linear or `logistic` regression's predictors."""

    def __init__(
        self,
        run: Run,
        humans: str | Path | HumanFile,
        by: str | None = None,
        on: Sequence[str] = (),
        finite: bool = False,
        logistic: bool = False,
    ) -> None:
        self._run, self._file, self._by = run, HumanFile.of(humans), by
        self._on, self._finite, self._logistic = on, finite, logistic
        if not run.total("SELECT COUNT(*) FROM answers"):
            raise InputError("this run has no answers", "Add a `survey` to its scenario", str(run.path))

    def table(self, name: str = "distances") -> pd.DataFrame:
        if name not in TABLES:
            raise InputError(f"there is no table {name!r}", suggest(name, TABLES))
        return getattr(self, f"_{name}")()

    def pairings(self) -> Iterator[Pairing]:
        return (pairing for sample in self._calibrations for pairing in sample.pairings)

    def verdicts(self) -> list[str]:
        """Say, for each condition and wave, how the model did against a guess and what it adds to the humans."""
        found = []
        for sample, calibration in self._calibrations.items():
            place = f"{sample.condition}, {sample.wave}: " * (len(self._calibrations) > 1)
            found += [place + text for text in (self._against_a_guess(sample), _what_it_adds(calibration)) if text]
        return found

    @cached_property
    def _calibrations(self) -> dict[Sample, Calibration]:
        return {sample: Calibration(sample, self._by) for sample in samples(self._run, self._file, self._by)}

    def _splits(self, pairing: Pairing) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
        simulated, human = pairing.simulated, pairing.human
        yield EVERYONE, simulated, human
        for name in pairing.groups if self._by else ():
            yield name, simulated[simulated["group"] == name], human[human["group"] == name]

    def _against_a_guess(self, sample: Sample) -> str:
        gaps = [answer_gap(one.item, one.simulated, one.human) for one in sample.pairings]
        if not (pairs := [(gap.distance, gap.uniform) for gap in gaps if not np.isnan(gap.distance + gap.uniform)]):
            return ""
        distance, uniform = np.mean(pairs, axis=0)
        figures = f"mean distance from people {distance:.2f}, against {uniform:.2f}"
        return f"The model alone is {'' if distance < uniform else 'no '}better than a uniform guess: {figures}."

    def _distances(self) -> pd.DataFrame:
        found = [
            {
                **pairing.keys,
                "group": group,
                **answer_gap(pairing.item, simulated, human)._asdict(),
                "n_simulated": len(simulated),
                "n_human": len(human),
                "reason": "one side has no answers" * (simulated.empty or human.empty),
                **_per_person(pairing.item, simulated, human),
                **_baselines(pairing.item, calibration.held_out(pairing.item.id), human),
                "note": order_note(pairing.item),
            }
            for sample, calibration in self._calibrations.items()
            for pairing in sample.pairings
            for group, simulated, human in self._splits(pairing)
        ]
        return pd.DataFrame(found, columns=[*_KEYS, *_DISTANCES])

    def _groups(self) -> pd.DataFrame:
        """Each group against the rest. `exaggerated` means that the simulated gap is the wider, beyond chance."""
        if not self._by:
            raise InputError("this table compares groups", "Add --by COLUMN")
        found = []
        for pairing in self.pairings():
            for group in pairing.groups:
                (simulated, noise), (human, more) = (
                    _group_gap(pairing.item, part, group) for part in (pairing.simulated, pairing.human)
                )
                p = 2 * special.ndtr(-(simulated - human).abs() / np.sqrt(noise + more))
                found += [
                    (*pairing.keys.values(), name, group, simulated[name], human[name], p[name]) for name in p.index
                ]
        table = with_adjusted_p(
            pd.DataFrame(found, columns=[*_KEYS, "outcome", "group", "simulated_gap", "human_gap", "p"])
        )
        return table.assign(
            exaggerated=(table["p_adjusted"] < ALPHA) & (table["simulated_gap"].abs() > table["human_gap"].abs())
        )

    def _correlations(self) -> pd.DataFrame:
        """Pearson's r of each pair of numbers and questions with an order, in both samples."""
        found = []
        for sample in self._calibrations:
            scored = [
                (one, _scores(one.item, one.simulated.set_index(["replicate", "agent"])), _scores(one.item, one.human))
                for one in sample.pairings
                if one.item.is_numeric or len(one.item.options) == 2 or order_of(one.item)
            ]
            for (one, *ours), (other, *theirs) in combinations(scored, 2):
                simulated, human = map(_correlation, ours, theirs)
                note = order_note(one.item, other.item)
                found.append((*one.keys.values(), other.item.id, simulated, human, simulated - human, note))
        return pd.DataFrame(found, columns=[*_KEYS, "other", "simulated_r", "human_r", "difference", "note"])

    def _estimates(self) -> pd.DataFrame:
        rows = (row for one in self._calibrations for row in estimates(one, self._on, self._finite, self._logistic))
        return pd.DataFrame(rows, columns=[*_KEYS, *ESTIMATE_COLUMNS])

    def _calibrated(self) -> pd.DataFrame:
        tables = [table for one in self._calibrations.values() for table in one.shares(self._finite)]
        if not tables:
            raise InputError("no question with options is in both", "For numbers, use --table estimates")
        return pd.concat(tables, ignore_index=True).reindex(columns=[*_KEYS, *_CALIBRATED]).astype({"n": "Int64"})

    def _calibrated_answers(self) -> pd.DataFrame:
        if not (tables := [table for one in self._calibrations.values() for table in one.answers()]):
            raise InputError("no question can be calibrated", "See the column `reason` of --table calibrated")
        columns = ["condition", "replicate", "wave", "agent", "question", "value", "probabilities", "weight"]
        return pd.concat(tables, ignore_index=True)[columns].assign(simulated=1, calibrated=1)


def _what_it_adds(calibration: Calibration) -> str:
    if (found := calibration.scores()) is None:
        return "Too few humans answered a question with options to tell whether the model adds anything."
    scores, gain = found
    figures = (
        "humans alone {humans:.3f}, a regression on the same facts {regression:.3f}, with the model {calibrated:.3f}"
    )
    adds = "adds to the humans and the regression" if gain.low > 0 else "adds nothing that can be told from chance"
    return f"The model {adds}. Error in predicting a held-out human (Brier): {figures.format(**scores)}."


def _per_person(item: Item, simulated: pd.DataFrame, human: pd.DataFrame) -> dict[str, float]:
    """`majority` is the accuracy of giving everyone the commonest human answer."""
    twins = human.dropna(subset="agent").set_index("agent")
    truth = simulated["agent"].map(twins["value"]).dropna()
    if truth.empty:
        return {"matched": 0}
    simulated, actual = simulated.loc[truth.index], outcomes(item, truth)
    found = {
        "matched": simulated["agent"].nunique(),
        "accuracy": (outcomes(item, simulated["value"]) == actual).all(axis=1).mean(),
        "majority": actual.value_counts(normalize=True).max(),
    }
    if item.has_shares:
        chances = expected_indicators(item, simulated)
        score = np.average(brier(item, chances, truth), weights=simulated["agent"].map(twins["weight"]))
        return found | {"auc": answers_auc(item, chances, truth), "brier": score}
    if item.is_numeric:
        return found | {"auc": area_under_curve(simulated["value"].astype(float), truth.astype(float))}
    return found


def _baselines(item: Item, held_out: dict[str, pd.DataFrame], human: pd.DataFrame) -> dict[str, float]:
    """Score the held-out predictions of these humans' answers."""
    if not held_out or (human := human[human.index.isin(held_out["regression"].index)]).empty:
        return {}
    chances, truth = {way: table.loc[human.index] for way, table in held_out.items()}, human["value"]
    regression = chances["regression"]
    likeliest = regression > 0.5 if item.is_independent else np.eye(len(item.options))[regression.to_numpy().argmax(1)]
    return {
        "regression_accuracy": (indicators(item, truth) == likeliest).all(axis=1).mean(),
        "regression_auc": answers_auc(item, regression, truth),
        **{f"brier_{way}": np.average(brier(item, chances[way], truth), weights=human["weight"]) for way in WAYS},
    }


def _group_gap(item: Item, answers: pd.DataFrame, group: str) -> tuple[pd.Series, pd.Series]:
    """Return the group's means minus the rest's, and the variance of that if they did not differ."""
    answers = answers[answers["group"].notna()]
    values, inside = outcomes(item, answers["value"]), answers["group"] == group
    means = [weighted_mean(values[part], answers["weight"][part]) for part in (inside, ~inside)]
    sizes = [design_size(item, answers[part]) or nan for part in (inside, ~inside)]
    return means[0] - means[1], values.var() * (1 / sizes[0] + 1 / sizes[1])


def _scores(item: Item, answers: pd.DataFrame) -> pd.DataFrame:
    """Return a number for each answer: its place in the order or, of two unordered options, 1 for the first."""
    has_order = not item.is_numeric and (item.is_ordered or len(item.options) > 2)
    values = answers["value"].map(order_of(item)) if has_order else outcomes(item, answers["value"]).iloc[:, 0]
    return pd.DataFrame({"value": values, "weight": answers["weight"]}).dropna()


def _correlation(one: pd.DataFrame, other: pd.DataFrame) -> float:
    both = one.join(other["value"].rename("other"), how="inner")
    if len(both) < 4 or both[["value", "other"]].nunique().min() < 2:
        return nan
    covariance = np.cov(both["value"], both["other"], aweights=both["weight"])
    return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])
