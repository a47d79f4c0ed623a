"""The SQLite file that is the store's authority, and the migrations between its formats."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from skillgrow.errors import InputError

MIGRATIONS: list[str] = [
    """
    CREATE TABLE skills (name TEXT PRIMARY KEY, folder TEXT NOT NULL);
    CREATE TABLE versions (
        skill TEXT, number INTEGER, snapshot TEXT NOT NULL, digest TEXT NOT NULL, parent INTEGER,
        origin TEXT NOT NULL, run TEXT, verdict TEXT, summary TEXT NOT NULL, created TEXT NOT NULL,
        PRIMARY KEY (skill, number));
    CREATE TABLE events (
        id INTEGER PRIMARY KEY, skill TEXT NOT NULL, at TEXT NOT NULL, actor TEXT NOT NULL,
        action TEXT NOT NULL, version INTEGER NOT NULL, note TEXT NOT NULL, shared INTEGER NOT NULL);
    CREATE INDEX events_by_skill ON events (skill, id);
    CREATE TABLE swaps (skill TEXT PRIMARY KEY, event TEXT NOT NULL);
    CREATE TABLE runs (
        id TEXT PRIMARY KEY, skill TEXT NOT NULL, started TEXT NOT NULL, inputs TEXT NOT NULL,
        settings TEXT NOT NULL, progress TEXT NOT NULL, summary TEXT, report BLOB);
    CREATE TABLE rejections (
        skill TEXT, baseline TEXT, train TEXT, patch TEXT, body TEXT NOT NULL,
        PRIMARY KEY (skill, baseline, train, patch));
    CREATE TABLE evaluations (
        id INTEGER PRIMARY KEY AUTOINCREMENT, skill TEXT NOT NULL, digest TEXT NOT NULL, run TEXT,
        at TEXT NOT NULL, cases INTEGER NOT NULL, score REAL, holdout REAL);
    CREATE INDEX evaluations_by_skill ON evaluations (skill, digest);
    CREATE TABLE results (
        evaluation INTEGER, "case" TEXT, split TEXT NOT NULL, status TEXT NOT NULL, score REAL,
        tags TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (evaluation, "case")) WITHOUT ROWID;
    CREATE TABLE bodies (digest TEXT PRIMARY KEY, body BLOB NOT NULL);
    CREATE TABLE executions (key TEXT PRIMARY KEY, run TEXT NOT NULL, attempts INTEGER NOT NULL,
        output BLOB, error TEXT);
    CREATE TABLE scores (key TEXT PRIMARY KEY, run TEXT NOT NULL, checks BLOB NOT NULL);
    CREATE TABLE memos (run TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (run, key));
    CREATE TABLE traces (
        skill TEXT, id TEXT, digest TEXT NOT NULL, imported TEXT NOT NULL, summary TEXT NOT NULL,
        body BLOB NOT NULL, PRIMARY KEY (id, skill), UNIQUE (skill, digest));
    """,
    """
    CREATE TABLE rulings (
        skill TEXT, graded TEXT, passed INTEGER NOT NULL, grader_passed INTEGER NOT NULL,
        note TEXT NOT NULL, actor TEXT NOT NULL, at TEXT NOT NULL, PRIMARY KEY (skill, graded));
    CREATE TABLE observations (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, sample INTEGER NOT NULL,
        skill TEXT, tree TEXT, "case" TEXT, run TEXT NOT NULL, at TEXT, attempts INTEGER NOT NULL,
        lasting INTEGER NOT NULL, superseded INTEGER NOT NULL DEFAULT 0, error TEXT, output BLOB);
    CREATE INDEX observations_by_key ON observations (key, sample);
    CREATE INDEX observations_by_case ON observations (tree, "case");
    CREATE TABLE grades (
        observation INTEGER, grading TEXT, checks BLOB NOT NULL, PRIMARY KEY (observation, grading));
    INSERT INTO observations (key, sample, run, attempts, lasting, error, output)
        SELECT key, 0, run, attempts, 0, error, output FROM executions ORDER BY rowid;
    INSERT INTO grades SELECT id, substr(scores.key, 65), checks
        FROM scores JOIN observations ON observations.key = substr(scores.key, 1, 64);
    DROP TABLE executions;
    DROP TABLE scores;
    ALTER TABLE results ADD COLUMN content TEXT NOT NULL DEFAULT '';
    ALTER TABLE runs ADD COLUMN kind TEXT NOT NULL DEFAULT 'evolve';
    ALTER TABLE runs ADD COLUMN failure TEXT;
    ALTER TABLE runs ADD COLUMN stopping INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE traces ADD COLUMN opening TEXT;
    UPDATE traces SET opening = json_extract(CAST(body AS TEXT), '$.format')
        || ' ' || json_extract(CAST(body AS TEXT), '$.session')
        || ' ' || ifnull(json_extract(CAST(body AS TEXT), '$.steps[0].position'), 0)
        WHERE json_valid(CAST(body AS TEXT));
    CREATE INDEX traces_by_opening ON traces (skill, opening);
    CREATE TABLE trace_files (skill TEXT, path TEXT, stamp TEXT NOT NULL, PRIMARY KEY (skill, path));
    """,
]
"""Entry N takes a store from format N to N + 1. Released entries never change: add one instead."""

# The observations' keys are hashes, so a large run writes all over its indexes. A 16 MB cache and fewer
# checkpoints keep the cost of one execution from growing with the suite.
_SETTINGS = "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16384; PRAGMA wal_autocheckpoint = 8192"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    """One connection, shared by threads. Other processes are kept in step by SQLite's own locks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        try:
            if self.format != len(MIGRATIONS):
                with FileLock(path.with_suffix(".lock")):
                    self._migrate()
            self._connection.executescript(_SETTINGS)
        except BaseException:
            self._connection.close()
            raise

    @property
    def format(self) -> int:
        return int(self.query("PRAGMA user_version")[0][0])

    def _migrate(self) -> None:
        if self.format > len(MIGRATIONS):
            raise InputError(
                f"the store has format {self.format}, and this SkillGrow reads up to {len(MIGRATIONS)}.",
                file=self.path,
                hint="Upgrade SkillGrow. The store was left as it is.",
            )
        self._connection.execute("PRAGMA journal_mode = WAL")
        for done in range(self.format, len(MIGRATIONS)):
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {MIGRATIONS[done]}; PRAGMA user_version = {done + 1}; COMMIT"
            )

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Run one statement, as a transaction of its own unless one is open, and return its rows."""
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. A transaction opened inside another joins it."""
        with self._lock:
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield self._connection

    def close(self) -> None:
        with self._lock:
            self._connection.close()
