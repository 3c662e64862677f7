"""Assigned against measured traits of 24 generated people on the default model, with and without help.

The seed and the topic were not used in tuning. Usage: python -m analysis.trait_recovery [--out DIR] [--rounds 2]
"""

import sandbox
from analysis.studies import arguments, show

TALK = {"topic": "Should children get a phone before they are twelve?", "group_size": 3}
HELP = {"remedies": {"coach": True, "ban_words": True}, "model": {"guidance": 0.5}}


def main() -> None:
    parser = arguments(__doc__, "runs/trait-recovery")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    talk = {"conversation": TALK | {"rounds": options.rounds}, "measure": ["behavior"]}
    conditions = {"card alone": {"measure": ["self_report"]}, "plain": talk, "helped": talk | HELP}
    study = {"name": "trait-recovery", "seed": 2718, "population": {"size": 24}, "conditions": conditions}
    drift = sandbox.Drift(sandbox.run_study(study, options.out, report=False))
    agreement = drift.table("agreement").query("one == 'assigned'")
    table = agreement.pivot(index=["condition", "other"], columns="trait", values="r")
    show(
        "r across agents, between the assigned value and the agent's mean score", table.assign(mean=table.mean(axis=1))
    )
    show("Leaks", drift.table("leaks"))


if __name__ == "__main__":
    main()
