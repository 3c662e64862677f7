"""Scoring any texts, and reading people's ratings of them."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sandbox.errors import InputError
from sandbox.files.tables import find_column, numbers, read_table, where
from sandbox.files.templates import Templates
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Status
from sandbox.llm.loop import wait_for
from sandbox.llm.spec import ModelSpec
from sandbox.measure.judges import build_judge
from sandbox.measure.score import TraitScore, all_missing
from sandbox.personas.traits import HIGHEST, LOWEST, TRAITS
from sandbox.study.progress import progress_bar
from sandbox.study.session import open_models

MAX_CHARACTERS = 8_000
TOO_LONG = "too_long"
_SHORT_NAMES = {
    "openness": "open",
    "conscientiousness": "consc",
    "extraversion": "extra",
    "agreeableness": "agree",
    "neuroticism": "neuro",
}
_STABILITY = ("emotional_stability", "stability", "ems", "avg.ems")


def score_texts(
    texts: Sequence[str],
    judge: ModelSpec,
    *,
    calibration: Path | None = None,
    out: Path | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Return the five traits and `missing_reason` for each text. With `out`, an interrupted call resumes."""
    distinct = list(dict.fromkeys(texts))
    with open_models(out) as models, progress_bar("Scoring", len(distinct), progress) as advance:
        scorer = build_judge(judge, models, Templates(), calibration)

        async def score(text: str) -> list[TraitScore]:
            reason = TOO_LONG if len(text) > MAX_CHARACTERS else "" if text.strip() else Status.EMPTY.value
            scores = all_missing(reason) if reason else await scorer.score(CallId(0, "", "behavior"), text)
            advance(1)
            return scores

        found = dict(zip(distinct, wait_for(map_concurrently(score, distinct, judge.at_once)), strict=True))
    table = pd.DataFrame(
        [{one.trait: one.score for one in found[text]} for text in texts], columns=list(TRAITS), dtype=float
    )
    return table.assign(
        missing_reason=[next((one.missing_reason for one in found[text] if one.missing_reason), None) for text in texts]
    )


def read_ratings(
    path: Path, text: str | None = None, low: float = LOWEST, high: float = HIGHEST, complete: bool = False
) -> pd.DataFrame:
    """Return `text` and the rated traits on 1 to 7. Emotional stability becomes neuroticism; PERSONAGE reads as it is.

    Rows with the same text, as from several raters, are averaged. `complete` drops those that lack a trait.
    """
    if low >= high:
        raise InputError(f"the ratings cannot run from {low:g} to {high:g}", "Give --min below --max")
    table = read_table(path, [text] if text else (), ["text", *TRAITS])
    columns = {trait: _first(table, [trait, short, f"avg.{short}"]) for trait, short in _SHORT_NAMES.items()}
    ratings = {trait: numbers(table[column], low, high) for trait, column in columns.items() if column}
    if "neuroticism" not in ratings and (stability := _first(table, _STABILITY)):
        ratings["neuroticism"] = low + high - numbers(table[stability], low, high)
    wording = text or _first(table, ["text", "realization", "utterance"])
    if not (ratings and wording):
        raise InputError(
            "this is not a file of ratings", f"Give it a `text` column and any of: {', '.join(TRAITS)}", where(table)
        )
    rescaled = LOWEST + (pd.DataFrame(ratings) - low) * (HIGHEST - LOWEST) / (high - low)
    rescaled = rescaled.dropna(how="any" if complete else "all")
    if rescaled.empty:
        raise InputError("no text has its ratings", "Fill them in", where(table))
    return rescaled.groupby(table[wording].rename("text"), sort=False).mean().reset_index()


def _first(table: pd.DataFrame, names: Sequence[str]) -> str | None:
    return next(filter(None, (find_column(table, name) for name in names)), None)
