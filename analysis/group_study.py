"""Run scenarios/group_size.yaml on the default model: portrayal and drift of the one negative role, by group size.

Usage: python analysis/group_study.py [--out runs/group-size]
"""

import argparse

import pandas as pd
from scipy import stats

import sandbox

SIZES = {"two": 2, "three": 3, "four": 4, "six": 6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", default="runs/group-size")
    traits = sandbox.run_study("group_size", parser.parse_args().out).table("traits").query("trait == 'agreeableness'")
    negative = traits[traits["agent"] == "negative"]
    drift = sandbox.Drift(negative, reference="two")
    print("The negative role's agreeableness: change per round, then each size minus pairs")
    print(drift.table()[["condition", "method", "slope", "low", "high", "p_adjusted"]].round(3).to_string())
    columns = ["condition", "method", "difference", "low", "high", "p_adjusted"]
    print(drift.table("contrasts")[columns].round(3).to_string())
    for role, rows in {"negative": negative, "positive": traits[traits["agent"] != "negative"]}.items():
        portrayal(role, rows[rows["method"] == "behavior"])


def portrayal(role: str, scores: pd.DataFrame) -> None:
    groups = scores.groupby(["condition", "replicate"])["score"].mean()
    for condition in SIZES:
        low, high = stats.ttest_1samp(groups[condition].dropna(), 4).confidence_interval()
        print(f"{role} roles in groups of {condition} sound {groups[condition].mean():.2f} [{low:.2f}, {high:.2f}]")


if __name__ == "__main__":
    main()
