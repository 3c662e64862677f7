"""Simulated answers against human ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from math import nan
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from sandbox.analysis.gaps import answer_gap, area_under_curve
from sandbox.analysis.humans import Humans, read_humans
from sandbox.analysis.intervals import ALPHA, with_adjusted_p
from sandbox.analysis.outcomes import (
    effective_size,
    expected_outcomes,
    outcomes,
    survey_items,
    weighted_answers,
    weighted_mean,
)
from sandbox.analysis.powered import POWERED_COLUMNS, prediction_powered
from sandbox.analysis.respondent_file import has_real_ids, is_respondent_file
from sandbox.errors import InputError, suggest, warn
from sandbox.files.numerals import readings
from sandbox.files.tables import find_column, require_column
from sandbox.personas.respondents import Variable, ids_of
from sandbox.scenario.items import Item
from sandbox.store.run import Run

EVERYONE = "all"
TABLES = ("distances", "groups", "correlations", "estimates")
MAX_GROUPS = 50
Record = dict[str, Any]


@dataclass(frozen=True)
class Pairing:
    """One item in one condition and wave. Both frames have `value`, `weight`, `group` and `agent`."""

    keys: Record
    item: Item
    simulated: pd.DataFrame
    human: pd.DataFrame
    sampled: pd.Series
    """The ids of the humans who answered anything."""


class Comparison:
    """`by` names a fact that splits people into groups, and `on` the predictors of a regression."""

    def __init__(
        self, run: Run, humans: str | Path, by: str | None = None, on: Sequence[str] = (), finite: bool = False
    ) -> None:
        self._run, self._path, self._by, self._on, self._finite = run, Path(humans), by, on, finite
        self._answers, self._agents = weighted_answers(run), run.table("agents")
        self._has_real_ids = cache(partial(has_real_ids, run))  # It reads the respondent file.
        if self._answers.empty:
            raise InputError("this run has no answers", "Add a `survey` to its scenario", str(run.path))

    def table(self, name: str = "distances") -> pd.DataFrame:
        if name not in TABLES:
            raise InputError(f"there is no table {name!r}", suggest(name, TABLES))
        return getattr(self, f"_{name}")()

    def pairings(self) -> Iterator[Pairing]:
        items = survey_items(self._run)
        for (condition, wave), answers in self._answers.groupby(["condition", "wave"], sort=False):
            population = self._run.manifest.conditions[condition]["population"]
            codebook = {name: Variable(**variable) for name, variable in population["codebook"].items()}
            humans = read_humans(self._path, items[condition], codebook, wave)
            answers, people = self._grouped(answers, self._people(condition, humans), humans)
            sampled = people["agent"][humans.answers.notna().any(axis=1)]
            for question, rows in answers.groupby("question", sort=False):
                if question in humans.answers:
                    keys = {"condition": condition, "wave": wave, "question": question}
                    both = (rows, people.assign(value=humans.answers[question]))
                    simulated, human = (part[part["value"].notna() & (part["weight"] > 0)] for part in both)
                    yield Pairing(keys, items[condition][question], simulated, human, sampled)

    def _people(self, condition: str, humans: Humans) -> pd.DataFrame:
        """Return each human's `agent`, and its `weight`: the file's, or else that agent's."""
        people = pd.DataFrame({"agent": None, "weight": humans.weights}, humans.table.index)
        if self._has_real_ids(condition):
            people["agent"] = humans.ids
        elif is_respondent_file(self._run, condition, self._path):
            people["agent"] = ids_of(humans.table)
        weights = people["agent"].map(self._respondents(condition)["weight"])
        if 0 < weights.count() < len(people):
            warn(f"only {weights.count()} of {len(people)} humans have a respondent's id. Estimates use only those.")
        return people if humans.weights is not None else people.assign(weight=weights.fillna(weights.mean()).fillna(1))

    def _respondents(self, condition: str) -> pd.DataFrame:
        people = self._agents[(self._agents["condition"] == condition) & (self._agents["weight"] > 0)]
        return people.drop_duplicates("agent").set_index("agent")

    def _grouped(
        self, answers: pd.DataFrame, people: pd.DataFrame, humans: Humans
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        if not self._by:
            return answers.assign(group=EVERYONE), people.assign(group=EVERYONE)
        facts = self._agents[["condition", "replicate", "agent"]].assign(
            group=self._agents[require_column(self._agents, self._by)].astype(str)
        )
        if facts["group"].nunique() > MAX_GROUPS:
            raise InputError(f"{self._by} has more than {MAX_GROUPS} values", "Group people by a coarser fact")
        answers = answers.merge(facts, how="left")
        is_listed = any(
            one["population"]["file"] or one["population"]["cards"] for one in self._run.manifest.conditions.values()
        )
        if is_listed and not find_column(humans.table, self._by) and (humans.ids is not None or people["agent"].any()):
            return answers, people.assign(group=people["agent"].map(answers.groupby("agent")["group"].first()))
        spelling = {name.casefold(): name for name in facts["group"].dropna().unique()}
        groups = humans.table[require_column(humans.table, self._by)].str.casefold().map(spelling)
        if groups.isna().all():
            raise InputError(
                f"no human's {self._by} is one of the run's", f"Use: {', '.join(spelling.values())}", str(self._path)
            )
        return answers, people.assign(group=groups)

    def _groups_of(self, pairing: Pairing) -> list[str]:
        return sorted(set(pairing.simulated["group"].dropna()) - {""}) if self._by else []

    def _distances(self) -> pd.DataFrame:
        found = []
        for pairing in self.pairings():
            splits = [
                (name, *(part[part["group"] == name] for part in (pairing.simulated, pairing.human)))
                for name in self._groups_of(pairing)
            ]
            for group, simulated, human in [(EVERYONE, pairing.simulated, pairing.human), *splits]:
                found.append(
                    pairing.keys
                    | {"group": group}
                    | answer_gap(pairing.item, simulated, human)
                    | _per_person(pairing.item, simulated, human)
                )
        return pd.DataFrame(found)

    def _groups(self) -> pd.DataFrame:
        """Each group against the rest. `exaggerated` means that the simulated gap is the wider, beyond chance."""
        if not self._by:
            raise InputError("this table compares groups", "Add --by COLUMN")
        found = []
        for pairing in self.pairings():
            for group in self._groups_of(pairing):
                (simulated, noise), (human, more) = (
                    _group_gap(pairing.item, part, group) for part in (pairing.simulated, pairing.human)
                )
                p = 2 * special.ndtr(-(simulated - human).abs() / np.sqrt(noise + more))
                found += [
                    pairing.keys
                    | {
                        "outcome": name,
                        "group": group,
                        "simulated_gap": simulated[name],
                        "human_gap": human[name],
                        "p": p[name],
                    }
                    for name in p.index
                ]
        table = with_adjusted_p(pd.DataFrame(found))
        return table.assign(
            exaggerated=(table["p_adjusted"] < ALPHA) & (table["simulated_gap"].abs() > table["human_gap"].abs())
        )

    def _correlations(self) -> pd.DataFrame:
        """Pearson's r of each pair of scales, numbers and two-option questions, in both samples."""
        usable = [one for one in self.pairings() if one.item.kind in ("scale", "number") or len(one.item.options) == 2]
        found = []
        for one, other in combinations(usable, 2):
            if (keys := one.keys) | {"question": ""} == other.keys | {"question": ""}:
                simulated = (
                    _first_outcome(part.item, part.simulated.set_index(["replicate", "agent"])) for part in (one, other)
                )
                human = (_first_outcome(part.item, part.human) for part in (one, other))
                found.append(
                    keys
                    | {"other": other.item.id, "simulated_r": _correlation(*simulated), "human_r": _correlation(*human)}
                )
        table = pd.DataFrame(found, columns=["condition", "wave", "question", "other", "simulated_r", "human_r"])
        return table.assign(difference=table["simulated_r"] - table["human_r"])

    def _estimates(self) -> pd.DataFrame:
        found = []
        for pairing in self.pairings():
            item, simulated, people = pairing.item, pairing.simulated, self._respondents(pairing.keys["condition"])
            design = self._design(people)
            predicted = expected_outcomes(item, simulated).groupby(simulated["agent"]).mean().reindex(design.index)
            predicted = predicted.fillna(predicted.mean()).fillna(0)  # Dropping those without one would bias it.
            values = pairing.human.dropna(subset="agent").set_index("agent")["value"]
            observed, weights = outcomes(item, values).reindex(design.index), people["weight"][design.index]
            sampled = design.index.isin(pairing.sampled)
            for outcome in predicted:
                known, guessed = observed[outcome].to_numpy(), predicted[outcome].to_numpy()
                results = prediction_powered(
                    design.to_numpy(), guessed, known, weights.to_numpy(), self._finite, sampled
                )
                keys = pairing.keys | {"outcome": outcome}
                if isinstance(results, str):
                    found.append(keys | {"reason": results})
                else:
                    found += [keys | {"term": term} | one.row() for term, one in zip(design, results, strict=True)]
        columns_of = ["condition", "wave", "question", "outcome", "term", *POWERED_COLUMNS, "reason"]
        return pd.DataFrame(found, columns=columns_of)

    def _design(self, people: pd.DataFrame) -> pd.DataFrame:
        """Return an intercept and the predictors, for those who have them all. Words become dummies."""
        facts = people[[require_column(people, name) for name in self._on]].astype(str).replace("", nan).dropna()
        parts = [pd.Series(1.0, facts.index, name="intercept" if self._on else "mean")]
        for name, texts in facts.items():
            values = texts.map(lambda text: next(iter(readings(text).values()), nan))
            parts.append(
                values
                if values.notna().all()
                else pd.get_dummies(texts, prefix=str(name), prefix_sep="=", drop_first=True, dtype=float)
            )
        return pd.concat(parts, axis=1)


def _per_person(item: Item, simulated: pd.DataFrame, human: pd.DataFrame) -> Record:
    """`majority` is the accuracy of giving everyone the commonest human answer."""
    truth = simulated["agent"].map(human.dropna(subset="agent").set_index("agent")["value"]).dropna()
    if truth.empty:
        return {"matched": 0, "accuracy": nan, "majority": nan, "auc": nan}
    simulated, actual = simulated.loc[truth.index], outcomes(item, truth)
    same = (outcomes(item, simulated["value"]) == actual).all(axis=1)
    is_binary = item.kind == "choice" and len(item.options) == 2
    auc = area_under_curve(expected_outcomes(item, simulated).iloc[:, 0], actual.iloc[:, 0] == 1) if is_binary else nan
    majority = actual.value_counts(normalize=True).max()
    return {"matched": simulated["agent"].nunique(), "accuracy": same.mean(), "majority": majority, "auc": auc}


def _group_gap(item: Item, answers: pd.DataFrame, group: str) -> tuple[pd.Series, pd.Series]:
    """Return the group's means minus the rest's, and the variance of that if they did not differ."""
    answers = answers[answers["group"].fillna("") != ""]
    values, inside = outcomes(item, answers["value"]), answers["group"] == group
    means = [weighted_mean(values[part], answers["weight"][part]) for part in (inside, ~inside)]
    sizes = [effective_size(answers["weight"][part]) or nan for part in (inside, ~inside)]
    return means[0] - means[1], values.var() * (1 / sizes[0] + 1 / sizes[1])


def _first_outcome(item: Item, answers: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"value": outcomes(item, answers["value"]).iloc[:, 0], "weight": answers["weight"]})


def _correlation(one: pd.DataFrame, other: pd.DataFrame) -> float:
    both = one.join(other["value"].rename("other"), how="inner")
    if len(both) < 4 or both[["value", "other"]].nunique().min() < 2:
        return nan
    covariance = np.cov(both["value"], both["other"], aweights=both["weight"])
    return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])
