"""Whether a version is worse than another: the pull-request check."""

from collections.abc import Sequence

from skillgrow import stats
from skillgrow.evolution import gate
from skillgrow.evolution.proof import drawn, rerun_agrees
from skillgrow.measure.pairs import Pairs, changes, pair_up, without_output
from skillgrow.measure.session import Session
from skillgrow.project.project import Subject
from skillgrow.records import Case, CaseResult, Change, Record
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


def most_executions(cases: int) -> int:
    return 2 * (cases * _SCREEN_REPEATS + min(cases, _SUSPECTS) * _CONFIRM_REPEATS)


def compare(
    session: Session,
    subject: Subject,
    name: str,
    other: Tree | None,
    tree: Tree,
    results: Sequence[CaseResult],
) -> Comparison:
    if other is None:
        return Comparison(against=name, regression=False, reason=f"The skill does not exist at {name}.")
    if other.digest == tree.digest:
        return Comparison(against=name, regression=False, reason=f"The skill is the same as at {name}.")
    graded = [without_output(result) for result in results]
    cases = [result.case for result in graded]
    if not session.bare.noisy:
        pairs = pair_up(session.map(other, cases, without_output), graded)
        harm = gate.harms(pairs, changes(pairs), subject.config.wrong_cap)
        regressed = tuple(dict.fromkeys(change.case for change in harm))
        if rerun_agrees(session, other, tree, [pair for pair in pairs if pair.case.id in regressed]):
            reason = f"{count(len(harm), 'check')} got worse, in {count(len(regressed), 'case')}."
            return _comparison(name, pairs, regressed, reason if harm else "No check got worse.")
    return _compare_noisy(session, name, other, tree, cases)


def _compare_noisy(session: Session, name: str, other: Tree, tree: Tree, cases: list[Case]) -> Comparison:
    """A regression is a drop overall, or a drop in one case that fresh repeats confirm."""
    pairs = drawn(session, other, tree, cases, [f"screen {n}" for n in range(_SCREEN_REPEATS)])
    overall = stats.paired([-difference for difference in gate.repeat_differences(pairs)] or [0])
    dropped = sorted(
        (p for p in pairs if p.difference < 0), key=lambda p: (not p.case.critical, p.difference)
    )
    moved = f"{points(-overall.difference)} points (p = {overall.p:.3f} for a drop)"
    if overall.p <= _RISK:
        return _comparison(name, pairs, tuple(p.case.id for p in dropped), f"The score fell: {moved}.")
    suspects = [pair.case for pair in dropped[:_SUSPECTS]]
    again = drawn(session, other, tree, suspects, [f"confirm {n}" for n in range(_CONFIRM_REPEATS)])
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
