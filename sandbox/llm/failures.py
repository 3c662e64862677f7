"""Which of a provider's errors pass, which are final, and which only reject one optional setting."""

import os
import re
from collections.abc import Collection

from sandbox.errors import Stopped

OPTIONAL_SETTINGS = ("logprobs", "response_format", "temperature", "seed", "max_tokens")
_NO_QUOTA = re.compile(r"insufficient_quota|billing_not_active|credit_balance")
_OVERFLOW = re.compile(r"exceed_context_size|maximum context length|context_length_exceeded")
_FILTERED = re.compile(r"content_filter|content_policy_violation")
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")


class Passing(Exception):
    """An error that may not happen again."""

    def __init__(self, reason: str, retry_after: float = 0.0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Denied(Stopped):
    """A final error that every call would get: the key, the model's name or the quota."""


class Rejected(Stopped):
    """A final error that concerns one call, such as a prompt that is too long. `on_failure: skip` passes it."""


class Filtered(Exception):
    """The provider's content filter blocked the prompt."""


class Unsupported(Exception):
    """The provider rejects one optional setting; the request can go again without it."""

    def __init__(self, setting: str) -> None:
        super().__init__(setting)
        self.setting = setting


def redact(text: str) -> str:
    """Return a provider's message without any secret of the environment: some servers echo the key."""
    for name, value in os.environ.items():
        if len(value.strip()) >= 6 and _SECRET_NAME.search(name.upper()):
            text = text.replace(value.strip(), "[hidden]")
    return " ".join(re.sub(r"\bsk-[\w*-]{6,}", "[hidden]", text).split())[:600]


def classify(status: int, details: str, sent: Collection[str], retry_after: str | None = None) -> Exception:
    """Return the exception for an HTTP error. `details` is its body, and `sent` the settings in the request."""
    reason = f"the model's server answered {status}: {redact(details)}"
    if _NO_QUOTA.search(details):
        return Denied(reason, "Add credit to the account, then run the same command to resume")
    if _OVERFLOW.search(details):
        return Stopped(reason, "Give the server a longer context, or lower memory.tokens in a new run")
    if status == 400 and _FILTERED.search(details):
        return Filtered(reason)
    if status in (400, 403, 422, 501):
        named = details.lower().replace("json_schema", "response_format")
        if rejected := [name for name in OPTIONAL_SETTINGS if name in sent and name in named]:
            return Unsupported(rejected[0])
    if status in (408, 409, 429) or status >= 500:
        return Passing(
            reason, float(retry_after) if re.fullmatch(r"\d+(\.\d+)?", retry_after or "") and retry_after else 0
        )
    fixes = {401: "Check the API key in the environment", 404: "Check the model's name and the base URL"}
    kind = Denied if status in (401, 402, 403, 404) else Stopped
    return kind(reason, f"{fixes.get(status, 'Put that right')}, then run the same command to resume")
