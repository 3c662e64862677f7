"""Labels in scripts that the figures' own font lacks."""

import warnings

import pandas as pd
import pytest
from matplotlib import font_manager

from sandbox.errors import SandboxWarning
from sandbox.report.figures import bars, fonts
from sandbox.report.figures.gallery import Gallery

SHARES = pd.DataFrame({"対照": [0.4, 0.6]}, index=["賛成", "反对"])


@pytest.fixture(autouse=True)
def _forgetful():
    for cached in (fonts._installed, fonts._family_for, fonts._warn_once):
        cached.cache_clear()
    yield
    for cached in (fonts._installed, fonts._family_for):
        cached.cache_clear()


def drawn(folder):
    with warnings.catch_warnings(record=True, action="always") as caught:
        Gallery(folder, ["svg"]).add("shares", bars.shares, SHARES)
    return (folder / "figures/shares.svg").read_text("utf-8"), caught


def test_an_installed_font_draws_chinese_and_japanese(tmp_path):
    if not any(font_manager.get_font(font.path).get_char_index(ord("賛")) for font in fonts._installed()):
        pytest.skip("no font for Japanese is installed")
    figure, caught = drawn(tmp_path)
    assert all(label in figure for label in ("対照", "賛成", "反对"))
    assert caught == []  # Matplotlib warns of each glyph that it cannot draw.


def test_without_a_font_labels_are_numbered_with_one_warning(tmp_path, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    figure, caught = drawn(tmp_path)
    assert "Option 2" in figure
    assert [one.category for one in caught] == [SandboxWarning]
    assert "Noto Sans CJK" in str(caught[0].message)
