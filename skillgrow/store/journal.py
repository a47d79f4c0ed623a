"""Finished executions and their scores. This one journal is both the cache and the resume."""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pydantic import TypeAdapter

from skillgrow.records import Check, Output
from skillgrow.store.database import Database
from skillgrow.store.parsing import parse

_WORTH_PACKING = 1024


class Execution(NamedTuple):
    run: str
    attempts: int
    output: Output
    error: str | None
    """Why the input was unreadable."""


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database

    def execution(self, key: str) -> Execution | None:
        sql = "SELECT run, attempts, output, error FROM executions WHERE key = ?"
        for run, attempts, output, error in self._database.query(sql, [key]):
            return Execution(run, attempts, parse(Output, _unpack(output)), error)
        return None

    def add_execution(self, key: str, execution: Execution) -> None:
        output = _pack(execution.output.model_dump_json().encode())
        self._database.query(
            "INSERT OR REPLACE INTO executions VALUES (?, ?, ?, ?, ?)",
            [key, execution.run, execution.attempts, output, execution.error],
        )

    def checks(self, key: str) -> tuple[Check, ...] | None:
        for (checks,) in self._database.query("SELECT checks FROM scores WHERE key = ?", [key]):
            return _checks().validate_json(_unpack(checks))
        return None

    def add_checks(self, key: str, run: str, checks: Sequence[Check]) -> None:
        body = _pack(_checks().dump_json(tuple(checks)))
        self._database.query("INSERT OR REPLACE INTO scores VALUES (?, ?, ?)", [key, run, body])


@cache
def _checks() -> TypeAdapter[tuple[Check, ...]]:
    return TypeAdapter(tuple[Check, ...])


def _pack(document: bytes) -> bytes:
    return zlib.compress(document, 1) if len(document) > _WORTH_PACKING else document


def _unpack(stored: bytes) -> bytes:
    return stored if stored.startswith((b"{", b"[")) else zlib.decompress(stored)
