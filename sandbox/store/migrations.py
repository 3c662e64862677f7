"""The format version of a cell's SQLite file, and the steps that bring an older file up to it."""

import sqlite3
from collections.abc import Callable

from sandbox.errors import InputError

MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = []
"""Append a step for each change to `tables.py`; the first takes format 1 to 2. Never edit a released step."""


def format_version() -> int:
    """Return the format that this release writes."""
    return len(MIGRATIONS) + 1


def refuse_newer(version: int, source: str) -> None:
    if version > format_version():
        problem = f"this is format {version}, and this release reads up to format {format_version()}"
        raise InputError(problem, "Upgrade persona-sandbox", source)


def stored_version(connection: sqlite3.Connection) -> int:
    """Return a file's format, or 0 if its tables were never finished."""
    return connection.execute("PRAGMA user_version").fetchone()[0]


def migrate(connection: sqlite3.Connection, source: str) -> None:
    """Apply each missing step, whole or not at all."""
    refuse_newer(version := stored_version(connection), source)
    for reached, step in enumerate(MIGRATIONS[version - 1 :], version + 1):
        with connection:
            connection.execute("BEGIN")
            step(connection)
            connection.execute(f"PRAGMA user_version = {reached}")
