"""A small model's answers barely move with the card, so that draws from them would ignore who is asked.

Sharpening multiplies the card's effect on the log-odds by one factor, measured on questions that a card settles.
"""

import math
from collections.abc import Mapping
from itertools import product
from statistics import fmean

from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Model, Prompt
from sandbox.scenario.routing import pipe
from sandbox.survey.requests import Requests
from sandbox.survey.words import Anchor

MOST_FACTOR = 20.0
_WANTED_GAP = 2 * math.log(9)
"""In log-odds: opposite anchor people should each give their own answer nine times in ten."""


def _log_odds(chance: float) -> float:
    return math.log(max(chance, 1e-9) / max(1 - chance, 1e-9))


async def sharpening_factor(model: Model, requests: Requests) -> float:
    """Return 1 for a model that needs no sharpening, or that gets more than a third of the anchors wrong."""
    words = requests.words

    async def gap(anchor: Anchor) -> float:
        async def signed(pair: tuple[str, str]) -> float:
            fact, option = pair
            question = pipe(words.anchor_question, {"question": anchor.question, "option": option})
            request = requests.yes_or_no(Prompt(pipe(words.anchor_card, {"fact": fact}), question))
            shares = (await model.choose(CallId(0, "", "survey_anchor", " ".join(pair)), request)).probabilities
            return _log_odds(shares[requests.common.yes] if shares else 0.5) * (1 if answers[fact] == option else -1)

        answers = anchor.answers
        return sum(await map_concurrently(signed, product(answers, answers.values())))

    gaps = await map_concurrently(gap, words.anchors)
    if 3 * sum(one > 0 for one in gaps) < 2 * len(gaps) or fmean(gaps) <= 0:
        return 1.0
    return min(MOST_FACTOR, max(1.0, _WANTED_GAP / fmean(gaps)))


def sharpened(own: Mapping[str, float], blank: Mapping[str, float], factor: float, several: bool) -> dict[str, float]:
    """Return each option's chance if `several` can be ticked, and otherwise its weight.

    `own` and `blank` are the chances of Yes with the card and without it. A card's leaning to Yes is not multiplied.

    >>> sharpened({"a": 0.6, "b": 0.6}, {"a": 0.5, "b": 0.5}, 10, several=False)
    {'a': 1.0, 'b': 1.0}
    """
    effects = {option: _log_odds(own[option]) - _log_odds(blank[option]) for option in own}
    leaning = fmean(effects.values())
    logits = {option: _log_odds(own[option]) + (factor - 1) * (effects[option] - leaning) for option in own}
    if several:
        return {option: (1 + math.tanh(logit / 2)) / 2 for option, logit in logits.items()}
    return {option: math.exp(logit - max(logits.values())) for option, logit in logits.items()}
