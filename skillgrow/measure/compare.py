"""Is B better than A on these cases, worse, or can it not be told?"""

from collections.abc import Sequence
from dataclasses import dataclass

from skillgrow import stats
from skillgrow.measure.arm import CACHE, EVIDENCE, Arm
from skillgrow.measure.duel import BETTER, WORSE, Duel
from skillgrow.measure.exact import rerun
from skillgrow.measure.odds import Prior
from skillgrow.measure.pairs import Pairs
from skillgrow.measure.scores import RISK, measure
from skillgrow.measure.session import Session
from skillgrow.records import Case
from skillgrow.records.comparison import ComparisonOutcome
from skillgrow.wording import case_names, joined, phrase

_EITHER_WAY = Prior(better=0.18, worse=0.18)
_OUTCOMES: dict[int, ComparisonOutcome] = {BETTER: "better", WORSE: "worse", 0: "undecided"}
_RISK = RISK / 2
"""For each direction."""
_MOST_PASSES = 12
_LEANING = 4
"""The wealth at which an unfinished bet on the other direction keeps the question open."""


@dataclass(frozen=True)
class Compared:
    outcome: ComparisonOutcome
    basis: str
    """What the outcome rests on, in a sentence."""
    pairs: Sequence[Pairs] = ()
    passes: Sequence[Pairs] = ()
    """The pairs that give an unbiased gain."""
    worse: Sequence[str] = ()
    """The cases in which a check is surely broken."""
    more: int = 0
    """Roughly how many more executions would decide it, where more would."""


def compare_arms(session: Session, a: Arm, b: Arm, cases: Sequence[Case]) -> Compared:
    if (a.tree.digest, a.engine) == (b.tree.digest, b.engine):
        return Compared("undecided", phrase("The two are the same, so nothing was run."))
    exact = None if a.noisy or b.noisy else _exact(session, a, b, cases)
    return exact or _noisy(Duel(session, a, b, cases, _EITHER_WAY))


def _exact(session: Session, a: Arm, b: Arm, cases: Sequence[Case]) -> Compared | None:
    """None if a repeat gives another result."""
    pairs = session.pairs(a, b, CACHE, [(case, 0) for case in cases])
    if session.harness.skipped:
        unfinished = phrase("The budget ran out before every case was run.")
        return Compared("undecided", unfinished, pairs, pairs, more=4 * (len(cases) - len(pairs)) + 8)
    if rerun(session, a, b, pairs, EVIDENCE) == "differs":
        return None
    gain = round(measure(pairs).gain or 0, 9)
    better, worse = (
        [p.case.id for p in pairs if direction * p.difference > 0] for direction in (BETTER, WORSE)
    )
    basis = phrase(
        "The runner is deterministic: {up:case} better and {down} worse.", up=len(better), down=len(worse)
    )
    return Compared(
        "better" if gain > 0 else "worse" if gain < 0 else "undecided", basis, pairs, pairs, worse
    )


def _noisy(duel: Duel) -> Compared:
    duel.sweep()
    duel.press(_RISK, [BETTER, WORSE], spare_sweeps=2)
    direction = next((way for way in (BETTER, WORSE) if duel.proves(way, _RISK)), 0)
    if direction:  # Some case has really moved. Others may have moved the other way.
        if direction == BETTER:
            duel.settle_harm()
        duel.press(_RISK, [-direction], spare_sweeps=0, least_growth=0.04)
        while not _net_direction(duel, direction) and duel.passes < _MOST_PASSES and duel.sweep():
            pass
    outcome = _OUTCOMES[_net_direction(duel, direction)] if direction else "undecided"
    standing = duel.standing(_RISK)
    estimates = [duel.executions_to_prove(way, _RISK) for way in (BETTER, WORSE)]
    more = min((each for each in estimates if each is not None), default=0) + 2 * duel.size
    if outcome != "undecided":
        basis, more = phrase("Repeats prove the difference, at a risk of 5%."), 0
    elif direction:
        basis = phrase(
            "Some cases really differ, but the gains and the losses do not add up to a clear result."
        )
    elif duel.exhausted:
        basis = phrase("The budget ran out before the difference could be told from noise.")
    else:
        basis, more = phrase("No case differs by more than noise."), 0
    worse = list(dict.fromkeys(harm.case for harm in standing.harms if harm.confirmed))
    if outcome == "better" and worse:
        basis = joined([basis, phrase("But it breaks a check in {cases}.", cases=case_names(worse))])
    return Compared(outcome, basis, standing.pairs, standing.passes, worse, more)


def _net_direction(duel: Duel, direction: int) -> int:
    """Which way the mean has moved, or 0. Where cases move both ways, it takes a test on whole passes."""
    if not duel.proves(-direction, 1 / _LEANING):
        return direction if min(direction * duel.gain, direction * duel.net) > 0 else 0
    differences = [
        after - before for pair in duel.whole_passes() for before, after in zip(*pair.scores(), strict=True)
    ]
    way = BETTER if sum(differences) > 0 else WORSE
    return way if stats.sign_flip([way * each for each in differences]) <= _RISK else 0
