"""The schemas of a pack's words for surveys. In a text, `${NAME}` is filled in."""

import re

from pydantic import Field

from sandbox.files.packs import Words
from sandbox.files.schema import Section

Pattern = re.Pattern[str]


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
    answer_key: str = Field(pattern=r"^[a-z_]+$")
    """The key of a reply in JSON. Providers take only plain letters here."""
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


class ReadingWords(Words):
    """What reads a written reply. Patterns meet it in lower case, and `words/reading.yaml` explains each."""

    file = "reading"
    declines: Pattern
    lead_words: str
    not_a_lead: Pattern
    cue: Pattern
    number_cue: Pattern
    ending: Pattern
    taken_back: Pattern
    degree: Pattern
    denied: Pattern
    denied_after: Pattern
    everyday: frozenset[str]
    ends_clause: Pattern
    letter: Pattern
    only_letters: Pattern
    lone_letter: Pattern
    option_number: Pattern
    list_words: Pattern
    backwards: Pattern
    none_apply: Pattern
    numbers: dict[str, int] = Field(min_length=1)
    compound: Pattern
    pronouns: frozenset[str]
    count_before: Pattern
    pronoun_after: Pattern
    powers: dict[str, int] = Field(min_length=1)
    stray_power: Pattern
    scale: Pattern
    key: Pattern
    out_of: Pattern
    range_joint: Pattern
    points: Pattern
    inexact: Pattern
    aside: Pattern
    nothing: Pattern
