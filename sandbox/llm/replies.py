"""From what a server wrote to a Reply."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sandbox.llm.interface import Choose, Generate, Reply, Status

_THOUGHTS = re.compile(r"\A.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*\Z", re.S | re.I)
_FENCE = re.compile(r"```\w*\s*(.*?)```", re.S)
_DECORATION = " \t\n\"'*_`([.,:;!)]"
_LEAST_MASS = 0.01
_REFUSAL = re.compile(
    r"\W*(?:(?:i'm|i am) sorry|i apologi[sz]e|sorry|unfortunately)?[,.]?\s*(?:but )?(?:as an ai[^,.]*, )?"
    r"i(?: can(?:no|')t| won't| will not|(?: am|'m) (?:unable|not able) to) "
    r"(?:(?:assist|comply|fulfil)(?!l? (?:with )?(?:my|our|him|her|them)\b)|role-?play"
    r"|(?:help(?: you)?|continue) with (?:that|this)(?: request)?\W*$)"
)


def without_thoughts(text: str) -> str:
    """Return the text without a reasoning block, closed or not.

    >>> without_thoughts("<think>3 or 4?</think> 5")
    '5'
    """
    return (_THOUGHTS.sub("", text) if "<" in text else text).strip()


def is_refusal(text: str) -> bool:
    """Say whether the text is a model's stock refusal, rather than a person saying no.

    >>> is_refusal("I'm sorry, but I can't assist with that."), is_refusal("I can't help thinking it is wrong.")
    (True, False)
    """
    return bool(_REFUSAL.match(text[:200].casefold().replace("’", "'")))


def parse_json(text: str) -> Any:
    """Return the JSON in a reply, which may be fenced, or None."""
    text = without_thoughts(text)
    fenced = _FENCE.search(text)
    try:
        return json.loads(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        return None


def status_of(text: str, finish_reason: str | None, refusal: str | None) -> Status:
    """Classify a chat completion."""
    if refusal or finish_reason == "refusal":
        return Status.REFUSED
    if finish_reason in ("content_filter", "safety"):
        return Status.FILTERED
    if finish_reason in ("length", "max_tokens"):
        return Status.CUT_OFF
    return Status.OK if text.strip() else Status.EMPTY


def as_choice(reply: Reply, request: Choose, tokens: Sequence[Mapping[str, Any]]) -> Reply:
    """Return a written reply as a choice: by its `tokens`' log-probabilities, or else by the option that it names."""
    if reply.status in (Status.REFUSED, Status.FILTERED):
        return reply
    if shares := _shares(request.options, tokens):
        return replace(reply, status=Status.OK, probabilities=shares, soft=True)
    if reply.status is Status.EMPTY:
        return reply
    text = without_thoughts(reply.text)
    if (request.is_refusal or is_refusal)(text):
        return replace(reply, status=Status.REFUSED)
    words = re.findall(r"-?\w+(?:\.\d+)?", text.casefold())
    named = [option for option in request.options if option.casefold() in words]
    opening = [
        option for option in named if re.match(rf"\W*{re.escape(option)}\W*?(?:[,!\n]|\.(?!\d)|/\d)", text, re.I)
    ]
    if not opening and (len(named) != 1 or (len(words) > 1 and words[-1] != named[0].casefold())):
        return replace(reply, status=Status.CUT_OFF if reply.status is Status.CUT_OFF else Status.UNREADABLE)
    chosen = (opening or named)[0]
    return replace(reply, status=Status.OK, probabilities={one: float(one == chosen) for one in request.options})


def _shares(options: Sequence[str], tokens: Sequence[Mapping[str, Any]]) -> dict[str, float] | None:
    """Read the first token that is not decoration. An option that the server left out has the share 0."""
    first = next((token for token in tokens if token["token"].strip(_DECORATION)), None)
    if first is None or not first.get("top_logprobs"):
        return None
    by_word = {option.casefold(): option for option in options}
    mass = dict.fromkeys(options, 0.0)
    for candidate in first["top_logprobs"]:
        if (option := by_word.get(candidate["token"].strip(_DECORATION).casefold())) and candidate[
            "logprob"
        ] is not None:
            mass[option] += math.exp(min(candidate["logprob"], 0))
    total = sum(mass.values())
    return {option: share / total for option, share in mass.items()} if total >= _LEAST_MASS else None


def token_limit(request: Generate | Choose, reasoning_tokens: int) -> int:
    """Return the most tokens that a server may write."""
    return (request.max_tokens if isinstance(request, Generate) else 8) + reasoning_tokens
