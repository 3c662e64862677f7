"""The verb generate: sampling a reply token by token, from a generator that belongs to the call alone."""

from random import Random

import torch
from torch import Tensor

from sandbox.llm.interface import Generate, Reply, Status
from sandbox.llm.local.grammar import JsonGrammar
from sandbox.llm.local.lane import Job, Lane
from sandbox.llm.local.vocabulary import Vocabulary

MIN_P = 0.05
"""A token is never drawn when it is less likely than this share of the likeliest."""


def write(request: Generate, vocabulary: Vocabulary, default_temperature: float, seed: int) -> Job:
    """Continue the prompt. The reply's text leaves out the prefill and the stop string."""
    temperature = default_temperature if request.temperature is None else request.temperature
    prompt = vocabulary.encode_prompt(request.prompt)
    limit = min(request.max_tokens, vocabulary.context - len(prompt))
    lanes = [Lane(list(prompt), room=limit)]
    grammar = JsonGrammar(request.schema, vocabulary) if request.schema else None
    random = Random(seed)
    written: list[int] = []
    text, finished = "", False
    while not finished and len(written) < limit:
        (logits,) = yield lanes
        token = _draw(grammar.restrict(logits) if grammar else logits, temperature, random)
        written.append(token)
        if finished := token in vocabulary.ends:
            break
        for lane in lanes:
            lane.tokens.append(token)
        text = vocabulary.decode(written)
        if grammar:
            finished = grammar.completes(token)
        elif stops := [text.index(stop) for stop in request.stop if stop in text]:
            text, finished = text[: min(stops)], True
    status = Status.CUT_OFF if not finished else Status.OK if text.strip() else Status.EMPTY
    sent = {"temperature": temperature, "min_p": MIN_P, "max_tokens": limit, "seed": seed}
    return Reply(text, status, input_tokens=len(prompt), output_tokens=len(written), sent=sent)


def _draw(logits: Tensor, temperature: float, random: Random) -> int:
    if temperature == 0:
        return int(logits.argmax())
    weights = ((logits - logits.max()) / temperature).exp()
    candidates = torch.nonzero(weights >= MIN_P)[:, 0]
    return int(random.choices(candidates.tolist(), weights[candidates].tolist())[0])
