"""How many written answers are read, at the first try and with the second? Prints every reply, and each value.

Usage: python -m analysis.reply_reading [--out DIR] [--model ID] [--base-url URL] [--people 10]
"""

from typing import Any

import sandbox
from analysis.studies import arguments, show

AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
QUESTIONS: list[dict[str, Any]] = [
    {"type": "choice", "text": "Do you own a bicycle?", "options": ["Yes", "No"]},
    {"type": "choice", "text": "How do you usually travel?", "options": ["Car", "Bus", "Train", "On foot"]},
    {"type": "choice", "text": "Most people can be trusted.", "options": AGREEMENT},
    {"type": "choice", "text": "Taxes are", "options": ["Too high", "About right", "Too low"]},
    {"type": "scale", "text": "How satisfied are you with your life?", "min": 0, "max": 10},
    {"type": "scale", "text": "How much do you enjoy cooking?", "min": 1, "max": 5},
    {"type": "number", "text": "How many hours a week do you watch television?", "min": 0, "max": 168},
    {"type": "number", "text": "How many dollars do you spend on food in a month?", "min": 0, "max": 10_000},
    {"type": "multiple", "text": "Which of these do you read?", "options": ["Novels", "News", "Poetry"]},
    {"type": "ranking", "text": "Rank these by how much they matter to you.", "options": ["Money", "Time", "Friends"]},
]


def main() -> None:
    parser = arguments(__doc__, "runs/reply-reading")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--people", type=int, default=10)
    options = parser.parse_args()
    questions = [{"id": f"q{number}", **question} for number, question in enumerate(QUESTIONS)]
    study: dict[str, Any] = {"name": "reply-reading", "seed": 62, "population": {"size": options.people}}
    study["survey"] = {"questions": questions, "elicit": "text"}
    if options.model:
        study["model"] = {"id": options.model, "base_url": options.base_url}
    run = sandbox.run_study(study, options.out, report=False)
    answers, replies = run.table("answers"), run.table("calls").sort_values("index")
    replies["question"] = replies["index"].str.extract(r"(q\d+)")
    both = replies.groupby(["question", "agent"])["reply"].agg(list).reset_index()
    print(both.merge(answers[["question", "agent", "value", "missing_reason"]]).to_csv(index=False))
    read = answers["value"].notna()
    shares = answers[["question"]].assign(first_try=read & ~answers["second_ask"].eq(True), either_try=read)
    by_question = shares.groupby("question").mean()
    show("Share read", by_question)
    show("Over all questions", by_question.mean().to_frame("share"))


if __name__ == "__main__":
    main()
