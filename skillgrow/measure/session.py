"""One sitting of executions: the harness with a runner, its progress and its timings."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar
from weakref import WeakValueDictionary

from skillgrow.measure.arm import CACHE, EVIDENCE, SEARCH, Arm, Job, Observation
from skillgrow.measure.harness import Harness
from skillgrow.measure.pairs import Pairs, pair_up
from skillgrow.records import Case, CaseResult, Usage
from skillgrow.skill import Tree
from skillgrow.store.runs import Progress, Runs
from skillgrow.store.workspaces import Workspaces

_Kept = TypeVar("_Kept")


class Stopped(KeyboardInterrupt):
    """Somebody asked the run to stop. As after Ctrl-C, all that it finished is kept."""


class Observer:
    """Hears how a run is going. This one says nothing."""

    def started(self, run: str) -> None:
        """The run has its id, by which `Runs.request_stop` can stop it."""

    def progress(self, progress: Progress) -> None:
        """A stage has begun or an execution has finished. Called from worker threads."""

    def notice(self, text: str) -> None:
        """Something to know before more is spent."""


@dataclass
class Session:
    harness: Harness
    runs: Runs
    observer: Observer
    bare: Arm
    """The runner with no skill. `arm` gives it one."""
    seconds: dict[str, float] = field(default_factory=dict)
    _stage: str = ""
    _done: int = 0
    _total: int = 0
    _stored: float = 0
    _questions: int = 0
    _sampled: Counter[tuple[str, str]] = field(default_factory=Counter)
    _held: WeakValueDictionary[int, Observation] = field(default_factory=WeakValueDictionary)

    @property
    def executions(self) -> int:
        return self.harness.budget.executions

    @property
    def run_id(self) -> str:
        return self.harness.run_id

    @property
    def usage(self) -> Usage:
        return self.harness.budget.usage

    @property
    def workspaces(self) -> Workspaces:
        return self.harness.workspaces

    @property
    def workers(self) -> int:
        return self.harness.workers

    def arm(self, tree: Tree) -> Arm:
        return replace(self.bare, tree=tree)

    @contextmanager
    def stage(self, name: str, total: int) -> Iterator[None]:
        """`total` is the number of observations that the stage is expected to take."""
        self._stage, self._done, self._total, self._stored = name, 0, total, 0
        started = time.monotonic()
        self._report()
        try:
            yield
        finally:
            self.seconds[name] = self.seconds.get(name, 0) + time.monotonic() - started

    def advance(self) -> None:
        self._done += 1
        self._report()

    def run(self, tree: Tree, cases: Sequence[Case]) -> list[Observation]:
        """How the skill does now, with the outputs. Cases beyond the budget are left out."""
        return self.map(tree, cases, lambda observation: observation)

    def map(self, tree: Tree, cases: Sequence[Case], keep: Callable[[Observation], _Kept]) -> list[_Kept]:
        """As `run`, holding only what `keep` makes of each. A noisy runner's results add to the evidence."""
        arm = self.arm(tree)
        series, sample = (CACHE, 0) if arm.runner.deterministic else (EVIDENCE, None)
        kept = self.harness.map([Job(arm, case, series, sample) for case in cases], keep)
        return [each for each in kept if each is not None]

    def sample(self, trials: Sequence[tuple[Tree, Case]]) -> list[Observation | None]:
        """For a search: slim observations that this run has not seen yet. None is beyond the budget."""
        arms = {tree.digest: self.arm(tree) for tree, _ in trials}
        jobs = []
        for tree, case in trials:
            jobs.append(Job(arms[tree.digest], case, SEARCH, self._sampled[tree.digest, case.id]))
            self._sampled[tree.digest, case.id] += 1
        return self.harness.map(jobs, self.slim)

    def pairs(self, a: Arm, b: Arm, series: str, samples: Sequence[tuple[Case, int]]) -> list[Pairs]:
        """Both arms back to back on each case, taking turns to go first, so that drift hits both."""
        jobs, flips = [], []
        for position, (case, sample) in enumerate(samples):
            flips.append(flip := (position + sample) % 2)
            both = [Job(a, case, series, sample), Job(b, case, series, sample)]
            jobs += both[::-1] if flip else both
        found = self.harness.map(jobs, self.slim)
        before = [found[2 * position + flip] for position, flip in enumerate(flips)]
        after = [found[2 * position + 1 - flip] for position, flip in enumerate(flips)]
        return pair_up(before, after)

    def own_series(self, name: str) -> str:
        """A series that no other run shares, for results that must be seen afresh."""
        return f"{name} {self.harness.run_id}"

    def left(self) -> int:
        """Executions still affordable. A resumed run is told what the first one was, to take its path."""
        budget = self.harness.budget
        if budget.countable:
            return budget.left()
        self._questions += 1
        return int(self.runs.memo(self.harness.run_id, f"left {self._questions}", lambda: str(budget.left())))

    def tightest_limit(self) -> str:
        return self.harness.budget.tightest()

    def slim(self, observation: Observation) -> Observation:
        """What to hold of an observation. Where the search holds it already, the gate gets the same one."""
        slim = observation.slim()
        held = slim if slim.id is None else self._held.setdefault(slim.id, slim)
        return held if held is slim or held == slim else slim

    def whole(self, result: CaseResult) -> CaseResult:
        """A result with its output and evidence, which a slim observation leaves in the store."""
        return self.harness.whole(result) if isinstance(result, Observation) else result

    def _report(self) -> None:
        budget, run = self.harness.budget, self.harness.run_id
        progress = Progress(
            stage=self._stage,
            done=self._done,
            total=max(self._total, self._done),
            executions=budget.executions,
            budget=budget.limits.executions or 0,
            usage=budget.usage,
        )
        self.observer.progress(progress)
        if time.monotonic() - self._stored > 1:
            self._stored = time.monotonic()
            self.runs.advance(run, progress)
            if self.runs.stop_requested(run):
                raise Stopped
