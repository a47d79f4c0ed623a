"""Opening a session of executions on a project's skill."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from skillgrow.config.project import BudgetConfig
from skillgrow.errors import InputError
from skillgrow.files.hashing import digest
from skillgrow.measure.arm import NO_SKILL, Arm
from skillgrow.measure.budget import Budget
from skillgrow.measure.harness import Harness
from skillgrow.measure.session import Observer, Session
from skillgrow.project.parts import Parts
from skillgrow.project.project import Subject
from skillgrow.protocols import Runner
from skillgrow.records import Case
from skillgrow.runners.function import FunctionRunner
from skillgrow.runners.user_code import captured_values
from skillgrow.skill import read_skill
from skillgrow.store.workspaces import Workspaces

__all__ = ["Observer", "bare_arm", "is_noisy", "open_session", "open_workspaces"]


@contextmanager
def open_session(
    parts: Parts,
    cases: Sequence[Case],
    run: str,
    limits: BudgetConfig,
    observer: Observer,
    cached: bool | None = None,
) -> Iterator[Session]:
    """`cached` says whether earlier runs count. By default they do, except for a deterministic function.

    Its result can hang on state that no hash shows, and one stale answer would decide a verdict.
    """
    subject = parts.subject
    store, grader = subject.store, parts.grader(cases)
    if cached is None:
        cached = not (isinstance(parts.runner, FunctionRunner) and parts.runner.deterministic)
    with open_workspaces(subject, run) as workspaces, parts.placed_runner() as (runner, workers):
        budget = Budget(limits, parts.model_usage)
        harness = Harness(subject.name, grader, store.observations, workspaces, budget, run, workers, cached)
        harness.redactor = subject.redactor
        if any(case.should_trigger is not None for case in cases):
            harness.siblings = _siblings(subject)
        bare = bare_arm(parts.required_runner(), runner, cases)
        if isinstance(parts.runner, FunctionRunner):
            # What a function closes over may change as it runs. A resumed run still finds its own work.
            bare = replace(bare, engine=store.runs.memo(run, "engine", lambda: bare.engine))
        session = Session(harness, store.runs, observer, bare)
        harness.on_result = session.advance
        with closing(harness):
            yield session


def _siblings(subject: Subject) -> list[Path]:
    """The project's other skills that an agent could load. A copy of this one is no other skill."""
    found = []
    for folder in subject.project.skills().values():
        with suppress(InputError):
            if read_skill(folder).name != subject.skill.name:
                found.append(folder)
    return found


def bare_arm(runner: Runner, placed: Runner, cases: Sequence[Case]) -> Arm:
    """The arm with no skill. `placed` is the runner where it executes, such as in a pool of processes."""
    captured = captured_values(runner.function) if isinstance(runner, FunctionRunner) else None
    return Arm(NO_SKILL, placed, digest(placed.fingerprint, captured), is_noisy(runner, cases))


def is_noisy(runner: Runner, cases: Sequence[Case]) -> bool:
    """A model that grades a rubric is noisy, whatever the runner is."""
    return not runner.deterministic or any(check.type == "rubric" for case in cases for check in case.checks)


@contextmanager
def open_workspaces(subject: Subject, run: str) -> Iterator[Workspaces]:
    project = subject.project
    with project.store.runs.hold(run):
        folder = project.root / "workspaces" / run
        workspaces = Workspaces(folder, subject.folder, subject.hidden, subject.live.scope())
        try:
            with subject.redactor.hiding_errors():
                yield workspaces
        finally:
            workspaces.take_back()
