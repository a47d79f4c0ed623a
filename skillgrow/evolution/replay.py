"""The regression run: one version on every case, alone or against another."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from skillgrow import stats
from skillgrow.config.project import BudgetConfig
from skillgrow.errors import InputError
from skillgrow.evolution import gate
from skillgrow.evolution.parts import Parts
from skillgrow.evolution.project import Subject
from skillgrow.evolution.proof import rerun_agrees
from skillgrow.evolution.session import Observer, Session, open_session
from skillgrow.evolution.suite import Suite
from skillgrow.harness.compare import Pairs, changes, pair_up
from skillgrow.records import Case, CaseResult, Change, Record, Usage
from skillgrow.skill import Tree
from skillgrow.wording import count, points

_SCREEN_REPEATS, _CONFIRM_REPEATS, _SUSPECTS = 3, 10, 8
_RISK = 0.02
"""For each of the two tests, overall and case by case: together under 5%."""


class Comparison(Record):
    against: str
    score: float | None = None
    """The other version's."""
    regression: bool
    reason: str
    regressed: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Replay:
    version: str
    results: Sequence[CaseResult]
    comparison: Comparison | None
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
    return cases + compared * 2 * (cases * _SCREEN_REPEATS + min(cases, _SUSPECTS) * _CONFIRM_REPEATS)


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
            with session.stage("compare"):
                comparison = _compare(session, subject, against, other, tree, results) if against else None
        finally:
            session.harness.workspaces.clear()
        store.evaluations.save(subject.name, tree.digest, None, results)
        results += [CaseResult(case=Case(id=bad.id), error=bad.message) for bad in suite.unreadable]
        return Replay(
            version, results, comparison, session.harness.budget.executions, session.harness.budget.usage
        )


def _compare(
    session: Session, subject: Subject, name: str, other: Tree | None, tree: Tree, results: list[CaseResult]
) -> Comparison:
    if other is None:
        return Comparison(against=name, regression=False, reason=f"The skill does not exist at {name}.")
    if other.digest == tree.digest:
        return Comparison(against=name, regression=False, reason=f"The skill is the same as at {name}.")
    cases = [result.case for result in results]
    if session.harness.runner.deterministic:
        pairs = pair_up(session.run(other, cases), results)
        harm = gate.harms(pairs, changes(pairs), subject.config.wrong_cap)
        regressed = tuple(dict.fromkeys(change.case for change in harm))
        if rerun_agrees(session, other, tree, [pair for pair in pairs if pair.case.id in regressed]):
            reason = f"{count(len(harm), 'check')} got worse, in {count(len(regressed), 'case')}."
            return _comparison(name, pairs, regressed, reason if harm else "No check got worse.")
    return _compare_noisy(session, name, other, tree, cases)


def _compare_noisy(session: Session, name: str, other: Tree, tree: Tree, cases: list[Case]) -> Comparison:
    """A regression is a drop overall, or a drop in one case that fresh repeats confirm."""
    pairs = session.pairs(other, tree, cases, [f"screen {n}" for n in range(_SCREEN_REPEATS)])
    overall = stats.paired([-difference for difference in gate.repeat_differences(pairs)] or [0])
    dropped = sorted(
        (p for p in pairs if p.difference < 0), key=lambda p: (not p.case.critical, p.difference)
    )
    moved = f"{points(-overall.difference)} points (p = {overall.p:.3f} for a drop)"
    if overall.p <= _RISK:
        return _comparison(name, pairs, tuple(p.case.id for p in dropped), f"The score fell: {moved}.")
    suspects = [pair.case for pair in dropped[:_SUSPECTS]]
    again = session.pairs(other, tree, suspects, [f"confirm {n}" for n in range(_CONFIRM_REPEATS)])
    if worse := gate.reliably_worse(again, _RISK):
        return _comparison(
            name, pairs, worse, f"Repeats confirm a drop in {', '.join(worse)}. Overall: {moved}."
        )
    return _comparison(name, pairs, (), f"No drop beyond the noise: {moved}.")


def _comparison(name: str, pairs: Sequence[Pairs], regressed: tuple[str, ...], reason: str) -> Comparison:
    return Comparison(
        against=name,
        score=gate.measure(pairs).baseline,
        regression=bool(regressed),
        reason=reason,
        regressed=regressed,
        changes=tuple(changes(pairs)),
    )
