"""Whether a version is worse than another in any case: the pull-request check."""

from collections.abc import Sequence

from skillgrow.measure.arm import CACHE, Arm
from skillgrow.measure.duel import WORSE, Duel
from skillgrow.measure.exact import rerun
from skillgrow.measure.odds import Prior
from skillgrow.measure.pairs import Pairs, changes
from skillgrow.measure.scores import fallen_checks, harmful, measure
from skillgrow.measure.session import Session
from skillgrow.records import Case, Change, Record
from skillgrow.records.base import Sentence
from skillgrow.wording import joined, phrase, points

_RISK = 0.025
"""For the bet. With the test of each check across the cases, it is under 5%."""
_SUSPICIOUS = Prior(better=0.1, worse=0.2)


class Regression(Record):
    against: str
    score: float | None = None
    """The other version's."""
    regression: bool
    reason: Sentence
    regressed: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()


def find_regression(
    session: Session, name: str, other: Arm | None, arm: Arm, cases: Sequence[Case], wrong_cap: float
) -> Regression:
    if other is None or other.tree.digest == arm.tree.digest:
        reason = phrase("The skill is the same as at {name}.", name=name)
        if other is None:
            reason = phrase("The skill does not exist at {name}.", name=name)
        return Regression(against=name, regression=False, reason=reason)
    if not arm.noisy:
        pairs = session.pairs(other, arm, CACHE, [(case, 0) for case in cases])
        harm = harmful(pairs, changes(pairs), wrong_cap)
        regressed = tuple(dict.fromkeys(change.case for change in harm))
        suspects = [pair for pair in pairs if pair.case.id in regressed]
        if rerun(session, other, arm, suspects, session.own_series("again")) != "differs":
            reason = phrase("{n:check} got worse, in {cases:case}.", n=len(harm), cases=len(regressed))
            return _found(name, pairs, regressed, reason if harm else phrase("No check got worse."))
    return _noisy(Duel(session, other, arm, cases, _SUSPICIOUS), name)


def _noisy(duel: Duel, name: str) -> Regression:
    duel.sweep()
    duel.press(_RISK, [WORSE], spare_sweeps=2)
    standing = duel.standing(_RISK)
    moved = phrase("Overall: {gain} points.", gain=points(duel.gain))
    fallen = fallen_checks(standing.passes)
    if not fallen and not duel.proves(WORSE, _RISK):
        return _found(name, standing.passes, (), joined([phrase("No drop beyond the noise."), moved]))
    cases = [harm.case for harm in standing.harms if harm.belief > 0.5]
    cases = cases or [change.case for change in changes(standing.pairs) if change.kind == "broken"]
    regressed = tuple(dict.fromkeys(cases))
    reason = phrase("Repeats confirm a drop, most clearly in {cases}.", cases=joined(regressed[:5], ", "))
    return _found(name, standing.pairs, regressed, joined([reason, moved]))


def _found(name: str, pairs: Sequence[Pairs], regressed: tuple[str, ...], reason: str) -> Regression:
    return Regression(
        against=name,
        score=measure(pairs).baseline,
        regression=bool(regressed),
        reason=reason,
        regressed=regressed,
        changes=tuple(changes(pairs)),
    )
