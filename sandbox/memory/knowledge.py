"""A persona's documents, from which the passages nearest to a question go into its prompt."""

import asyncio
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from sandbox.errors import InputError
from sandbox.files.prose import passages, read_prose
from sandbox.llm.embeddings import embed

PASSAGES_IN_PROMPT = 2
PASSAGE_WORDS = 70
MAX_PASSAGES = 20_000
LEAST_SIMILARITY = 0.2
_EMBEDDING = threading.Lock()


def read_passages(documents: tuple[Path, ...]) -> list[str]:
    """Return the passages of files, and of the files in folders."""
    files = [file for path in documents for file in (sorted(path.rglob("[!.]*")) if path.is_dir() else [path])]
    found = [passage for file in files if file.is_file() for passage in passages(read_prose(file), PASSAGE_WORDS)]
    if not 0 < len(found) <= MAX_PASSAGES:
        raise InputError(f"the documents make {len(found):,} passages", f"Keep to between 1 and {MAX_PASSAGES:,}")
    return found


@lru_cache(maxsize=64)
def _index(documents: tuple[Path, ...], _changed: tuple[float, ...]) -> tuple[list[str], Any]:
    texts = read_passages(documents)
    return texts, embed(texts)


def _nearest(documents: tuple[Path, ...], query: str) -> list[str]:
    with _EMBEDDING:
        texts, vectors = _index(documents, tuple(path.stat().st_mtime for path in documents))
        similarity = vectors @ embed([query])[0]
    best = (-similarity).argsort(kind="stable")[:PASSAGES_IN_PROMPT]
    return [texts[position] for position in best if similarity[position] >= LEAST_SIMILARITY]


async def retrieve(documents: tuple[Path, ...], query: str) -> list[str]:
    """Return the passages nearest in meaning to the query."""
    return await asyncio.to_thread(_nearest, documents, query) if documents else []
