"""Observing arms on cases: in parallel, within the budget, with retries, and never paying twice."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from skillgrow import sandboxes
from skillgrow.errors import HarnessError, InputError
from skillgrow.files.hashing import digest
from skillgrow.measure.arm import CACHE, Arm, Job, Observation
from skillgrow.measure.budget import Budget
from skillgrow.measure.grader import Grader
from skillgrow.measure.outputs import clipped, well_formed
from skillgrow.protocols import Runner
from skillgrow.records import Case, Output, Task
from skillgrow.redaction import Redactor
from skillgrow.runners.user_code import path_digest
from skillgrow.skill import SKILL_FILE
from skillgrow.store.observations import Execution, Observations, Slot
from skillgrow.store.workspaces import Workspaces
from skillgrow.wording import phrase

_Kept = TypeVar("_Kept")

_PAUSES = (0.2, 1.0)
"""Seconds before each retry."""


@dataclass
class Harness:
    skill: str
    grader: Grader
    observations: Observations
    workspaces: Workspaces
    budget: Budget
    run_id: str
    workers: int = 1
    cached: bool = True
    """Whether earlier runs' observations count. If not, this run's take their place."""
    on_result: Callable[[], None] = lambda: None
    redactor: Redactor = field(default_factory=Redactor)
    """Outputs and checks pass through it before they are stored. Only the grader sees the true output."""
    siblings: Sequence[Path] = ()
    """The project's other skills, whose descriptions compete with this one's in a trigger case."""

    unreadable: dict[str, str] = field(default_factory=dict, init=False)
    """Why, for each case whose input could not be read."""
    skipped: bool = field(default=False, init=False)
    """Whether the budget has left any job undone."""
    _cases: dict[str, tuple[str, str]] = field(default_factory=dict, init=False)
    _arms: dict[tuple[str, int], str] = field(default_factory=dict, init=False)
    _paid: set[int] = field(default_factory=set, init=False)
    _stop: threading.Event = field(default_factory=threading.Event, init=False)

    def map(self, jobs: Sequence[Job], keep: Callable[[Observation], _Kept]) -> list[_Kept | None]:
        """What `keep` makes of each job's observation, in order. None is a job beyond the budget."""
        self.workspaces.make_room()
        arms = {id(job.arm): job.arm for job in jobs}
        placed = {name: (self.workspaces.place(arm.tree), self._arm_key(arm)) for name, arm in arms.items()}

        def result(job: Job) -> _Kept | None:
            if self._stop.is_set():
                return None
            try:
                with self.redactor.hiding_errors():
                    found = self._observe(job, *placed[id(job.arm)])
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
        try:
            return list(self._lanes.map(result, jobs))
        except BaseException as error:
            self._stop.set()
            if isinstance(error, KeyboardInterrupt):
                sandboxes.interrupt_all()
            self._lanes.shutdown()
            del self._lanes
            raise

    @cached_property
    def _lanes(self) -> ThreadPoolExecutor:
        """They serve batch after batch: starting threads anew would keep each batch waiting."""
        return ThreadPoolExecutor(self.workers)

    def close(self) -> None:
        self._lanes.shutdown()

    def whole(self, observation: Observation) -> Observation:
        """A slim observation with its output and its checks' explanations again."""
        if observation.id is None:
            return observation
        _, grading = self._case_keys(observation.case)
        checks = self.observations.checks(observation.id, grading) or observation.checks
        return observation.restored(clipped(self.observations.output(observation.id)), checks)

    def _observe(self, job: Job, folder: Path, arm_key: str) -> Observation | None:
        case = job.case
        try:
            task, grading = self._case_keys(case)
        except OSError as error:
            return Observation(case=case, error=f"{error.filename}: cannot be read ({error.strerror}).")
        key = digest(arm_key, task, job.series)
        if not self.cached:
            self.observations.supersede(key, self.run_id)
        sample = self.observations.next_sample(key) if job.sample is None else job.sample
        slot = Slot(key, sample, self.skill, job.arm.tree.digest, case.id)
        known = self._recall(slot, job.series)
        found = known or self._execute(slot, job.arm, folder, self._task(case))
        if found is None:
            return None
        number, execution = found
        self.on_result()
        if execution.error is not None:
            return Observation(**dict(self.grader.refused(case, execution.error)))
        checks = self.observations.checks(number, grading) if known else None
        if checks is None:
            checks = self.redactor.hide(
                well_formed(self.grader(case, self.redactor.reveal(execution.output)))
            )
            self.observations.add_checks(number, grading, checks)
        return Observation(
            id=number, case=case, output=clipped(execution.output), checks=self.grader.ruled(checks)
        )

    def _arm_key(self, arm: Arm) -> str:
        name = arm.tree.digest, id(arm.runner)
        if name not in self._arms:
            self._arms[name] = digest(self.workspaces.key(arm.tree), arm.engine)
        return self._arms[name]

    def _case_keys(self, case: Case) -> tuple[str, str]:
        """The hash of what is executed, and of how it is graded."""
        if case.id not in self._cases:
            inputs = [(path.name, path_digest(path)) for path in (*case.files, *case.companions)]
            inputs += [(path.name, path_digest(path / SKILL_FILE)) for path in self._siblings_for(case)]
            # The id is part of it because a runner is given the id too.
            task = digest(case.id, case.input, inputs, case.task.discover)
            self._cases[case.id] = task, self.grader.fingerprint(case)[:16]
        return self._cases[case.id]

    def _siblings_for(self, case: Case) -> list[Path]:
        return [path for path in self.siblings if case.task.discover and path not in case.companions]

    def _task(self, case: Case) -> Task:
        siblings = self._siblings_for(case)
        return (
            case.task.model_copy(update={"companions": (*case.companions, *siblings)})
            if siblings
            else case.task
        )

    def _recall(self, slot: Slot, series: str) -> tuple[int, Execution] | None:
        found = self.observations.find(slot, self.run_id)
        if found is None:
            return None
        number, execution = found
        if execution.run != self.run_id:
            # An input may be readable by now, and a timeout may have been the fault of a busy machine.
            doubtful = execution.error or (series == CACHE and execution.output.timed_out)
            return None if doubtful else found
        if number not in self._paid:  # Paid for before the run was interrupted.
            self._paid.add(number)
            self.budget.charge(execution.output.usage, execution.attempts)
        return found

    def _execute(self, slot: Slot, arm: Arm, folder: Path, task: Task) -> tuple[int, Execution] | None:
        execution = self._attempt(arm.runner, folder, task)
        if execution is None:
            return None
        usage = execution.output.usage
        number = self.observations.add(slot, execution, lasting=arm.noisy or bool(usage.tokens or usage.cost))
        self._paid.add(number)
        self.budget.charge(usage)
        return number, execution

    def _attempt(self, runner: Runner, folder: Path, task: Task) -> Execution | None:
        attempts, broken = 0, None
        while self.budget.take():
            attempts += 1
            try:
                return Execution(
                    self.run_id, attempts, self.redactor.hide(well_formed(runner(folder, task))), None
                )
            except InputError as error:
                return Execution(self.run_id, attempts, Output(), self.redactor.hide(well_formed(str(error))))
            except Exception as error:
                broken = error
                if attempts > len(_PAUSES) or self._stop.wait(_PAUSES[attempts - 1]):
                    break
        if broken is None or self._stop.is_set():
            return None
        cause = broken.message if isinstance(broken, HarnessError) else f"{type(broken).__name__}: {broken}"
        raise HarnessError(
            phrase(
                'the runner failed on case "{case}" ({n} tries): {cause}',
                case=task.id,
                n=attempts,
                cause=cause,
            ),
            hint=phrase(
                "That says nothing about the skill, so nothing was scored. Finished executions are kept."
            ),
        ) from broken
