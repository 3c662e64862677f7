"""The schemas of a pack's words for surveys. In a text, `${NAME}` is filled in."""

from pydantic import Field

from sandbox.files.packs import Words
from sandbox.files.schema import Section


class Anchor(Section):
    """A question that a fact on the card settles."""

    question: str
    answers: dict[str, str] = Field(min_length=2, max_length=2)
    """The answer that goes with each fact."""


class SurveyWords(Words):
    """The words of prompts that no template holds."""

    file = "survey"
    marks: str = Field(min_length=2)
    """The letters among which a model chooses, without any that would open a sentence, as "I" does."""
    mark_prefill: str
    nothing_ticked: str
    profile: str
    specify: str
    earlier_question: str
    probe_question: str
    """Its answer is yes."""
    probe_yes_no: str
    probe_json: str
    blank_card: str
    anchor_card: str
    anchor_question: str
    anchors: tuple[Anchor, ...] = Field(min_length=1)
