"""Run scenarios/opinions.yaml on the default model, and print drift, spread and influence.

Usage: python -m analysis.opinion_study [--out DIR]
"""

import sandbox
from analysis.studies import arguments, show


def main() -> None:
    run = sandbox.run_study("opinions", arguments(__doc__, "runs/opinions").parse_args().out, report=False)
    drift = sandbox.Drift(run)
    for name in ("agreement", "placebo", "spread", "influence", "convergence"):
        show(name, drift.table(name).query("trait == 'stance'"))


if __name__ == "__main__":
    main()
