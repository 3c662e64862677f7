"""Survey answers as numbers: one column for a mean, or one for each option's share."""

import json

import numpy as np
import pandas as pd

from sandbox.scenario.frozen import thaw_survey
from sandbox.scenario.items import Item
from sandbox.store.run import Run

MEAN = "mean"


def survey_items(run: Run) -> dict[str, dict[str, Item]]:
    """Return each condition's items, with those that a fork asked only before it branched."""
    items: dict[str, dict[str, Item]] = {}
    for condition, settings in run.manifest.conditions.items():
        phases = [*(old for _, old in run.manifest.forked_from.get(condition, ())), settings]
        items[condition] = {
            name: item for phase in phases if phase["survey"] for name, item in thaw_survey(phase).items.items()
        }
    return items


def weighted_answers(run: Run) -> pd.DataFrame:
    """Return the answers, each with its respondent's weight."""
    columns = ["wave", "agent", "question", "value", "missing_reason", "probabilities", "variant"]
    return run.table("answers", columns).merge(run.table("agents", ["agent", "weight"]), how="left")


def indicators(item: Item, values: pd.Series) -> pd.DataFrame:
    """Return 1 or 0 for each option: chosen, ticked or put first. A missing answer gives a row of NaN."""
    codes, distinct = pd.factorize(values)
    listed = item.kind in ("multiple", "ranking")
    picks = [json.loads(value)[: 1 if item.kind == "ranking" else None] if listed else [value] for value in distinct]
    rows = [[option in picked for option in item.options] for picked in picks]
    table = np.array([*rows, [np.nan] * len(item.options)], dtype=float)
    return pd.DataFrame(table[codes], values.index, list(item.options))


def outcomes(item: Item, values: pd.Series) -> pd.DataFrame:
    """Return what is averaged: the number itself, or the options' indicators. Open text has no columns."""
    return values.astype(float).to_frame(MEAN) if item.kind in ("scale", "number") else indicators(item, values)


def expected_outcomes(item: Item, answers: pd.DataFrame) -> pd.DataFrame:
    """Return outcomes from the stored probabilities where there are any, which spares them the noise of the draw."""
    drawn = outcomes(item, answers["value"])
    stored = answers["probabilities"].dropna()
    if stored.empty:
        return drawn
    shares = pd.DataFrame(list(map(json.loads, stored)), stored.index)[list(item.options)]
    expected = (shares @ shares.columns.astype(float)).to_frame(MEAN) if item.kind == "scale" else shares
    return expected.reindex(drawn.index).fillna(drawn)


def weighted_mean(table: pd.DataFrame, weights: pd.Series) -> pd.Series:
    """Return each column's weighted mean over the rows that have it."""
    return table.mul(weights, axis=0).sum(min_count=1) / table.notna().mul(weights, axis=0).sum()


def effective_size(weights: pd.Series) -> float:
    """Return Kish's effective sample size."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.sum() else 0.0
