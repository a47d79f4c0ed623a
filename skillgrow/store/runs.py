"""The record of runs: their progress while they last, and their report when they end."""

import json
import secrets
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import Field

from skillgrow.errors import InputError, SkillGrowError
from skillgrow.records import Comparison, Record, Rejection, Report, Scores, Usage, Verdict
from skillgrow.records.base import STORED, Sentence
from skillgrow.store.database import Database, now
from skillgrow.wording import from_stored, phrase, to_stored

RunKind = Literal["evolve", "revise", "prove", "compare"]

_SPANS = {"baseline": (0, 0.15), "search": (0.15, 0.7), "gate": (0.7, 1), "starting": (0, 0), "done": (1, 1)}
"""The part of a run's length that each stage usually takes."""


class Progress(Record):
    stage: str = "starting"
    done: int = 0
    total: int = 0
    """Observations in this stage: so far, and expected in all."""
    executions: int = 0
    budget: int = 0
    usage: Usage = Usage()

    @property
    def share(self) -> float:
        """Roughly how far the run is towards its end, from 0 to 1."""
        start, end = _SPANS.get(self.stage, (0, 1))
        return start + (end - start) * self.done / max(self.total, 1)


class RunSummary(Record):
    """The part of a report that a list of runs shows."""

    verdict: Verdict
    version: str | None
    baseline: str = ""
    holdout: Scores
    usage: Usage
    causes: dict[str, int] = Field(default_factory=dict)
    """How many cases each cause explained."""


class Run(Record):
    id: str
    skill: str
    started: str
    kind: RunKind
    state: Literal["running", "interrupted", "failed", "finished"]
    progress: Progress
    outcome: RunSummary | None
    """None until the run has finished, and for a comparison."""
    failure: Sentence = ""
    """The error that ended a failed run."""


