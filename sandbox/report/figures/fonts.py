"""Installed fonts for the characters that the figures' own font lacks, such as Chinese and Japanese."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from sandbox.errors import warn

_OWN = "DejaVu Sans"


class _Font(NamedTuple):
    family: str
    path: str


def can_draw(text: str) -> bool:
    """Say whether every character is in some font, and warn the first time that one is not."""
    if not (found := all(map(_family_for, text))):
        _warn_once()
    return found


def add_fallbacks(figure: Figure) -> None:
    """Give each text of a figure the fonts that its characters need."""
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            families = filter(None, map(_family_for, text.get_text().replace("\n", "")))
            text.set_fontfamily(list(dict.fromkeys([_OWN, *families])))


@cache
def _warn_once() -> None:
    warn(
        "no installed font has some characters of your names or labels, so the figures number those labels instead. "
        "Install one that has them (for Chinese or Japanese, Noto Sans CJK), then run `sandbox report` again."
    )


@cache
def _family_for(character: str) -> str | None:
    if ord(character) in _characters(font_manager.findfont(_OWN)):
        return _OWN
    for font in _installed():
        if ord(character) in _characters(font.path):
            _register(font.path)
            return font.family
    return None


@cache
def _characters(path: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(path).get_charmap())


@cache
def _register(path: str) -> None:
    font_manager.fontManager.addfont(path)


@cache
def _installed() -> list[_Font]:
    """Plain sans-serif fonts first, and of those the fullest, so that one script gets one font.

    The system is asked anew, since matplotlib's own list misses a font that was installed after it was made.
    """
    ranked = []
    for path in font_manager.findSystemFonts():
        with suppress(OSError, RuntimeError, ValueError):  # A damaged file, or one of bitmaps, as for emoji.
            entry = font_manager.ttfFontProperty(face := FT2Font(path))
            if "lastresort" not in entry.name.lower().replace(" ", "") and face.scalable:
                is_plain = entry.style == "normal" and entry.weight in (400, "normal", "regular")
                ranked.append((not is_plain, "serif" in entry.name.lower(), -face.num_glyphs, _Font(entry.name, path)))
    return [font for *_, font in sorted(ranked)]
