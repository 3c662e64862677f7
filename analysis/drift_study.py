"""Run scenarios/drift.yaml on the default model, draw its figures, and print drift and each remedy's effect and cost.

Usage: python analysis/drift_study.py [--out runs/drift] [--replicates 1]
"""

import argparse

import sandbox

SHOWN = ["low", "high", "p", "p_adjusted", "reason"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", default="runs/drift")
    parser.add_argument("--replicates", type=int, default=1)
    options = parser.parse_args()
    run = sandbox.run_study("drift", options.out, overrides={"replicates": options.replicates}, report=False)
    sandbox.write_report(run, formats=["pdf", "svg"])
    drift = sandbox.Drift(run, reference="talk")
    for name, columns in {
        "erosion": ["slope", *SHOWN],
        "default": ["pull", *SHOWN],
        "influence": ["pull", "baseline", "p", "p_adjusted", "reason"],
        "contrasts": ["measure", "difference", "effect_size", *SHOWN],
    }.items():
        table = drift.table(name).query("trait == 'all'")[["condition", "method", *columns]]
        print(name, table.round(3).to_string(index=False), sep="\n", end="\n\n")
    print(drift.table("costs").round(0).to_string(index=False))


if __name__ == "__main__":
    main()
