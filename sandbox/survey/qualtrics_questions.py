"""The earlier path of `sandbox.survey.qualtrics.questions`, for programs that read single questions."""

from typing import Any

from sandbox.survey.qualtrics import questions
from sandbox.survey.qualtrics.draft import as_name
from sandbox.survey.qualtrics.elements import Element, NotCarried, entries, text_of

__all__ = ["Element", "NotCarried", "convert", "entries", "listed", "text_of"]


def listed(source: Element, kind: str) -> dict[str, str]:
    """Return the words of each `Choice` or `Answer` by its id, in the order shown."""
    return {key: text_of(one.get("Display")) for key, one in questions.listed(source, kind).items()}


def convert(source: Element, lead_in: str) -> tuple[dict[str, Any], list[str]]:
    """Return the question, and what it loses."""
    losses: list[str] = []
    parts = questions.Converter(source, lambda text, _: text, lambda _, what: losses.append(what)).questions()
    if len(parts) != 1:
        raise NotCarried("it is not one question")
    (keys,) = parts.values()
    name = as_name(source.get("DataExportTag") or source["QuestionID"])
    return {"id": name, **keys, "text": lead_in + keys["text"], "qualtrics_id": source["QuestionID"]}, losses
