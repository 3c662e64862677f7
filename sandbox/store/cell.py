"""Writing the SQLite file of one condition and replicate."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import StaticPool
from sqlmodel import Session, SQLModel, col, create_engine, delete, func, insert, select

from sandbox.errors import Stopped
from sandbox.llm.interface import CallId, Reply, Status
from sandbox.llm.second_ask import is_second
from sandbox.store.migrations import format_version, migrate, stored_version
from sandbox.store.tables import TABLES, CallRow, EdgeRow, Row, Rows, StateRow, TraitRow

CallValues = tuple[Any, ...]
"""A row of the log, in the order of CALL_COLUMNS."""

CALL_COLUMNS = ", ".join(f'"{name}"' for name in CallRow.model_fields if name != "id")
# The log is read and written at every call, where an ORM would cost as much as the request itself.
_ADD_CALL = f"INSERT OR IGNORE INTO calls ({CALL_COLUMNS}) VALUES ({', '.join('?' * (len(CallRow.model_fields) - 1))})"
THE_CALL = 'round = ? AND agent = ? AND purpose = ? AND "index" = ? AND model = ?'
_FIND_CALL = f"""SELECT prompt, reply, status, probabilities, soft, sent, input_tokens, output_tokens,
    reasoning_tokens, cached_tokens, reading FROM calls WHERE {THE_CALL}"""
DISCARDED = "discarded"
"""The purpose of a row that no table rests on: an attempt that was asked again. It is kept for its cost."""
_DISCARD = f"""UPDATE calls SET purpose = '{DISCARDED}', "index" = purpose || ' ' || "index" || ' #' || id
    WHERE purpose != '{DISCARDED}' AND """
_CHUNK_ROWS = 5_000
_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def call_values(call: CallId, model: str, prompt: str, reply: Reply, cost: float | None, seed: int) -> CallValues:
    """Return a call as the log holds it."""
    shares = None if reply.probabilities is None else _json(reply.probabilities)
    exchange = (call.purpose, call.agent, model, prompt, reply.text, reply.input_tokens, reply.output_tokens, cost)
    outcome = (reply.status.value, shares, reply.soft, seed, _json(reply.sent))
    parts = (reply.reasoning_tokens, reply.cached_tokens, is_second(call), reply.reading)
    return (*exchange, call.round, call.index, *outcome, *parts)


@cache
def _defaults(table: type[Row]) -> dict[str, Any]:
    return {name: field.default for name, field in table.model_fields.items() if not field.is_required()}


class CellStore:
    """The one writer of a cell's file. Without a path, nothing outlasts it."""

    def __init__(self, path: Path | None = None) -> None:
        self._source = str(path or ":memory:")
        with self._guarded():
            self._raw = sqlite3.connect(self._source, check_same_thread=False)
            self._engine = create_engine("sqlite://", creator=lambda: self._raw, poolclass=StaticPool)
            if stored_version(self._raw):
                migrate(self._raw, self._source)
            self._raw.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if not stored_version(self._raw):
                SQLModel.metadata.create_all(self._engine)
                self._raw.execute(f"PRAGMA user_version = {format_version()}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Leave a single file, which opens on a network or read-only disk too."""
        with suppress(sqlite3.Error):  # A reader or a full disk leaves the write-ahead log, which loses nothing.
            self._raw.execute("PRAGMA journal_mode = DELETE")
        self._engine.dispose()
        self._raw.close()

    def as_bytes(self) -> bytes:
        return self._raw.serialize()

    def find_call(self, call: CallId, model: str) -> tuple[str, Reply] | None:
        """Return the stored prompt and reply."""
        if (row := self._raw.execute(_FIND_CALL, (*call, model)).fetchone()) is None:
            return None
        prompt, text, status, shares, soft, sent, read, written, *parts = row
        shares = shares and json.loads(shares)
        return prompt, Reply(text, Status(status), shares, bool(soft), read, written, json.loads(sent), *parts)

    def discard_calls(self, where: str, *parameters: object) -> None:
        """Set aside the calls that meet an SQL condition, so that they are asked again."""
        with self._guarded(), self._raw:
            self._raw.execute(f"{_DISCARD}({where})", parameters)

    def rewind(self, conditions: Sequence[tuple[str, Sequence[object]]]) -> bool:
        """Set aside the calls that meet any condition, and with them every derived row. Say whether there were any.

        `redo_from` then holds the first round whose prompts may differ from the stored ones.
        """
        firsts = [
            self._raw.execute(f"SELECT MIN(round) FROM calls WHERE purpose != '{DISCARDED}' AND ({where})", given)
            for where, given in conditions
        ]
        if not (rounds := [first for cursor in firsts if (first := cursor.fetchone()[0]) is not None]):
            return False
        state = {"round": -1, "status": "stopped", "redo_from": min(*rounds, int(self.state("redo_from") or rounds[0]))}
        with self._guarded(), self._raw:
            for where, given in conditions:
                self._raw.execute(f"{_DISCARD}({where})", given)
            for name in TABLES.keys() - {"calls"}:
                self._raw.execute(f'DELETE FROM "{name}"')
            self._raw.execute("DELETE FROM state WHERE key = 'provisional'")
            self._raw.executemany("REPLACE INTO state VALUES (?, ?)", state.items())
        return True

    def has_calls(self, where: str, *parameters: object) -> bool:
        return self._raw.execute(f"SELECT 1 FROM calls WHERE {where} LIMIT 1", parameters).fetchone() is not None

    def add_calls(self, calls: Iterable[CallValues]) -> bool:
        """Store calls for good, and say whether any was new."""
        with self._guarded(), self._raw:
            return self._raw.executemany(_ADD_CALL, calls).rowcount > 0

    def spent(self) -> float:
        """Return the dollars of all calls whose cost is known."""
        return self._raw.execute("SELECT TOTAL(cost) FROM calls").fetchone()[0]

    def state(self, key: str) -> str | None:
        row = self._raw.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
        return row and row[0]

    def set_state(self, **values: str) -> None:
        with self._session() as session:
            for key, value in values.items():
                session.merge(StateRow(key=key, value=value))

    @property
    def last_round(self) -> int:
        """The last round that is stored whole, or -1."""
        return int(self.state("round") or -1)

    def add_provisional(self, rows: Rows) -> None:
        """Store a part of the next round, until that round is stored whole."""
        with self._session() as session:
            _drop_provisional(session)
            last_ids = {table.__tablename__: session.scalar(select(func.max(table.id))) or 0 for table in rows}
            for table, values in rows.items():
                _insert(session, table, values)
            session.merge(StateRow(key="provisional", value=json.dumps(last_ids)))

    def add_round(self, number: int, rows: Rows) -> None:
        """Store all that a round produced, or none of it. Its `edges`, if it has any, replace the earlier ones."""
        with self._session() as session:
            _drop_provisional(session)
            if EdgeRow in rows:
                session.exec(delete(EdgeRow))
            for table, values in rows.items():
                _insert(session, table, values)
            session.merge(StateRow(key="round", value=str(number)))

    def replace_scores(self, scores: Sequence[Mapping[str, Any]]) -> None:
        """Store a later measurement, in the place of any of the same name."""
        with self._session() as session:
            session.exec(delete(TraitRow).where(col(TraitRow.method).in_({row["method"] for row in scores})))
            _insert(session, TraitRow, scores)

    @contextmanager
    def _session(self) -> Iterator[Session]:
        with self._guarded(), Session(self._engine) as session, session.begin():
            yield session

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, DBAPIError) as error:
            problem = f"cannot write the results ({getattr(error, 'orig', error)}); what was stored is safe"
            raise Stopped(problem, "Free some disk space, then run the same command to resume", self._source) from None


def _drop_provisional(session: Session) -> None:
    if mark := session.get(StateRow, "provisional"):
        for name, last_id in json.loads(mark.value).items():
            session.connection().exec_driver_sql(f'DELETE FROM "{name}" WHERE id > ?', (last_id,))
        session.delete(mark)
        session.flush()


def _insert(session: Session, table: type[Row], rows: Sequence[Mapping[str, Any]]) -> None:
    for start in range(0, len(rows), _CHUNK_ROWS):
        chunk = [{**_defaults(table), **row} for row in rows[start : start + _CHUNK_ROWS]]
        session.connection().execute(insert(table), chunk)
