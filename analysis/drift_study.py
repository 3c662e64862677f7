"""Run conditions of scenarios/drift.yaml on the default model, and print drift against the placebo.

Usage: python -m analysis.drift_study [--out DIR] [--conditions placebo talk ...] [--replicates 1]
"""

import sandbox
from analysis.studies import arguments, ready_study, show


def main() -> None:
    parser = arguments(__doc__, "runs/drift")
    parser.add_argument("--conditions", nargs="+", default=["placebo", "talk"])
    parser.add_argument("--replicates", type=int, default=1)
    options, study = parser.parse_args(), ready_study("drift")
    conditions = {name: study["conditions"][name] | {"retest": False} for name in options.conditions}
    study |= {"conditions": conditions, "replicates": options.replicates, "sittings": {}}
    drift = sandbox.Drift(sandbox.run_study(study, options.out, report=False))
    for name in ("curve", "erosion", "placebo", "shape"):
        show(name, drift.table(name).query("trait == 'all'"))


if __name__ == "__main__":
    main()
