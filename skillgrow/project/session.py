"""One sitting of executions: the harness, wired to a project, with its progress and its timings."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from skillgrow.config.project import BudgetConfig
from skillgrow.measure.budget import Budget
from skillgrow.measure.harness import Harness, Job
from skillgrow.measure.pairs import Pairs, pair_up
from skillgrow.project.parts import Parts
from skillgrow.records import Case, CaseResult
from skillgrow.runners.function import FunctionRunner
from skillgrow.skill import Tree
from skillgrow.store.runs import Progress, Runs
from skillgrow.store.workspaces import Workspaces

_Kept = TypeVar("_Kept")


class Observer:
    """Hears how a run is going. This one says nothing."""

    def stage(self, name: str, total: int | None) -> None:
        """`total` is the number of executions in the stage, where that is known."""

    def advance(self) -> None:
        """One execution has finished. Called from worker threads."""

    def notice(self, text: str) -> None:
        """Something to know before more is spent."""


@dataclass
class Session:
    harness: Harness
    runs: Runs
    observer: Observer
    seconds: dict[str, float] = field(default_factory=dict)
    _stage: str = ""
    _reported: float = 0
    _questions: int = 0

    @contextmanager
    def stage(self, name: str, total: int | None = None) -> Iterator[None]:
        self._stage, started = name, time.monotonic()
        self.observer.stage(name, total)
        self._report()
        try:
            yield
        finally:
            self.seconds[name] = self.seconds.get(name, 0) + time.monotonic() - started

    def advance(self) -> None:
        self.observer.advance()
        if time.monotonic() - self._reported > 1:
            self._report()

    def run(self, tree: Tree, cases: Sequence[Case], draw: str = "") -> list[CaseResult]:
        """The results that the budget reached."""
        return [result for result in self.harness.run([Job(tree, case, draw) for case in cases]) if result]

    def map(self, tree: Tree, cases: Sequence[Case], keep: Callable[[CaseResult], _Kept]) -> list[_Kept]:
        """As `run`, holding only what `keep` makes of each result."""
        kept = self.harness.map([Job(tree, case) for case in cases], keep)
        return [each for each in kept if each is not None]

    def pairs(
        self,
        baseline: Tree,
        candidate: Tree,
        cases: Sequence[Case],
        draws: Sequence[str],
        keep: Callable[[CaseResult], CaseResult] = lambda result: result,
    ) -> list[Pairs]:
        """Both versions back to back on each case, taking turns to go first, so that drift hits both."""
        jobs, flipped = [], []
        for round_number, draw in enumerate(draws):
            for index, case in enumerate(cases):
                flipped.append(flip := (round_number + index) % 2)
                both = [Job(baseline, case, draw and f"{draw} a"), Job(candidate, case, draw and f"{draw} b")]
                jobs += both[::-1] if flip else both
        results = self.harness.map(jobs, keep)
        before = [results[2 * index + flip] for index, flip in enumerate(flipped)]
        after = [results[2 * index + 1 - flip] for index, flip in enumerate(flipped)]
        return pair_up(before, after)

    def left(self) -> int:
        """Executions still affordable. A resumed run is told what the first one was, to take its path."""
        budget = self.harness.budget
        if budget.countable:
            return budget.left()
        self._questions += 1
        return int(self.runs.memo(self.harness.run_id, f"left {self._questions}", lambda: str(budget.left())))

    def _report(self) -> None:
        self._reported, budget = time.monotonic(), self.harness.budget
        progress = Progress(
            stage=self._stage, executions=budget.executions, budget=budget.limits.executions or 0
        )
        self.runs.advance(self.harness.run_id, progress)


@contextmanager
def open_session(
    parts: Parts,
    cases: Sequence[Case],
    run: str,
    limits: BudgetConfig,
    observer: Observer,
    cached: bool = True,
) -> Iterator[Session]:
    store = parts.subject.project.store
    grader = parts.grader(cases)
    with open_workspaces(parts, run) as workspaces, parts.placed_runner() as (runner, workers):
        # A function's result can hang on state that no hash of its source shows.
        cached = cached and not isinstance(parts.runner, FunctionRunner)
        budget = Budget(limits, parts.model_usage)
        harness = Harness(runner, grader, store.journal, workspaces, budget, run, workers, cached)
        session = Session(harness, store.runs, observer)
        harness.on_result = session.advance
        yield session


@contextmanager
def open_workspaces(parts: Parts, run: str) -> Iterator[Workspaces]:
    subject = parts.subject
    with subject.project.store.runs.hold(run):
        yield Workspaces(subject.project.root / "workspaces" / run, subject.folder, subject.hidden)
