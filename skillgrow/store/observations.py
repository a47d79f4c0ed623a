"""Every execution and its grades. The cache, the resume and the evidence are all views of this table."""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pydantic import TypeAdapter

from skillgrow.records import Check, Output
from skillgrow.records.base import STORED
from skillgrow.store.database import Database, now
from skillgrow.store.parsing import parse

_WORTH_PACKING = 1024


class Slot(NamedTuple):
    """Where an observation is filed."""

    key: str
    """The hash of all that can change the output, and of the series."""
    sample: int
    """Counts the observations under one key, from 0."""
    skill: str
    tree: str
    case: str


class Execution(NamedTuple):
    run: str
    attempts: int
    output: Output
    error: str | None
    """Why the input was unreadable."""


class Graded(NamedTuple):
    """One execution of a case, with its latest grades."""

    at: str
    run: str
    output: Output
    checks: tuple[Check, ...]


class Observations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, slot: Slot, run: str) -> tuple[int, Execution] | None:
        """The newest observation in a slot, with its id. A run always finds its own."""
        rows = self._database.query(
            "SELECT id, run, attempts, output, error FROM observations "
            "WHERE key = ? AND sample = ? AND (NOT superseded OR run = ?) "
            "ORDER BY run = ? DESC, id DESC LIMIT 1",
            [slot.key, slot.sample, run, run],
        )
        for number, made_by, attempts, output, error in rows:
            return number, Execution(made_by, attempts, parse(Output, _unpack(output)), error)
        return None

    def next_sample(self, key: str) -> int:
        sql = "SELECT coalesce(max(sample) + 1, 0) FROM observations WHERE key = ? AND NOT superseded"
        return int(self._database.query(sql, [key])[0][0])

    def supersede(self, key: str, run: str) -> None:
        """Stop counting what other runs saw under this key. The observations themselves stay."""
        sql = "UPDATE observations SET superseded = 1 WHERE key = ? AND run != ? AND NOT superseded"
        self._database.query(sql, [key, run])

    def add(self, slot: Slot, execution: Execution, lasting: bool) -> int:
        """Returns the new id. `gc` keeps what is `lasting`."""
        output = _pack(execution.output.model_dump_json().encode())
        [(number,)] = self._database.query(
            'INSERT INTO observations (key, sample, skill, tree, "case", run, at, attempts, output, error, '
            "lasting) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            [*slot, execution.run, now(), execution.attempts, output, execution.error, lasting],
        )
        return int(number)

    def output(self, observation: int) -> Output:
        [(output,)] = self._database.query("SELECT output FROM observations WHERE id = ?", [observation])
        return parse(Output, _unpack(output))

    def checks(self, observation: int, grading: str) -> tuple[Check, ...] | None:
        sql = "SELECT checks FROM grades WHERE observation = ? AND grading = ?"
        for (checks,) in self._database.query(sql, [observation, grading]):
            return _read_checks(checks)
        return None

    def add_checks(self, observation: int, grading: str, checks: Sequence[Check]) -> None:
        body = _pack(_checks().dump_json(tuple(checks), context=STORED))
        self._database.query("INSERT OR REPLACE INTO grades VALUES (?, ?, ?)", [observation, grading, body])

    def of_case(self, skill: str, tree: str, case: str, most: int = 50) -> list[Graded]:
        """A case's executions on one version, newest first. `tree` is the version's digest."""
        rows = self._database.query(
            "SELECT at, run, output, checks, max(grades.rowid) FROM observations "
            'JOIN grades ON observation = id WHERE skill = ? AND tree = ? AND "case" = ? '
            "GROUP BY id ORDER BY id DESC LIMIT ?",
            [skill, tree, case, most],
        )
        return [
            Graded(at, run, parse(Output, _unpack(output)), _read_checks(checks))
            for at, run, output, checks, _ in rows
        ]

    def drop_cached(self) -> None:
        """Remove what costs nothing to observe again, unless an unfinished run needs it."""
        with self._database.transaction() as connection:
            unfinished = "SELECT id FROM runs WHERE summary IS NULL"
            connection.execute(f"DELETE FROM observations WHERE NOT lasting AND run NOT IN ({unfinished})")
            connection.execute("DELETE FROM grades WHERE observation NOT IN (SELECT id FROM observations)")
            connection.execute(f"DELETE FROM memos WHERE run NOT IN ({unfinished})")


@cache
def _checks() -> TypeAdapter[tuple[Check, ...]]:
    return TypeAdapter(tuple[Check, ...])


def _read_checks(stored: bytes) -> tuple[Check, ...]:
    return _checks().validate_json(_unpack(stored), context=STORED)


def _pack(document: bytes) -> bytes:
    return zlib.compress(document, 1) if len(document) > _WORTH_PACKING else document


def _unpack(stored: bytes) -> bytes:
    return stored if stored.startswith((b"{", b"[")) else zlib.decompress(stored)
