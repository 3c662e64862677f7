"""Fit the head of the judge `best` on data/utterances.csv, and print its cross-validated r with the labels.

The texts and their labels were written by a model. Folds hold out whole topics.
Usage: python analysis/train_judge.py [--out runs/train-judge]
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId
from sandbox.llm.loop import wait_for
from sandbox.measure.ensemble import HEAD, EnsembleJudge
from sandbox.personas.traits import TRAITS
from sandbox.study.session import open_models

PENALTY, FOLDS = 100, 5


def ridge(inputs: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Return ridge weights by feature and trait, for features in their own units."""
    scaled = (inputs - inputs.mean()) / inputs.std()
    solved = np.linalg.solve(scaled.T @ scaled + PENALTY * np.eye(scaled.shape[1]), scaled.T @ (labels - labels.mean()))
    return pd.DataFrame(solved, inputs.columns, labels.columns).div(inputs.std(), axis=0)


def fit(judge: EnsembleJudge, features: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Average the ridge with the models' untrained contrasts, so that half of the head owes nothing to these texts."""
    inputs = features.drop(columns="intercept")

    def unit(weights: pd.Series) -> pd.Series:
        weights = weights.reindex(inputs.columns, fill_value=0)
        return weights / (inputs @ weights).std()

    weights = ridge(inputs, labels)
    for trait in TRAITS:
        untrained = sum(unit(pd.Series(contrast)) for contrast in judge.zero_shot(trait))
        weights[trait] = unit(unit(weights[trait]) + unit(untrained)) * labels[trait].std()
    weights.loc["intercept"] = labels.mean() - inputs.mean() @ weights
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/train-judge"))
    data = pd.read_csv(Path(__file__).with_name("data") / "utterances.csv")
    with open_models(parser.parse_args().out) as models:
        judge, call = EnsembleJudge(models), CallId(0, "", "behavior")
        features = pd.DataFrame(wait_for(map_concurrently(lambda text: judge.features(call, text), data["text"], 32)))
    labels, fold = data[list(TRAITS)], pd.factorize(data["topic"])[0] % FOLDS
    held_out = pd.concat(features[fold == k] @ fit(judge, features[fold != k], labels[fold != k]) for k in range(FOLDS))
    print(agreement := held_out.corrwith(labels).round(3), f"mean {agreement.mean():.3f}", sep="\n")
    HEAD.write_text(json.dumps(fit(judge, features, labels).round(5).to_dict(), indent=1) + "\n")


if __name__ == "__main__":
    main()
