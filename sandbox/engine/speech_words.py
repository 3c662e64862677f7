"""The schema of a pack's words for reading speech."""

import re
from functools import cached_property

from pydantic import Field

from sandbox.files.packs import Words


class SpeechWords(Words):
    """The English file explains the keys."""

    file = "speech"
    end_mark: str
    pass_mark: str
    label: re.Pattern[str]
    before_label: re.Pattern[str]
    short_names: bool
    not_a_name: re.Pattern[str]
    everyday_names: frozenset[str]
    opening_quotes: str = Field(min_length=1)
    closing_quotes: str = Field(min_length=1)
    personal: re.Pattern[str]
    preamble: re.Pattern[str]
    note: re.Pattern[str]

    @cached_property
    def marks(self) -> re.Pattern[str]:
        return re.compile(rf"\[\s*({re.escape(self.end_mark)}|{re.escape(self.pass_mark)})\s*\]", re.IGNORECASE)

    @cached_property
    def quotation(self) -> re.Pattern[str]:
        """One that is left open runs to the end."""
        opening, closing = re.escape(self.opening_quotes), re.escape(self.closing_quotes)
        return re.compile(rf"[{opening}]([^{opening}{closing}]*)(?:[{closing}]|\Z)")

    @cached_property
    def quoted(self) -> re.Pattern[str]:
        return re.compile(rf"\A{self.quotation.pattern}\Z")
