"""Any other provider, through LangChain."""

import os
from dataclasses import replace
from typing import Any

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from langsmith import tracing_context

from sandbox.errors import InputError, Stopped
from sandbox.llm.failures import Passing, Unsupported, classify, redact
from sandbox.llm.interface import Choose, Generate, Reply
from sandbox.llm.replies import as_choice, status_of, token_limit
from sandbox.llm.spec import ModelSpec

_LIMIT_FIELDS = ("max_tokens", "max_output_tokens", "num_predict")


def _build(spec: ModelSpec) -> BaseChatModel:
    address: dict[str, Any] = {"base_url": spec.base_url} if spec.base_url else {}
    try:
        provider = spec.provider.removeprefix("langchain_")
        return init_chat_model(spec.name, model_provider=provider, timeout=spec.timeout, max_retries=0, **address)
    except Exception as error:  # A missing package, an unknown provider or a missing key: each has its own type.
        fix = "Check the provider's name, and that its LangChain package and its key are there"
        raise InputError(f"cannot open {spec.id} ({redact(str(error))})", fix) from None


class LangChainBackend:
    """A chat model that LangChain builds from the id, or one that the user built, whose temperature is then kept."""

    def __init__(self, spec: ModelSpec, chat_model: BaseChatModel | None = None) -> None:
        self._model = chat_model or _build(spec)
        self._rejected = {"temperature"} if chat_model else set()

    async def complete(self, request: Generate | Choose, spec: ModelSpec, seed: int) -> Reply:
        settings = self._settings(request, spec, seed)
        try:
            # Tracing would upload every prompt, so it needs a switch of our own.
            with tracing_context(enabled=bool(os.environ.get("SANDBOX_TRACING"))):
                message = await self._model.model_copy(update=settings).ainvoke(request.prompt.messages())
        except Exception as error:
            if not isinstance(ours := _explain(error, settings), Unsupported) or ours.setting in self._rejected:
                raise (Stopped(redact(str(error))) if isinstance(ours, Unsupported) else ours) from None
            self._rejected.add(ours.setting)
            return await self.complete(request, spec, seed)
        facts, refusal = message.response_metadata, message.additional_kwargs.get("refusal")
        ending = facts.get("finish_reason") or facts.get("stop_reason") or facts.get("done_reason")
        sent = settings | {"revision": facts.get("model_name") or facts.get("model")}
        reply = Reply(refusal or str(message.text), status_of(message.text, str(ending).lower(), refusal), sent=sent)
        if usage := message.usage_metadata:
            reply = replace(reply, input_tokens=usage["input_tokens"], output_tokens=usage["output_tokens"])
        if isinstance(request, Choose):
            return as_choice(reply, request, (facts.get("logprobs") or {}).get("content") or ())
        return reply

    async def aclose(self) -> None:
        """LangChain's models have nothing to close."""

    def _settings(self, request: Generate | Choose, spec: ModelSpec, seed: int) -> dict[str, Any]:
        """Return the settings for which this provider's class has a field."""
        wanted: dict[str, Any] = dict.fromkeys(_LIMIT_FIELDS, token_limit(request, spec.reasoning_tokens))
        wanted["seed"] = seed % 2**31
        if isinstance(request, Generate):
            wanted["temperature"] = spec.temperature if request.temperature is None else request.temperature
        else:
            wanted |= {"temperature": 1.0} | (
                {} if "logprobs" in self._rejected else {"logprobs": True, "top_logprobs": 20}
            )
        fields = type(self._model).model_fields
        return {name: value for name, value in wanted.items() if name in fields and name not in self._rejected}


def _explain(error: Exception, settings: dict[str, Any]) -> Exception:
    for cause in (error, error.__cause__):
        status = getattr(cause, "status_code", None) or getattr(cause, "code", None)
        if isinstance(status, int):
            return classify(status, str(cause), settings)
    reason = f"{type(error).__name__}: {redact(str(error))}"
    if any(word in kind.__name__ for kind in type(error).__mro__ for word in ("Timeout", "Connect")):
        return Passing(reason)
    return Stopped(f"the model failed with {reason}", "Put that right, then run the same command to resume")
