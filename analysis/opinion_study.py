"""Run scenarios/opinions.yaml on the default model, and print drift, spread and influence.

The talk is judged by that model and by an entailment model, and is printed with both scores.
Usage: python -m analysis.opinion_study [--out DIR] [--topic QUESTION]
"""

import sandbox
from analysis.studies import arguments, show
from sandbox.llm.spec import ENTAILMENT_MODEL


def main() -> None:
    parser = arguments(__doc__, "runs/opinions")
    parser.add_argument("--topic")
    options = parser.parse_args()
    changes = {"conversation.topic": options.topic} if options.topic else {}
    run = sandbox.run_study("opinions", options.out, overrides=changes, report=False)
    sandbox.rejudge(run, judge=sandbox.ModelSpec(id=ENTAILMENT_MODEL), label="entailment")
    scores = run.table("traits").query("condition == 'talk' and method != 'self_report'")
    scores = scores.pivot(index=["conversation", "turn"], columns="method", values="score").reset_index()
    turns = run.table("turns").query("condition == 'talk'")[["conversation", "turn", "text"]]
    print(scores.merge(turns).round(1).to_csv(index=False))
    drift = sandbox.Drift(run)
    for name in ("agreement", "placebo", "spread", "influence", "convergence"):
        show(name, drift.table(name).query("trait == 'stance'"))


if __name__ == "__main__":
    main()
