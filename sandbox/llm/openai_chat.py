"""The `openai:` back end: OpenAI, and any server that speaks its chat API."""

import json
import os
from collections.abc import Collection, Mapping
from typing import Any

import openai

from sandbox.errors import Stopped
from sandbox.llm.failures import Passing, Unsupported, classify, redact
from sandbox.llm.interface import Choose, Generate, Reply
from sandbox.llm.replies import as_choice, status_of, token_limit
from sandbox.llm.spec import ModelSpec


def open_client(spec: ModelSpec, key_variable: str) -> openai.AsyncOpenAI:
    """Return a client without retries of its own. A server at `base_url` needs no key."""
    key = os.environ.get(key_variable, "").strip()
    if not (key or spec.address or os.environ.get("OPENAI_BASE_URL")):
        raise Stopped(f"{spec.id} needs a key", f"Set {key_variable}, or give --base-url for a server of your own")
    if not (key.isascii() and key.isprintable()):
        raise Stopped(f"{key_variable} holds a character that no key has", "Set it again")
    return openai.AsyncOpenAI(
        api_key=key or "none",
        base_url=spec.address,
        max_retries=0,
        timeout=spec.timeout,
        http_client=openai.DefaultAioHttpClient(),
    )


def chat_settings(request: Generate | Choose, spec: ModelSpec, seed: int, rejected: Collection[str]) -> dict[str, Any]:
    """Return the sampling settings of a request, without those that the server has rejected."""
    # Ollama reads only max_tokens; OpenAI's reasoning models take only max_completion_tokens.
    limit = "max_tokens" if spec.address and "max_tokens" not in rejected else "max_completion_tokens"
    settings: dict[str, Any] = {limit: token_limit(request, spec.reasoning_tokens), "seed": seed % 2**31}
    if isinstance(request, Choose):
        settings["temperature"] = 1.0  # Some servers give log-probabilities after temperature.
        if "logprobs" not in rejected:
            settings |= {"logprobs": True, "top_logprobs": 20}
    else:
        settings["temperature"] = spec.temperature if request.temperature is None else request.temperature
        if request.schema:
            shape = {"name": "answer", "strict": True, "schema": request.schema}
            settings["response_format"] = {"type": "json_schema", "json_schema": shape}
    return {name: value for name, value in settings.items() if name not in rejected}


def read_completion(body: Any, request: Generate | Choose, settings: Mapping[str, Any]) -> Reply:
    """Return the Reply in a chat completion."""
    try:
        choice = body["choices"][0]
        text, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
        if isinstance(text, list):
            text = "".join(part.get("text", "") for part in text)
        usage = body.get("usage") or {}
        served = {"revision": body.get("model"), "system_fingerprint": body.get("system_fingerprint")}
        sent = {**settings, **served} | ({"response_format": "json_schema"} if "response_format" in settings else {})
        status = status_of(text, choice.get("finish_reason"), refusal)
        tokens = usage.get("prompt_tokens"), usage.get("completion_tokens")
        reply = Reply(refusal or text, status, None, False, *tokens, sent)
        if isinstance(request, Choose):
            return as_choice(reply, request, (choice.get("logprobs") or {}).get("content") or ())
    except (LookupError, TypeError, AttributeError):
        raise Passing(f"the server's answer is not a chat completion: {redact(str(body))}") from None
    return reply


def explain(error: Exception, sent: Collection[str]) -> Exception:
    """Return our own exception for one of the SDK's."""
    if isinstance(error, openai.APIStatusError):
        return classify(error.status_code, error.response.text, sent, error.response.headers.get("retry-after"))
    return Passing(f"no usable answer from the model's server ({redact(f'{error} {error.__cause__ or str()}')})")


class OpenAIBackend:
    """One model on one server."""

    key_variable = "OPENAI_API_KEY"

    def __init__(self, spec: ModelSpec) -> None:
        self.client = open_client(spec, self.key_variable)
        self.rejected: set[str] = set()

    async def complete(self, request: Generate | Choose, spec: ModelSpec, seed: int) -> Reply:
        while True:
            settings = chat_settings(request, spec, seed, self.rejected)
            body = {"model": spec.name, "messages": request.prompt.messages(), **settings}
            try:  # `post` skips the SDK's typed models, which are most of its CPU time.
                answer = await self.client.post("/chat/completions", body=body, cast_to=object)
            except (openai.APIError, json.JSONDecodeError) as error:
                if not isinstance(ours := explain(error, settings), Unsupported):
                    raise ours from None
                self.rejected.add(ours.setting)
            else:
                return read_completion(answer, request, settings)

    async def aclose(self) -> None:
        await self.client.close()
