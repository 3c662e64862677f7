"""The requests that put one item to a model."""

from collections.abc import Sequence
from typing import Any

from sandbox.files.templates import Templates
from sandbox.llm.interface import Choose, Generate, Prompt
from sandbox.memory.snapshot import Snapshot
from sandbox.scenario.items import Item
from sandbox.scenario.survey import SurveySpec
from sandbox.survey.reading.options import letters_for
from sandbox.survey.wording import Shown, spoken


def answer_schema(answer: dict[str, Any]) -> dict[str, Any]:
    """Return the JSON schema of an object whose only key is `answer`."""
    return {
        "title": "answer",
        "type": "object",
        "properties": {"answer": answer},
        "required": ["answer"],
        "additionalProperties": False,
    }


class Requests:
    """Builds a survey's prompts."""

    def __init__(self, spec: SurveySpec, templates: Templates) -> None:
        self._spec, self._templates = spec, templates

    def context(self, snapshot: Snapshot, earlier: Sequence[tuple[str, str]]) -> str:
        """Return what comes before a question: memories, the introduction, and earlier questions with answers."""
        if not (snapshot.recalled or self._spec.introduction or earlier):
            return ""
        values = {"recalled": snapshot.recalled, "introduction": self._spec.introduction, "earlier": earlier}
        return self._templates.render("survey_context", **values) + "\n\n"

    def weigh(self, card: str, context: str, shown: Shown, option: str) -> Choose:
        """Return the Yes-or-No request about one option. It is the same in whatever order the options stand."""
        item = shown.item
        values = {"question": shown.text, "kind": item.kind, "option": spoken(item, option), **_limits(item)}
        others = sorted(other for other in item.options if other != option)
        user = self._templates.render("survey_option", others=others, labels=item.question.labels, **values)
        return Choose(Prompt(card, context + user))

    def generate(self, card: str, context: str, shown: Shown, structured: bool) -> Generate:
        """Return the request for a written answer, as JSON if `structured`."""
        item = shown.item
        listed = () if item.kind == "scale" else shown.options
        user = self._templates.render(
            "survey_question",
            question=shown.text,
            kind=item.kind,
            options=list(zip(letters_for(listed) or [""] * len(listed), listed, strict=True)),
            labels=sorted(item.question.labels.items()),
            integer=item.question.integer,
            structured=structured,
            **_limits(item),
        )
        schema = answer_schema(_value_schema(item, listed)) if structured else None
        return Generate(Prompt(card, context + user), self._spec.max_tokens, schema=schema)


def _limits(item: Item) -> dict[str, str | None]:
    if item.kind == "scale":
        return {"low": item.options[0], "high": item.options[-1]}
    bounds = {"low": item.question.min, "high": item.question.max}
    return {name: None if bound is None else f"{bound:.15g}" for name, bound in bounds.items()}


def _value_schema(item: Item, listed: Sequence[str]) -> dict[str, Any]:
    if item.kind == "scale":
        return {"type": "integer", "enum": list(item.question.points)}
    if item.kind == "number":
        return {"type": "integer" if item.question.integer else "number"}
    if item.kind == "text":
        return {"type": "string"}
    option = {"type": "string", "enum": list(listed)}
    return option if item.kind == "choice" else {"type": "array", "items": option}