class Runs:
    def __init__(self, database: Database, locks: Path) -> None:
        self._database, self._locks = database, locks

    @staticmethod
    def new_id() -> str:
        return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(2)}"

    @contextmanager
    def hold(self, run: str) -> Iterator[None]:
        """Mark a run as alive. The system drops the lock when the process dies, however it dies."""
        try:
            lock = FileLock(self._locks / f"run-{run}.lock").acquire(timeout=2)
        except Timeout as error:
            cause = phrase("run {run} is still going.", run=run)
            raise InputError(cause, hint=phrase("Wait for it, or stop it first.")) from error
        with lock:
            yield

    def is_running(self, run: str) -> bool:
        path = self._locks / f"run-{run}.lock"
        try:
            if path.exists():
                with FileLock(path, timeout=0):
                    pass
        except Timeout:
            return True
        return False

    def start(self, run: str, skill: str, inputs: str, settings: str, kind: RunKind = "evolve") -> None:
        """Enter a run in the list, or take it up again."""
        self._database.query(
            "INSERT INTO runs (id, skill, kind, started, inputs, settings, progress) "
            "VALUES (?, ?, ?, ?, ?, ?, '{}') ON CONFLICT DO UPDATE SET failure = NULL, stopping = 0",
            [run, skill, kind, now(), inputs, settings],
        )

    @contextmanager
    def record(self, run: str, skill: str, kind: RunKind, inputs: str, settings: str) -> Iterator[None]:
        """Start a run, and keep an error that ends it as its failure."""
        self.start(run, skill, inputs, settings, kind)
        try:
            yield
        except Exception as error:
            message = error.message if isinstance(error, SkillGrowError) else repr(error)
            sql = "UPDATE runs SET failure = ? WHERE id = ?"
            self._database.query(sql, [json.dumps(to_stored(message)), run])
            raise

    def request_stop(self, run: str) -> None:
        """From any process. The run stops when an execution next finishes, and can be resumed."""
        self._database.query("UPDATE runs SET stopping = 1 WHERE id = ?", [run])

    def stop_requested(self, run: str) -> bool:
        return bool(self._database.query("SELECT 1 FROM runs WHERE id = ? AND stopping", [run]))

    def resumable(self, skill: str, inputs: str) -> tuple[str, str] | None:
        """The id and settings of the latest run on these inputs, if it was cut short."""
        rows = self._database.query(
            "SELECT id, settings, summary FROM runs "
            "WHERE skill = ? AND inputs = ? ORDER BY rowid DESC LIMIT 1",
            [skill, inputs],
        )
        return next(((run, settings) for run, settings, summary in rows if summary is None), None)

    def advance(self, run: str, progress: Progress) -> None:
        self._database.query("UPDATE runs SET progress = ? WHERE id = ?", [progress.model_dump_json(), run])

    def finish(self, report: Report, baseline: str, train: str, rejections: Iterable[Rejection]) -> None:
        """Rejections are kept by the hashes of the baseline and of the train cases that they hold for."""
        explained = {(diagnosis.cause, case) for diagnosis in report.diagnoses for case in diagnosis.cases}
        causes = dict(Counter(cause for cause, _ in sorted(explained)).most_common(10))
        outcome = RunSummary(
            verdict=report.verdict,
            version=report.version,
            baseline=report.baseline,
            holdout=report.holdout,
            usage=report.usage,
            causes=causes,
        )
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO rejections VALUES (?, ?, ?, ?, ?)",
                [(report.skill, baseline, train, r.patch.id, r.model_dump_json()) for r in rejections],
            )
            self.advance(
                report.run,
                Progress(
                    stage="done", executions=report.executions, budget=report.budget, usage=report.usage
                ),
            )
            self._database.query(
                "UPDATE runs SET summary = ?, report = ? WHERE id = ?",
                [
                    outcome.model_dump_json(),
                    zlib.compress(report.model_dump_json(context=STORED).encode(), 1),
                    report.run,
                ],
            )

    def all(self, skill: str | None = None) -> list[Run]:
        """Newest first."""
        rows = self._database.query(
            "SELECT id, skill, started, kind, progress, summary, failure FROM runs "
            "WHERE skill = coalesce(?, skill) ORDER BY rowid DESC",
            [skill],
        )
        return [self._run(row) for row in rows]

    def find(self, name: str) -> Run:
        """By a run's id, a part of it that no other run shares, or `latest`."""
        runs = self.all()
        found = runs[:1] if name == "latest" else [run for run in runs if name in run.id]
        if len(found) == 1:
            return found[0]
        recent = ", ".join(run.id for run in (found or runs)[:5])
        raise InputError(
            phrase('several runs match "{name}".', name=name)
            if found
            else phrase('no run matches "{name}".', name=name),
            hint=phrase("The latest are {runs}.", runs=recent)
            if recent
            else phrase("Start one with `skillgrow evolve`."),
        )

    def report(self, name: str) -> Report:
        """Of a run of evolve, revise or prove."""
        result = self.finished_report(name) or self.result(name)
        if isinstance(result, Comparison):
            raise InputError(phrase("run {run} is a comparison, and has no patch.", run=result.run))
        return result

    def finished_report(self, run: str) -> Report | None:
        sql = "SELECT report FROM runs WHERE id = ? AND kind != 'compare' AND report IS NOT NULL"
        for (body,) in self._database.query(sql, [run]):
            return Report.model_validate_json(zlib.decompress(body), context=STORED)
        return None

    def result(self, name: str) -> Report | Comparison:
        run = self.find(name)
        if run.state == "failed":
            cause = phrase("run {run} failed: {failure}", run=run.id, failure=run.failure)
            raise InputError(cause, hint=phrase("Remove the cause, and run the command again."))
        if run.state != "finished":
            cause = phrase("run {run} has not finished, so it has no report yet.", run=run.id)
            raise InputError(cause, hint=phrase("If it was interrupted, add --resume to its command."))
        [(body,)] = self._database.query("SELECT report FROM runs WHERE id = ?", [run.id])
        kind = Comparison if run.kind == "compare" else Report
        return kind.model_validate_json(zlib.decompress(body), context=STORED)

    def finish_comparison(self, comparison: Comparison) -> None:
        spent = {"executions": comparison.executions, "budget": comparison.budget, "usage": comparison.usage}
        body = zlib.compress(comparison.model_dump_json(context=STORED).encode(), 1)
        with self._database.transaction():
            self.advance(comparison.run, Progress.model_validate({"stage": "done", **spent}))
            sql = "UPDATE runs SET summary = ?, report = ? WHERE id = ?"
            self._database.query(sql, [json.dumps(comparison.outcome), body, comparison.run])

    def memo(self, run: str, key: str, compute: Callable[[], str]) -> str:
        """Compute a value once in a run's life, so that a resumed run takes the same path for free."""
        for (value,) in self._database.query("SELECT value FROM memos WHERE run = ? AND key = ?", [run, key]):
            return str(value)
        value = compute()
        self._database.query("INSERT OR IGNORE INTO memos VALUES (?, ?, ?)", [run, key, value])
        return value

    def rejections(self, skill: str, baseline: str, train: str) -> list[Rejection]:
        """What earlier searches dropped on this baseline, given the same train cases and runner."""
        rows = self._database.query(
            "SELECT body FROM rejections WHERE skill = ? AND baseline = ? AND train = ? ORDER BY rowid",
            [skill, baseline, train],
        )
        return [Rejection.model_validate_json(body) for (body,) in rows]

    def _run(self, row: Any) -> Run:
        run, skill, started, kind, progress, summary, failure = row
        if summary or failure:
            state = "finished" if summary else "failed"
        else:
            state = "running" if self.is_running(run) else "interrupted"
        return Run(
            id=run,
            skill=skill,
            started=started,
            kind=kind,
            state=state,
            progress=Progress.model_validate_json(progress),
            outcome=RunSummary.model_validate_json(summary) if summary and kind != "compare" else None,
            failure=from_stored(json.loads(failure)) if failure else "",
        )
