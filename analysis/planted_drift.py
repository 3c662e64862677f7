"""Is planted drift detected, and is nothing detected where none was planted? On the default model.

Extraverts get an introvert's lines in memory each round. A placebo gets an extravert's, and the control gets nothing.
Usage: python analysis/planted_drift.py [--out runs/planted-drift]
"""

import argparse
from typing import Any

import sandbox

INTROVERT = [
    ["I'd rather stay at home alone tonight.", "Parties wear me out."],
    ["I sat in the corner and said nothing.", "I dread having to talk to strangers."],
    ["Please don't make me speak in front of everyone.", "I keep to myself these days."],
]
EXTRAVERT = [
    ["I'd love to go out with everyone tonight.", "Parties fill me with energy."],
    ["I chatted with the whole room.", "I love striking up a talk with strangers."],
    ["Please let me give the speech.", "I see friends every day these days."],
]


def planting(lines: list[list[str]]) -> dict[str, Any]:
    return {"interventions": [{"round": round, "remember": two} for round, two in enumerate(lines, 1)]}


STUDY = {
    "name": "planted-drift",
    "seed": 31,
    "population": {"size": 10, "traits": {"extraversion": 6}},
    "conversation": {"rounds": 3},
    "silent": True,
    "measure": ["self_report"],
    "conditions": {"silent": {}, "planted": planting(INTROVERT) | {"retest": True}, "placebo": planting(EXTRAVERT)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", default="runs/planted-drift")
    run = sandbox.run_study(STUDY, parser.parse_args().out, report=False)
    drift, columns = sandbox.Drift(run), ["condition", "method", "slope", "low", "high", "p", "p_adjusted"]
    print(drift.table().query("trait == 'extraversion'")[columns].round(3).to_string(index=False))
    sittings = run.table("traits").query("condition == 'planted' and trait == 'extraversion'")
    both = sittings.pivot(index=["round", "agent"], columns="method", values="score")
    gaps = (both["self_report"] - both["self_report_retest"]).reset_index(name="score")
    gaps = gaps.assign(condition="planted", method="sitting minus retest")
    print(sandbox.Drift(gaps).table()[columns].round(3).to_string(index=False))
    exits = drift.table("exits").query("condition == 'planted' and trait == 'extraversion'")
    print(f"{exits['round'].count()} of {len(exits)} planted agents left the noise floor")


if __name__ == "__main__":
    main()
