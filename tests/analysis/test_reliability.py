"""Scales, on data that the test makes, against values worked out another way."""

import numpy as np
import pandas as pd
import pytest

from tests.helpers import write

KEY = "id,trait,key\na,t,1\nb,t,1\nc,t,-1\nd,t,1\n"


def hoyt(table):
    """Alpha from a two-way analysis of variance (Hoyt, 1941), which shares no step with the covariance formula."""
    values = table.to_numpy()
    people, items = values.shape
    residuals = values - values.mean(axis=0) - values.mean(axis=1, keepdims=True) + values.mean()
    return 1 - np.square(residuals).sum() / ((people - 1) * (items - 1)) / (items * values.mean(axis=1).var(ddof=1))


@pytest.fixture
def scored():
    """Answers from 1 to 6 with the third item turned round, as they count. The file has it as it was given."""
    random = np.random.default_rng(0)
    values = (3.5 + random.normal(size=(200, 1)) + random.normal(size=(200, 4))).round().clip(1, 6)
    table = pd.DataFrame(values, columns=list("abcd"))
    table.loc[:19, "a"] = np.nan
    table.assign(c=7 - table["c"]).fillna(-99).astype(int).to_csv("answers.csv", index_label="id")
    return table


def scale(cli, *flags):
    return cli("scale", "answers.csv", "--key", write("key.csv", KEY), "--missing", "-99", *flags).table


def test_alpha_equals_hoyts(cli, scored):
    found, means = scale(cli).iloc[0], scored.mean(axis=1)
    assert found["alpha"] == pytest.approx(hoyt(scored.dropna()), abs=1e-6)
    assert list(found[["items", "n", "mean", "sd"]]) == pytest.approx([4, 180, means.mean(), means.std()])
    pairs = scored.cov().to_numpy()
    assert found["alpha_pairwise"] == pytest.approx(16 * pairs[np.triu_indices(4, 1)].mean() / pairs.sum())
    assert found["omega"] == pytest.approx(found["alpha"], abs=0.005)  # The loadings are equal.


def test_items_and_scores(cli, scored):
    whole, third = scored.dropna(), scale(cli, "--table", "items").iloc[2]
    assert third["alpha_without"] == pytest.approx(hoyt(whole[list("abd")]))
    assert third["item_total"] == pytest.approx(np.corrcoef(whole["c"], whole["a"] + whole["b"] + whole["d"])[0, 1])
    assert list(scale(cli, "--table", "scores")["t"]) == pytest.approx(list(scored.mean(axis=1)))
    wider = scale(cli, "--table", "scores", "--min", "0", "--max", "9")["t"]
    assert list(wider) == pytest.approx(list(scored.assign(c=scored["c"] + 2).mean(axis=1)))
