"""Every case's result on a version, kept for review. Unlike the journal, `gc` leaves these."""

import hashlib
import json
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from skillgrow.files.hashing import digest as digest_of
from skillgrow.records import Case, CaseResult
from skillgrow.records.base import STORED
from skillgrow.store.database import Database, now
from skillgrow.store.parsing import parse

_ASKED = {"input", "expected", "checks", "should_trigger", "expect_error"}
_ROW = '"case", split, status, score, tags, content'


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


class ResultRow(NamedTuple):
    case: str
    split: str
    status: str
    score: float | None
    """The mean over repeats."""
    tags: str
    """A JSON list."""
    content: str
    """A hash of what the case asked and expected. Empty in a result stored in format 1."""


class Packed(NamedTuple):
    """A result as it is stored, in a small fraction of the memory that its objects take."""

    row: ResultRow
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

    def save(
        self,
        skill: str,
        digest: str,
        run: str | None,
        results: Iterable[CaseResult],
        suite: Collection[str] = (),
    ) -> None:
        """Where a case was repeated, its mean score and its worst repeat are kept."""
        worst: dict[str, Packed] = {}
        scores: dict[str, list[float | None]] = {}
        for result in results:
            name = result.case.id
            scores.setdefault(name, []).append(result.score)
            if name not in worst or _rank(result) < _rank(worst[name]):
                worst[name] = self.pack(result)
        packed = [
            each._replace(row=each.row._replace(score=mean_score(scores[name])))
            for name, each in worst.items()
        ]
        self.save_packed(skill, digest, run, packed, suite)

    def save_packed(
        self, skill: str, digest: str, run: str | None, packed: Sequence[Packed], suite: Collection[str] = ()
    ) -> None:
        """One result for each case. A case of the `suite` that has none keeps this version's last one."""
        with self._database.transaction() as connection:
            stored = [(each.row, each.digest) for each in packed]
            stored += self._last(skill, digest, set(suite) - {each.row.case for each in packed})
            score = mean_score(row.score for row, _ in stored)
            holdout = mean_score(row.score for row, _ in stored if row.split == "holdout")
            same = "FROM evaluations WHERE skill = ? AND digest = ? AND run IS ?"
            connection.execute(
                f"DELETE FROM results WHERE evaluation IN (SELECT id {same})", [skill, digest, run]
            )
            connection.execute(f"DELETE {same}", [skill, digest, run])
            evaluation = connection.execute(
                "INSERT INTO evaluations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                [skill, digest, run, now(), len(stored), score, holdout],
            ).lastrowid
            connection.executemany(
                "INSERT OR IGNORE INTO bodies VALUES (?, ?)", [(each.digest, each.body) for each in packed]
            )
            connection.executemany(
                f"INSERT INTO results (evaluation, {_ROW}, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [(evaluation, *row, body) for row, body in stored],
            )

    def _last(self, skill: str, digest: str, cases: Collection[str]) -> list[tuple[ResultRow, str]]:
        """These cases' rows in a version's latest evaluation, each with the hash of its body."""
        if not cases:
            return []
        latest = "SELECT max(id) FROM evaluations WHERE skill = ? AND digest = ?"
        rows = self._database.query(
            f"SELECT {_ROW}, body FROM results WHERE evaluation = ({latest})", [skill, digest]
        )
        return [(ResultRow(*row[:-1]), row[-1]) for row in rows if row[0] in cases]

    def pack(self, result: CaseResult) -> Packed:
        case = result.case
        row = ResultRow(
            case.id, result.split, result.status, result.score, json.dumps(case.tags), content_of(case)
        )
        movable = result.model_copy(update={"case": self._moved(case, True)})
        body = movable.model_dump_json(context=STORED).encode()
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

    def rows(self, evaluation: int, cases: Sequence[str] | None = None) -> list[ResultRow]:
        """Of every case, or of the few that are named."""
        sql = f"SELECT {_ROW} FROM results WHERE evaluation = ?"
        only = "" if cases is None else f' AND "case" IN ({", ".join("?" * len(cases))})'
        return [ResultRow(*row) for row in self._database.query(sql + only, [evaluation, *(cases or ())])]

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


def content_of(case: Case) -> str:
    return digest_of(case.model_dump(include=_ASKED, exclude_defaults=True))[:12]


def alike(first: Mapping[str, ResultRow], second: Mapping[str, ResultRow]) -> set[str]:
    """The cases that both evaluations ran with the same task and expectations."""
    both = ((name, row.content, second[name].content) for name, row in first.items() if name in second)
    return {name for name, one, other in both if one == other or not one or not other}


def mean_score(scores: Iterable[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None


def _rank(result: CaseResult | Packed) -> tuple[bool, float]:
    return result.status == "passed", result.score or 0
