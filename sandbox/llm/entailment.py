"""The `nli:` back end: an entailment model, whose options are hypotheses about the prompt's text."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sandbox.errors import InputError, Stopped, require_local_extra
from sandbox.llm.interface import Choose, Generate, Reply
from sandbox.llm.spec import ModelSpec

MAX_TOKENS = 512
_PAIRS_AT_ONCE = 20


class EntailmentBackend:
    """Gives each option a share in proportion to its odds of entailment against contradiction."""

    def __init__(self, name: str) -> None:
        require_local_extra(f"The judge nli:{name}")
        self._name = name
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[Choose] = []
        self._done: dict[int, Reply] = {}
        self._model: Any = None

    async def complete(self, request: Generate | Choose, spec: ModelSpec, seed: int) -> Reply:
        if isinstance(request, Generate):
            raise InputError(
                f"{spec.id} can only judge, not write", "Give it as the judge, and a chat model as the model"
            )
        self._waiting.append(request)
        return await asyncio.wrap_future(self._thread.submit(self._answer, request))

    async def aclose(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _answer(self, request: Choose) -> Reply:
        """Answer a request, and in the same pass those that wait behind it."""
        while id(request) not in self._done:
            batch = [self._waiting.pop(0) for _ in range(min(len(self._waiting), _PAIRS_AT_ONCE // 2))] or [request]
            self._done |= zip(map(id, batch), self._read(batch), strict=True)
        return self._done.pop(id(request))

    def _read(self, requests: list[Choose]) -> list[Reply]:
        import torch

        if self._model is None:
            self._load()
        pairs = [(request.prompt.user, option) for request in requests for option in request.options]
        batch = self._tokenizer(
            pairs, padding=True, truncation="only_first", max_length=MAX_TOKENS, return_tensors="pt"
        ).to(self._model.device)
        with torch.inference_mode():
            logits = self._model(**batch).logits.float().cpu()
        sizes = [len(request.options) for request in requests]
        odds, tokens = (logits[:, self._yes] - logits[:, self._no]).split(sizes), batch["attention_mask"].split(sizes)
        replies = []
        for request, row, read in zip(requests, odds, tokens, strict=True):
            # Halved twice, so that shares stay far from 0 and 1, where a log-odds would be lost to rounding.
            shares = dict(zip(request.options, (row.double() / 4).softmax(dim=0).tolist(), strict=True))
            best = request.options[int(row.argmax())]
            replies.append(
                Reply(
                    best,
                    probabilities=shares,
                    soft=True,
                    input_tokens=int(read.sum()),
                    output_tokens=0,
                    sent=self._sent,
                )
            )
        return replies

    def _load(self) -> None:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        from sandbox.llm.local.loading import best_device, best_number_type, quieten

        quieten()
        number_type = best_number_type(device := best_device())
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(self._name, split_special_tokens=True)
            model = AutoModelForSequenceClassification.from_pretrained(self._name, dtype=getattr(torch, number_type))
        except (OSError, ValueError) as error:
            fix = "Give an entailment model, such as nli:facebook/bart-large-mnli"
            raise Stopped(f"cannot load nli:{self._name} ({str(error).strip().splitlines()[0]})", fix) from None
        labels = {label.lower(): number for number, label in model.config.id2label.items()}
        if "entailment" not in labels:
            raise InputError(f"{self._name} has no label 'entailment'", "Give a model that was trained on NLI")
        self._yes, self._no = labels["entailment"], labels.get("contradiction", labels.get("not_entailment", 0))
        self._sent = {"revision": getattr(model.config, "_commit_hash", None), "number_type": number_type}
        self._model = model.to(device).eval()
