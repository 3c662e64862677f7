"""Assigned against measured traits: 24 generated people talk for 6 rounds on the default model.

The seed and the topic were not used in tuning. Usage: python analysis/trait_recovery.py [--out runs/trait-recovery]
"""

import argparse

import sandbox

STUDY = {
    "name": "trait-recovery",
    "seed": 2718,
    "population": {"size": 24},
    "network": {"kind": "watts_strogatz", "k": 4, "p": 0.1},
    "conversation": {"topic": "Should children get a phone before they are twelve?", "rounds": 6, "group_size": 3},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", default="runs/trait-recovery")
    drift = sandbox.Drift(sandbox.run_study(STUDY, parser.parse_args().out))
    table = drift.table("agreement").query("one == 'assigned'").pivot(index="other", columns="trait", values="r")
    print("r across agents, between the assigned value and the agent's mean score")
    print(table.assign(mean=table.mean(axis=1)).round(3).to_string())
    single = drift.panel.groupby(["method", "trait"]).apply(lambda rows: rows["score"].corr(rows["assigned"])).unstack()
    print("r across single measurements", single.assign(mean=single.mean(axis=1)).round(3).to_string(), sep="\n")
    print(drift.table("leaks").to_string(index=False))


if __name__ == "__main__":
    main()
