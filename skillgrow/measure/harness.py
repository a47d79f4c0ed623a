"""Executing jobs: in parallel, within the budget, with retries, and never twice."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from skillgrow import sandboxes
from skillgrow.errors import HarnessError, InputError
from skillgrow.files.hashing import digest
from skillgrow.measure.budget import Budget
from skillgrow.measure.grader import Grader
from skillgrow.protocols import Runner
from skillgrow.records import Case, CaseResult, Output, Task
from skillgrow.runners.user_code import path_digest
from skillgrow.skill import Tree
from skillgrow.store.journal import Execution, Journal
from skillgrow.store.workspaces import Workspaces

_Kept = TypeVar("_Kept")

_PAUSES = (0.2, 1.0)
"""Seconds before each retry."""


@dataclass(frozen=True)
class Job:
    tree: Tree
    case: Case
    draw: str = ""
    """Names one fresh sample within this run. Without one, a deterministic runner's cache may answer."""


@dataclass
class Harness:
    runner: Runner
    grader: Grader
    journal: Journal
    workspaces: Workspaces
    budget: Budget
    run_id: str
    workers: int = 1
    cached: bool = True
    """Whether a deterministic runner's results from earlier runs count."""
    on_result: Callable[[], None] = lambda: None

    unreadable: dict[str, str] = field(default_factory=dict, init=False)
    """Why, for each case whose input could not be read."""
    skipped: bool = field(default=False, init=False)
    """Whether the budget has left any job undone."""
    _cases: dict[str, tuple[str, str]] = field(default_factory=dict, init=False)
    _paid: set[str] = field(default_factory=set, init=False)
    _stop: threading.Event = field(default_factory=threading.Event, init=False)

    def __post_init__(self) -> None:
        self._engine = digest(self.runner.fingerprint)

    def run(self, jobs: Sequence[Job]) -> list[CaseResult | None]:
        """Results in the order of the jobs. None is a job that the budget did not reach."""
        return self.map(jobs, lambda result: result)

    def map(self, jobs: Sequence[Job], keep: Callable[[CaseResult], _Kept]) -> list[_Kept | None]:
        """As `run`, but each result goes to `keep` as it finishes, and only what that returns is held."""
        self.workspaces.make_room()
        trees = {job.tree.digest: job.tree for job in jobs}
        placed = {d: (self.workspaces.place(t), self.workspaces.runnable(t).digest) for d, t in trees.items()}

        def result(job: Job) -> _Kept | None:
            if self._stop.is_set():
                return None
            try:
                found = self._result(job, *placed[job.tree.digest])
                if found is None:
                    self.skipped = True
                    return None
                if found.error is not None:
                    self.unreadable[job.case.id] = found.error
                return keep(found)
            except BaseException:
                self._stop.set()
                raise

        if self.workers == 1:
            return [result(job) for job in jobs]
        with ThreadPoolExecutor(self.workers) as lanes:
            try:
                return list(lanes.map(result, jobs))
            except KeyboardInterrupt:
                self._stop.set()
                sandboxes.interrupt_all()
                raise

    def _result(self, job: Job, folder: Path, skill: str) -> CaseResult | None:
        case = job.case
        try:
            task, grading = self._keys(case)
        except OSError as error:
            return CaseResult(case=case, error=f"{error.filename}: cannot be read ({error.strerror}).")
        shareable = self.cached and self.runner.deterministic and not job.draw
        key = digest(skill, task, self._engine, job.draw, "" if shareable else self.run_id)
        known = self._recall(key)
        execution = known or self._execute(key, folder, case.task)
        if execution is None:
            return None
        self.on_result()
        if execution.error is not None:
            return self.grader.refused(case, execution.error)
        checks = self.journal.checks(key + grading) if known else None
        if checks is None:
            checks = self.grader(case, execution.output)
            self.journal.add_checks(key + grading, self.run_id, checks)
        return CaseResult(case=case, output=execution.output, checks=self.grader.ruled(checks))

    def _keys(self, case: Case) -> tuple[str, str]:
        """The hash of what is executed, and of how it is graded."""
        if case.id not in self._cases:
            inputs = [(path.name, path_digest(path)) for path in (*case.files, *case.companions)]
            task = digest(case.id, case.input, inputs, case.task.discover)
            self._cases[case.id] = task, self.grader.fingerprint(case)[:16]
        return self._cases[case.id]

    def _recall(self, key: str) -> Execution | None:
        execution = self.journal.execution(key)
        if execution is None:
            return None
        if execution.run != self.run_id:
            # What could not be read may be readable now, say with an extra installed.
            return None if execution.error else execution
        if key not in self._paid:  # Paid for before the run was interrupted.
            self._paid.add(key)
            self.budget.charge(execution.output.usage, execution.attempts)
        return execution

    def _execute(self, key: str, folder: Path, task: Task) -> Execution | None:
        attempts, broken = 0, None
        while self.budget.take():
            attempts += 1
            try:
                execution = Execution(self.run_id, attempts, self.runner(folder, task), None)
            except InputError as error:
                execution = Execution(self.run_id, attempts, Output(), str(error))
            except Exception as error:
                broken = error
                if attempts > len(_PAUSES) or self._stop.wait(_PAUSES[attempts - 1]):
                    break
                continue
            self.journal.add_execution(key, execution)
            self._paid.add(key)
            self.budget.charge(execution.output.usage)
            return execution
        if broken is None or self._stop.is_set():
            return None
        cause = str(broken) if isinstance(broken, HarnessError) else f"{type(broken).__name__}: {broken}"
        raise HarnessError(
            f'the runner failed on case "{task.id}" ({attempts} tries): {cause}',
            hint="That says nothing about the skill, so nothing was scored. Finished executions are kept.",
        ) from broken
