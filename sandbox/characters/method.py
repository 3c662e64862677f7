"""The method that a folder of interviews began with, so that resuming it asks nothing anew."""

from pathlib import Path

from sandbox.characters.speaker import WORDS, check_recall
from sandbox.files.documents import read_document
from sandbox.files.output import write_yaml
from sandbox.files.schema import Section

METHOD = "interview.yaml"


class _Method(Section):
    recall: str | None = None


def kept_recall(folder: Path, asked: str | None) -> str | None:
    """Return the recall that was asked for, or else the folder's, and note it there. Call it before the first call.

    A log without a note is from when all recall was by words. The command `experiences` also leaves a log, but with
    its scripts beside it.
    """
    check_recall(asked)
    if asked is None and (folder / METHOD).exists():
        return read_document(folder / METHOD).validate(_Method).recall
    is_older = (folder / "calls.sqlite").exists() and not (folder / "experiences.jsonl").exists()
    write_yaml({"recall": (recall := asked or (WORDS if is_older else None))}, folder / METHOD)
    return recall
