"""Every case's result on a version, kept for review. Unlike the journal, `gc` leaves these."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from skillgrow.records import Case, CaseResult
from skillgrow.store.database import Database, now
from skillgrow.store.parsing import parse


class Evaluation(NamedTuple):
    id: int
    digest: str
    """Of the skill that was run."""
    run: str | None
    """None for a replay."""
    at: str
    cases: int
    score: float | None
    holdout: float | None


class Row(NamedTuple):
    case: str
    split: str
    status: str
    score: float | None
    """The mean over repeats."""
    tags: str
    """A JSON list."""


class Packed(NamedTuple):
    """A result as it is stored, in a small fraction of the memory that its objects take."""

    row: Row
    digest: str
    body: bytes

    @property
    def status(self) -> str:
        return self.row.status

    @property
    def score(self) -> float | None:
        return self.row.score


class Evaluations:
    def __init__(self, database: Database, root: Path) -> None:
        self._database, self._root = database, root

    def save(self, skill: str, digest: str, run: str | None, results: Sequence[CaseResult]) -> None:
        """Where a case was repeated, its mean score and its worst repeat are kept."""
        repeats: dict[str, list[CaseResult]] = {}
        for result in results:
            repeats.setdefault(result.case.id, []).append(result)
        packed = []
        for found in repeats.values():
            worst = self.pack(min(found, key=lambda result: (result.status == "passed", result.score or 0)))
            packed.append(worst._replace(row=worst.row._replace(score=_mean([r.score for r in found]))))
        self.save_packed(skill, digest, run, packed)

    def save_packed(self, skill: str, digest: str, run: str | None, packed: Sequence[Packed]) -> None:
        """One result for each case."""
        rows = [each.row for each in packed]
        scores = _mean([row.score for row in rows]), _mean([r.score for r in rows if r.split == "holdout"])
        with self._database.transaction() as connection:
            same = "FROM evaluations WHERE skill = ? AND digest = ? AND run IS ?"
            connection.execute(
                f"DELETE FROM results WHERE evaluation IN (SELECT id {same})", [skill, digest, run]
            )
            connection.execute(f"DELETE {same}", [skill, digest, run])
            evaluation = connection.execute(
                "INSERT INTO evaluations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                [skill, digest, run, now(), len(rows), *scores],
            ).lastrowid
            connection.executemany(
                "INSERT OR IGNORE INTO bodies VALUES (?, ?)", [(each.digest, each.body) for each in packed]
            )
            connection.executemany(
                'INSERT INTO results (evaluation, "case", split, status, score, tags, body) '
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(evaluation, *each.row, each.digest) for each in packed],
            )

    def pack(self, result: CaseResult) -> Packed:
        row = Row(result.case.id, result.split, result.status, result.score, json.dumps(result.case.tags))
        body = result.model_copy(update={"case": self._moved(result.case, True)}).model_dump_json().encode()
        return Packed(row, hashlib.sha256(body).hexdigest()[:32], zlib.compress(body, 1))

    def unpack(self, body: bytes) -> CaseResult:
        result = parse(CaseResult, zlib.decompress(body))
        return result.model_copy(update={"case": self._moved(result.case, False)})

    def all(self, skill: str) -> list[Evaluation]:
        """Oldest first."""
        rows = self._database.query(
            "SELECT id, digest, run, at, cases, score, holdout FROM evaluations WHERE skill = ? ORDER BY id",
            [skill],
        )
        return [Evaluation(*row) for row in rows]

    def rows(self, evaluation: int, cases: Sequence[str] | None = None) -> list[Row]:
        """Of every case, or of the few that are named."""
        sql = 'SELECT "case", split, status, score, tags FROM results WHERE evaluation = ?'
        only = "" if cases is None else f' AND "case" IN ({", ".join("?" * len(cases))})'
        return [Row(*row) for row in self._database.query(sql + only, [evaluation, *(cases or ())])]

    def result(self, evaluation: int, case: str) -> CaseResult | None:
        sql = (
            "SELECT bodies.body FROM results JOIN bodies ON bodies.digest = results.body "
            'WHERE evaluation = ? AND "case" = ?'
        )
        for (body,) in self._database.query(sql, [evaluation, case]):
            return self.unpack(body)
        return None

    def _moved(self, case: Case, storing: bool) -> Case:
        """Paths inside the project are stored relative to it, so that the project can move."""

        def move(path: Path) -> Path:
            if not storing:
                return self._root / path
            return path.relative_to(self._root) if path.is_relative_to(self._root) else path

        paths = {key: tuple(map(move, getattr(case, key))) for key in ("files", "companions")}
        return case.model_copy(update=paths) if case.files or case.companions else case


def _mean(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None
