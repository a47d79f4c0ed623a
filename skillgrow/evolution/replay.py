"""The regression run: one version on every case, alone or against another."""

from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from skillgrow.config.project import BudgetConfig
from skillgrow.errors import InputError
from skillgrow.measure.results import Results
from skillgrow.measure.session import Observer
from skillgrow.project.parts import Parts
from skillgrow.project.session import open_session
from skillgrow.project.suite import Suite
from skillgrow.records import Case, CaseResult, Usage
from skillgrow.store.evaluations import Packed

if TYPE_CHECKING:  # A plain replay needs no statistics, so they are imported late.
    from skillgrow.evolution.regression import Regression


@dataclass(frozen=True)
class Replay:
    version: str
    results: Results
    comparison: "Regression | None"
    executions: int
    usage: Usage
    not_run: int = 0
    """The cases that the budget did not reach."""

    @property
    def score(self) -> float | None:
        scores = self.results.scores()
        return fmean(scores) if scores else None

    @property
    def exit_code(self) -> int:
        if self.comparison and self.comparison.regression:
            return 1
        if self.results.having("error"):
            return 2
        return 1 if self.results.having("failed") and not self.comparison else 0


def most_executions(cases: int, compared: bool) -> int:
    """Against another version: three pairs of each case, and repeats of those that look worse."""
    return 7 * cases + 20 * min(cases, 8) if compared else cases


def run_replay(
    parts: Parts,
    suite: Suite,
    version: str | None,
    against: str | None,
    observer: Observer,
    cached: bool = True,
    budget: int | None = None,
) -> Replay:
    subject, store = parts.subject, parts.subject.store
    live = subject.live.sync()
    version = version or live.version
    tree = subject.tree(version)
    if tree is None:
        raise InputError(
            f"the skill does not exist at {version}.", file=subject.folder, hint="Name a later commit."
        )
    other = subject.tree(against) if against else None
    cases, limits = list(suite.cases), BudgetConfig(executions=budget)
    if against and budget:  # Each case must be run on both versions, and some of them again.
        cases = sorted(cases, key=lambda case: not case.critical)[: max(1, budget // 3)]
    elif against:
        limits = BudgetConfig(executions=most_executions(len(cases), True) + 8)
    with open_session(
        parts, cases, store.runs.new_id(), limits, observer, None if cached else False
    ) as session:
        try:
            with session.stage("replay", len(cases)):
                packed = session.map(tree, cases, store.evaluations.pack)
            comparison = None
            if against:
                from skillgrow.evolution.regression import find_regression

                arms = session.arm(other) if other else None, session.arm(tree)
                with session.stage("compare", 2 * len(cases)):
                    comparison = find_regression(session, against, *arms, cases, subject.config.wrong_cap)
        finally:
            session.workspaces.clear()
        store.evaluations.save_packed(
            subject.name, tree.digest, None, packed, [case.id for case in suite.cases]
        )

    def load(item: Packed | CaseResult) -> CaseResult:
        return store.evaluations.unpack(item.body) if isinstance(item, Packed) else item

    unreadable = [CaseResult(case=Case(id=bad.id), error=bad.message) for bad in suite.unreadable]
    results, not_run = Results([*packed, *unreadable], load), len(suite.cases) - len(packed)
    return Replay(version, results, comparison, session.executions, session.usage, not_run)
