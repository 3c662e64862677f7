"""Putting a question about one text to a model."""

import json

from sandbox.files.templates import Templates
from sandbox.llm.interface import CallId, Prompt


def about_text(templates: Templates, template: str, text: str, **values: str) -> Prompt:
    """Return a judge's prompt. The text is a JSON string, so nothing inside it can end the quotation."""
    quoted = json.dumps(text, ensure_ascii=False)
    return Prompt(templates.render("judge_system"), templates.render(template, quoted=quoted, **values))


def part_of(call: CallId, *parts: str | int) -> CallId:
    """Return the identity of one of the several calls behind a measurement.

    >>> part_of(CallId(1, "ana", "behavior", "3"), "openness", "high").index
    '3/openness/high'
    """
    return call._replace(index="/".join(str(part) for part in (call.index, *parts) if part != ""))
