"""Prompts that are stored in pieces, so that a beginning which comes again takes no more disk."""

import sqlite3
from hashlib import blake2b

_PIECE = 512
"""In characters."""


def store_pieces(connection: sqlite3.Connection, text: str, whole: bool) -> tuple[int | None, str]:
    """Store a text's full pieces, or with `whole` all of it. Return the key of the last piece, and what is left.

    A key is a hash of all the text up to there, so files that were written apart can be merged.
    """
    end = len(text) if whole else len(text) - len(text) % _PIECE
    rows, digest = list[tuple[int, int | None, str]](), blake2b(digest_size=8)
    key: int | None = None
    for start in range(0, end, _PIECE):
        digest.update((piece := text[start : start + _PIECE]).encode())
        before, key = key, int.from_bytes(digest.digest(), signed=True)
        rows.append((key, before, piece))
    for row in reversed(rows):
        if not connection.execute("INSERT OR IGNORE INTO pieces VALUES (?, ?, ?)", row).rowcount:
            break
    return key, text[end:]


def whole_prompt(connection: sqlite3.Connection, opening: int | None, rest: str) -> str:
    """Return a prompt from the columns `opening` and `prompt` of its call."""
    parts = [rest]
    while opening is not None:
        opening, piece = connection.execute('SELECT "before", text FROM pieces WHERE key = ?', (opening,)).fetchone()
        parts.append(piece)
    return "".join(reversed(parts))
