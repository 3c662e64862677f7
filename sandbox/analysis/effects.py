"""What moved the answers: randomised wordings, conjoint attributes, and the time between waves."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sandbox.analysis.intervals import Estimate, Ratio, estimate, with_adjusted_p
from sandbox.analysis.outcomes import outcomes, survey_items, weighted_answers
from sandbox.analysis.panel import in_order
from sandbox.scenario.items import Item
from sandbox.scenario.references import WORDING
from sandbox.store.run import Run

_COLUMNS = ["low", "high", "p", "n", "reason"]


def treatment_effects(run: Run) -> pd.DataFrame:
    """Return each level's effect against its factor's first: for a conjoint, the AMCE (Hainmueller et al., 2014).

    Estimates are weighted differences in means, with errors clustered by respondent.
    """
    items, answers, found = survey_items(run), weighted_answers(run).dropna(subset=["variant", "value"]), []
    asked = zip(answers["condition"], answers["question"], strict=True)
    answers["asked"] = [
        item.question.id if item.question.attributes else item.id for item in (items[c][q] for c, q in asked)
    ]
    for (condition, wave, question), rows in answers[answers["weight"] > 0].groupby(
        ["condition", "wave", "asked"], sort=False
    ):
        item = items[condition][rows["question"].iloc[0]]
        levels = {name: order for one in items[condition].values() for name, order in one.question.factors.items()}
        levels |= {WORDING: tuple(item.question.variants)} | item.question.attributes
        keys = {"condition": condition, "wave": wave, "question": question}
        found += [keys | effect for effect in _effects(*_cases(item, rows), levels)]
    columns = ["condition", "wave", "question", "outcome", "factor", "level", "reference", "effect", *_COLUMNS]
    return with_adjusted_p(pd.DataFrame(found, columns=columns))


def _cases(item: Item, rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return respondents, treatments and outcomes, row by row. Each profile of a conjoint is a row."""
    variants = list(map(json.loads, rows["variant"]))
    if not item.question.attributes:
        return rows, pd.DataFrame(variants, rows.index), outcomes(item, rows["value"])
    chosen = outcomes(item, rows["value"]).to_numpy().ravel()
    profiles = pd.DataFrame([variant[profile] for variant in variants for profile in item.options])
    return rows.loc[rows.index.repeat(len(item.options))].reset_index(), profiles, pd.DataFrame({"chosen": chosen})


def _effects(
    people: pd.DataFrame, treatments: pd.DataFrame, results: pd.DataFrame, levels: dict[str, tuple[str, ...]]
) -> Iterator[dict[str, Any]]:
    for outcome in results:
        for factor in treatments:
            reference, *others = levels[factor]
            for level in others:
                used = treatments[factor].isin([reference, level])
                effect = _difference(results[outcome][used], treatments[factor][used] == level, people[used])
                yield {"outcome": outcome, "factor": factor, "level": level, "reference": reference} | effect.row(
                    "effect"
                )


def _difference(outcome: pd.Series, treated: pd.Series, people: pd.DataFrame) -> Estimate:
    from statsmodels.regression.linear_model import WLS

    if min(people["agent"][side].nunique() for side in (treated, ~treated)) < 2:
        return Estimate(reason="each level needs two respondents")
    if outcome.nunique() < 2:
        return Estimate(reason="everyone gave the same answer")
    model = WLS(outcome.to_numpy(), np.column_stack([np.ones(len(treated)), treated]), people["weight"].to_numpy())
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": pd.factorize(people["agent"])[0]}, use_t=True)
    low, high = fit.conf_int()[1]
    return Estimate(fit.params[1], low, high, fit.pvalues[1], people["agent"].nunique())


def wave_changes(run: Run) -> pd.DataFrame:
    """Return each later wave minus the first, among those who answered in both. With replicates the run is the unit."""
    items, answers, found = survey_items(run), weighted_answers(run).dropna(subset="value"), []
    last_talks = run.table("groups", ["agent", "conversation"]).drop_duplicates(
        ["condition", "replicate", "agent"], keep="last"
    )
    answers = answers.merge(last_talks, how="left").fillna({"conversation": -1}).astype({"conversation": int})
    answers = answers.assign(replicate=in_order(answers["replicate"]), agent=in_order(answers["agent"]))
    for (condition, question), rows in answers.groupby(["condition", "question"], sort=False):
        first, *later = rows["wave"].unique()
        for wave in later:
            both = rows[rows["wave"] == wave].merge(
                rows[rows["wave"] == first], on=["replicate", "agent"], suffixes=("", "_first")
            )
            after, before = (outcomes(items[condition][question], both[column]) for column in ("value", "value_first"))
            for outcome in after if len(both) else ():
                change = after[outcome] - before[outcome]
                result = estimate(Ratio.of(both, change * both["weight"], both["weight"]))
                result = result if change.any() else Estimate(0.0, reason="nobody's answer changed")
                keys = {"condition": condition, "question": question, "outcome": outcome, "first": first, "wave": wave}
                found.append(keys | result.row("change"))
    columns = ["condition", "question", "outcome", "first", "wave", "change", *_COLUMNS, "unit", "covers"]
    return with_adjusted_p(pd.DataFrame(found, columns=columns))
