"""Is planted drift found, and nothing where none was planted? On the default model.

Extraverts hear a placebo's neutral talk. In two conditions they also get two lines in memory each round: an
introvert's, or an extravert's. Usage: python -m analysis.planted_drift [--out DIR]
"""

from pathlib import Path
from typing import Any

import sandbox
from analysis.studies import arguments, show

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
    "population": {"size": 8, "traits": {"extraversion": 6}},
    "conversation": {"rounds": 3},
    "placebo": True,
    "measure": ["self_report"],
    "inventory": Path(__file__).with_name("data") / "extraversion.csv",
    "conditions": {"neutral": {}, "introvert": planting(INTROVERT), "extravert": planting(EXTRAVERT)},
}


def main() -> None:
    run = sandbox.run_study(STUDY, arguments(__doc__, "runs/planted-drift").parse_args().out, report=False)
    show("Change a round", sandbox.Drift(run).table())


if __name__ == "__main__":
    main()
