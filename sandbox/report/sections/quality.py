"""What is missing from a run, and what was done to its speech."""

from collections.abc import Iterator

import pandas as pd

from sandbox.report.blocks import Block, Note, Section, table
from sandbox.report.context import Context
from sandbox.report.wording import counted, percent

_FLAGS = {
    "Utterances": "status = 'ok'",
    "Recite their card": "recites_card",
    "Sound like an assistant": "assistant_voice",
    "Trimmed": "trimmed",
    "With narration removed": "narration > 0",
    "Pieces of narration": "narration",
    "With history cut": "turns_cut > 0",
}


def quality(context: Context) -> Section:
    return Section("quality", "Quality of the data", blocks=[*_missing(context), *_speech(context)])


def _missing(context: Context) -> Iterator[Block]:
    counts = context.missing
    absent = counts[counts["reason"] != ""]
    totals = counts.drop_duplicates("what").set_index("what")["total"]
    reasons = absent["reason"].astype(str) + ": " + absent["count"].map("{:,}".format).astype(str)
    lost = absent.groupby("what")["count"].sum().reindex(totals.index, fill_value=0)
    columns = {"All": totals, "Missing": lost, "Share": (lost / totals).map(percent)}
    frame = pd.DataFrame(columns | {"Reasons": reasons.groupby(absent["what"]).agg(", ".join)}).rename_axis("What")
    if len(frame):
        yield table("Missing values", "What a model did not give is left empty, with its reason.", frame.reset_index())


def speech_counts(context: Context) -> pd.DataFrame:
    """Count each of `_FLAGS` among the measured agents' turns, by condition."""
    sql = f"SELECT {', '.join(f'TOTAL({test})' for test in _FLAGS.values())} FROM turns WHERE role = 'agent'"
    rows = [(cell.condition, *row) for cell in context.run.cells for row in context.run.query(cell, sql)]
    return pd.DataFrame(rows, columns=["Condition", *_FLAGS]).groupby("Condition", sort=False).sum().astype(int)


def _speech(context: Context) -> Iterator[Block]:
    counts = speech_counts(context)
    if not (spoken := counts["Utterances"].sum()):
        return
    caption = (
        f"Counts among {counted(spoken, 'utterance')}. A trimmed turn ran past its limit and kept its whole sentences. "
        "All are flagged in the transcripts, and kept."
    )
    yield table("Speech", caption, counts[counts["Utterances"] > 0].reset_index())
    if context.origin:
        yield Note(" ".join(context.origin.notes))
