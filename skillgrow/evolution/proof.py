"""Gathering the executions that a gate decides on, for one finalist."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from skillgrow.evolution import gate
from skillgrow.files.hashing import digest
from skillgrow.measure.arm import CACHE, Arm
from skillgrow.measure.duel import BETTER, Duel
from skillgrow.measure.exact import RERUNS, rerun
from skillgrow.measure.margin import no_worse
from skillgrow.measure.odds import Prior
from skillgrow.measure.pairs import Pairs
from skillgrow.measure.scores import RISK
from skillgrow.measure.session import Session
from skillgrow.records import Case, Decision, Settle
from skillgrow.wording import joined, phrase

_UNSEEN = Prior(better=0.35, worse=0.07)
_TAUGHT = Prior(better=0.55, worse=0.05)
_SHORTENED = Prior(better=0.05, worse=0.15)
_MOST_PASSES = 8
_MOST_TAUGHT = 8


@dataclass(frozen=True)
class Proof:
    session: Session
    baseline: Arm
    finalist: Arm
    margin: float | None = None
    """For a shorter skill: how much score it may lose. Otherwise it must gain."""

    def deterministic(self, cases: Sequence[Case], wrong_cap: float) -> tuple[Decision, list[Pairs]] | None:
        """None if a second run of a changed case disagrees with the first: the runner is noisy."""
        pairs = self.session.pairs(self.baseline, self.finalist, CACHE, [(case, 0) for case in cases])
        repeated = rerun(self.session, self.baseline, self.finalist, pairs, self.session.own_series("again"))
        if repeated == "differs":
            return None
        decision = gate.deterministic_gate(pairs, wrong_cap, must_fix=self.margin is None)
        if decision.verdict == "accepted" and (repeated == "unfinished" or self.session.harness.skipped):
            unfinished = phrase("But the budget ran out before every case was run and confirmed.")
            update = {
                "verdict": "needs_review",
                "reason": joined([decision.reason, unfinished]),
                "settle": Settle(executions=4 * len(cases) + 2 * RERUNS),
            }
            decision = decision.model_copy(update=update)
        return decision, pairs

    def noisy(
        self,
        unseen: Sequence[Case],
        watched: Sequence[Case],
        taught: Sequence[Case],
        passes: int,
        risk: float,
    ) -> tuple[Decision, list[Pairs]]:
        """`watched` cases are looked at for harm. `taught` ones are run if the unseen prove nothing."""
        groups = len({case.unit for case in unseen})
        prior = _UNSEEN if self.margin is None else _SHORTENED
        held = Duel(self.session, self.baseline, self.finalist, unseen, prior, watched)
        while held.passes < passes and held.sweep():
            pass
        if self.margin is not None:
            held.settle_harm()
            standing = no_worse(held, self.margin, risk)
            return gate.no_worse_gate(standing, groups, self.margin), standing.pairs
        if groups >= gate.MIN_GROUPS:
            _prove(held, risk, spare_sweeps=min(3, self.session.left() // (3 * len(unseen))))
        else:
            held.settle_harm()
        proved = held.proves(BETTER, risk) and groups >= gate.MIN_GROUPS
        decided = proved or (held.net > 0 and any(harm.confirmed for harm in held.harms()))
        others = [case for case in taught if case not in watched or groups < gate.MIN_GROUPS]
        learnt = Duel(self.session, self.baseline, self.finalist, [] if decided else others, _TAUGHT)
        if learnt.sweep():
            _prove(learnt, RISK, spare_sweeps=1)
        standings = held.standing(risk), learnt.standing(RISK)
        return gate.noisy_gate(*standings, groups), [pair for each in standings for pair in each.pairs]


def _prove(duel: Duel, risk: float, spare_sweeps: int) -> None:
    duel.settle_harm(gate.WORRYING / 2)
    if not any(harm.confirmed for harm in duel.harms()):  # With harm, no proof would get it accepted.
        duel.press(risk, [BETTER], spare_sweeps)
    duel.settle_harm()
    while duel.proves(BETTER, risk) and duel.gain <= 0 < duel.net and duel.passes < 2 * _MOST_PASSES:
        if not duel.sweep():
            break
        duel.settle_harm()


def gate_cases(unseen: Sequence[Case], size: int) -> list[Case]:
    """The first of a fixed order, which takes one case from each group before it takes a second."""
    ranks: dict[str, int] = {}
    order: list[tuple[bool, int, int, Case]] = []
    for case in sorted(unseen, key=lambda case: (not case.critical, digest(case.id))):
        ranks[case.unit] = ranks.get(case.unit, 0) + 1
        order.append((not case.critical, ranks[case.unit], len(order), case))
    return [case for *_, case in sorted(order)[:size]]


def gate_size(unseen: int, budget: int) -> int:
    """All the unseen cases, unless one pair on each would take too much of the budget."""
    return min(unseen, budget // (7 if budget < 300 else 5))


def gate_passes(size: int, left: int) -> int:
    """Whole passes make the reported gain precise. They get a third of what the gate has."""
    return max(1, min(_MOST_PASSES, left // (6 * size or 1)))


def taught_cases(train: Sequence[Case], mended: Sequence[str], few: bool) -> list[Case]:
    """The mended ones. With too few cases held out to screen for harm, the others too."""
    ordered = sorted(train, key=lambda case: case.id not in mended)
    wanted = ordered if few or not mended else [case for case in ordered if case.id in mended]
    return wanted[: 3 * _MOST_TAUGHT if few else _MOST_TAUGHT]


def exact_reserve(train: int, holdout: int, budget: int) -> int:
    """Both versions on the holdout, then reruns of as many changed cases as the budget can bear."""
    return 2 * holdout + 2 * RERUNS + min(2 * (train + holdout), budget // 4)


def targeted_reserve(budget: int, size: int, watched: int, risk: float) -> int:
    """One pass, the wins that a large effect needs, and a few repeats of what looks worse."""
    wins = math.ceil(-math.log(risk) / 0.5) - min(size // 4, 3)  # The pass itself brings some.
    spare = max(budget // 7, budget // 4 - 15)  # For ties and losses. A large budget can spare more.
    return min(2 * (size + watched + wins) + spare, round(0.52 * budget)) if budget >= 8 else 0


def broad_reserve(budget: int, size: int, watched: int, gain: float, noise: float) -> int:
    """Enough for the gate to prove the gain that the search expects. A large gain leaves more to search."""
    expected = max(0.7 * gain, 0.01)  # The search favours weak cases and lucky patches.
    needed = 2 * (size + 4 * watched) + 2 * math.ceil(50 * noise / expected**2)
    return int(min(max(needed, 0.12 * budget), budget / 3))
