"""The regression run: one version on every case, alone or against another."""

from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from skillgrow.config.project import BudgetConfig
from skillgrow.errors import InputError
from skillgrow.evolution.results import Results
from skillgrow.project.parts import Parts
from skillgrow.project.session import Observer, open_session
from skillgrow.project.suite import Suite
from skillgrow.records import Case, CaseResult, Usage

if TYPE_CHECKING:  # It is imported late, since SciPy takes a second and a plain replay needs no statistics.
    from skillgrow.evolution.regression import Comparison


@dataclass(frozen=True)
class Replay:
    version: str
    results: Results
    comparison: "Comparison | None"
    executions: int
    usage: Usage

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
    with open_session(
        parts, suite.cases, store.runs.new_id(), BudgetConfig(), observer, None if cached else False
    ) as session:
        try:
            with session.stage("replay", len(suite.cases)):
                packed = session.map(tree, suite.cases, store.evaluations.pack)
            comparison = None
            if against:
                from skillgrow.evolution.regression import compare

                with session.stage("compare", len(packed)):
                    results = Results(packed, store.evaluations.unpack)
                    comparison = compare(session, subject, against, other, tree, results)
        finally:
            session.harness.workspaces.clear()
        store.evaluations.save_packed(subject.name, tree.digest, None, packed)
        unreadable = [CaseResult(case=Case(id=bad.id), error=bad.message) for bad in suite.unreadable]
        results, budget = Results([*packed, *unreadable], store.evaluations.unpack), session.harness.budget
        return Replay(version, results, comparison, budget.executions, budget.usage)
