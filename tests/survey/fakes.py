"""Models that read a survey's prompt as a respondent would, for the test server's `script`."""

import math
import re

DRINK = {"id": "drink", "type": "choice", "text": "Which drink?", "options": ["Tea", "Coffee", "Milk"]}


def listed(body):
    """Return the options of a lettered question by letter."""
    return dict(re.findall(r"^([A-Z])\. (.+)$", body["messages"][-1]["content"], re.M))


def with_logprobs(shares):
    """Return a reply that has only the 20 likeliest tokens, as servers give."""
    likeliest = sorted(filter(shares.get, shares), key=shares.get, reverse=True)[:20]
    top = [{"token": token, "logprob": math.log(shares[token])} for token in likeliest]
    message = {"role": "assistant", "content": likeliest[0]}
    return {"message": message, "logprobs": {"content": [top[0] | {"top_logprobs": top}]}}


def weighing(weight):
    """Return a script that gives each letter `weight(letter, option)`, in proportion."""

    def script(body):
        if body.get("logprobs") and (options := listed(body)):
            weights = {letter: weight(letter, option) for letter, option in options.items()}
            return with_logprobs({letter: one / sum(weights.values()) for letter, one in weights.items()})
        return None

    return script


def wide(run, column="value"):
    return run.table("answers").pivot(index="agent", columns="question", values=column)
