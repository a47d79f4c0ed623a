"""The regression run: one version on every case, alone or against another."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from skillgrow.config.project import BudgetConfig
from skillgrow.errors import InputError
from skillgrow.evolution.parts import Parts
from skillgrow.evolution.session import Observer, open_session
from skillgrow.evolution.suite import Suite
from skillgrow.records import Case, CaseResult, Usage

if TYPE_CHECKING:  # It is imported late, since SciPy takes a second and a plain replay needs no statistics.
    from skillgrow.evolution.regression import Comparison


@dataclass(frozen=True)
class Replay:
    version: str
    results: Sequence[CaseResult]
    comparison: "Comparison | None"
    executions: int
    usage: Usage

    @property
    def score(self) -> float | None:
        scores = [result.score for result in self.results if result.score is not None]
        return fmean(scores) if scores else None

    @property
    def exit_code(self) -> int:
        statuses = {result.status for result in self.results}
        if self.comparison and self.comparison.regression:
            return 1
        return 2 if "error" in statuses else int("failed" in statuses and not self.comparison)


def most_executions(cases: int, compared: bool) -> int:
    if not compared:
        return cases
    from skillgrow.evolution import regression

    return cases + regression.most_executions(cases)


def run_replay(
    parts: Parts,
    suite: Suite,
    version: str | None,
    against: str | None,
    observer: Observer,
    cached: bool = True,
) -> Replay:
    subject, store = parts.subject, parts.subject.project.store
    live = subject.live.sync()
    version = version or live.version
    tree = subject.tree(version)
    if tree is None:
        raise InputError(
            f"the skill does not exist at {version}.", file=subject.folder, hint="Name a later commit."
        )
    other = subject.tree(against) if against else None
    with open_session(parts, suite.cases, store.runs.new_id(), BudgetConfig(), observer, cached) as session:
        try:
            with session.stage("replay", len(suite.cases)):
                results = session.run(tree, suite.cases)
            comparison = None
            if against:
                from skillgrow.evolution.regression import compare

                with session.stage("compare"):
                    comparison = compare(session, subject, against, other, tree, results)
        finally:
            session.harness.workspaces.clear()
        store.evaluations.save(subject.name, tree.digest, None, results)
        results += [CaseResult(case=Case(id=bad.id), error=bad.message) for bad in suite.unreadable]
        return Replay(
            version, results, comparison, session.harness.budget.executions, session.harness.budget.usage
        )
