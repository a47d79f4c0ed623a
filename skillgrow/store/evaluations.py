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


class Evaluations:
    def __init__(self, database: Database, root: Path) -> None:
        self._database, self._root = database, root

    def save(self, skill: str, digest: str, run: str | None, results: Sequence[CaseResult]) -> None:
        """Where a case was repeated, its mean score and its worst repeat are kept."""
        repeats: dict[str, list[CaseResult]] = {}
        for result in results:
            repeats.setdefault(result.case.id, []).append(result)
        rows, bodies = [], []
        for case, found in repeats.items():
            worst = min(found, key=lambda result: (result.status == "passed", result.score or 0))
            score = _mean([result.score for result in found])
            rows.append(Row(case, worst.split, worst.status, score, json.dumps(worst.case.tags)))
            body = worst.model_copy(update={"case": self._moved(worst.case, True)}).model_dump_json().encode()
            bodies.append((hashlib.sha256(body).hexdigest()[:32], zlib.compress(body, 1)))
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
            connection.executemany("INSERT OR IGNORE INTO bodies VALUES (?, ?)", bodies)
            connection.executemany(
                "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(evaluation, *row, body[0]) for row, body in zip(rows, bodies, strict=True)],
            )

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
            result = CaseResult.model_validate_json(zlib.decompress(body))
            return result.model_copy(update={"case": self._moved(result.case, False)})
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
