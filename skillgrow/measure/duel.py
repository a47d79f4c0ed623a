"""Two arms on the same cases, pair by pair: the one measuring operation.

A bet decides whether B is really better on some case. Wealth starts at 1, and each pair multiplies it by
1 + stake for a win and 1 - stake for a loss. If B wins no more often than it loses on any case, the chance
that wealth ever reaches 1 / risk is at most that risk, however cases and stakes are chosen from the past
and whenever we stop (Ville's inequality). A second bet, on losses, does the same for "worse".

The next pair depends only on the pairs so far. A later duel of the same arms therefore walks through the
stored observations for free, and goes on where this one stopped.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from skillgrow.measure.arm import EVIDENCE, Arm
from skillgrow.measure.odds import Odds, Prior
from skillgrow.measure.pairs import Pairs, pair_up
from skillgrow.measure.session import Session
from skillgrow.records import Case, CaseResult

BETTER, WORSE = 1, -1

_TINY = 1e-9
_FUTILE = 0.006
"""Below this growth of log wealth a pair, a proof would take a thousand executions."""
_CONFIRMED, _CLEARED, _VITAL_CLEARED = 0.95, 0.15, 0.01
_MOST_REPEATS, _MOST_PASSES = 16, 200
_CHECK_PRIOR = Prior(better=0.2, worse=0.07)


class Harm(NamedTuple):
    """A check that looks broken in one case."""

    case: str
    check: str
    vital: bool
    """The case is critical or the check is required."""
    belief: float

    @property
    def confirmed(self) -> bool:
        return self.belief >= _CONFIRMED


@dataclass(frozen=True)
class Standing:
    """How a duel stands: all that a gate decides on."""

    pairs: list[Pairs]
    """Everything that was observed, the watched cases included."""
    passes: list[Pairs]
    """Only whole passes give an unbiased gain: a case was picked for its repeats by how it had done."""
    net: float
    """The mean difference over every pair of the counted cases."""
    proved: bool
    wealth: float
    against: float
    """The wealth of the bet that B is worse."""
    to_prove: int | None
    harms: list[Harm]
    exhausted: bool


class Duel:
    def __init__(
        self,
        session: Session,
        a: Arm,
        b: Arm,
        cases: Sequence[Case],
        prior: Prior,
        watched: Sequence[Case] = (),
    ) -> None:
        """`watched` cases are looked at for harm, and never count towards a gain."""
        self._session, self._a, self._b, self._prior = session, a, b, prior
        self._cases, self.size = [*cases, *watched], len(cases)
        self._results: list[list[tuple[CaseResult, CaseResult]]] = [[] for _ in self._cases]
        self._counts = np.zeros((len(cases), 3))
        self._check_counts: dict[tuple[int, str], list[int]] = {}
        self._vital: set[tuple[int, str]] = set()
        self._unreadable: set[int] = set()
        self._log_wealth = {BETTER: 0.0, WORSE: 0.0}
        self._peak = dict(self._log_wealth)
        self._chosen = 0
        self.passes = 0
        """How often every case has been run."""
        self.exhausted = False
        """Whether the budget ended the duel."""

    def sweep(self) -> bool:
        """One more pass over all the cases. Returns whether the budget allowed it."""
        last = len(self._cases) if self.passes == 0 else self.size
        if self.run([index for index in range(last) if len(self._results[index]) <= self.passes]):
            self.passes += 1
        return not self.exhausted

    def press(
        self, risk: float, directions: Sequence[int], spare_sweeps: int, least_growth: float = _FUTILE
    ) -> None:
        """Repeat the most telling cases until one of the bets is won, or none is worth more.

        When no case stands out, up to `spare_sweeps` more passes are paid for, to look for one.
        """
        while self.size and not self.exhausted and not any(self.proves(way, risk) for way in directions):
            growth = np.max([self._growth(direction) for direction in directions], axis=0)
            # One pair at a time wastes least. A long duel takes more, to keep the workers busy.
            best = np.argsort(-growth, kind="stable")[: 1 + self._chosen // 12]
            if chosen := [int(index) for index in best if growth[index] > least_growth]:
                self._chosen += len(chosen)
                self.run(chosen)
            elif spare_sweeps and self.passes < _MOST_PASSES:
                before = self._session.executions
                self.sweep()
                spare_sweeps -= self._session.executions > before
            else:
                return

    def settle_harm(self, least: float = 0) -> None:
        """Repeat each case that looks worse, until its harm is confirmed or its belief is below `least`."""
        while not self.exhausted:
            harms = [harm for harm in self.harms() if harm.belief > least]
            doubtful = {harm.case for harm in harms} - {harm.case for harm in harms if harm.confirmed}
            if any(harm.confirmed for harm in harms):  # Only a vital one could still change the verdict.
                doubtful &= {harm.case for harm in harms if harm.vital}
            chosen = [
                index
                for index, case in enumerate(self._cases)
                if case.id in doubtful and len(self._results[index]) < _MOST_REPEATS
            ]
            if not chosen:
                return
            self.run(chosen)

    def run(self, indices: Sequence[int]) -> bool:
        """One more pair on each of these different cases. Returns whether the budget allowed it."""
        if self.exhausted:
            return False
        indices = [index for index in indices if index not in self._unreadable]
        samples = [(self._cases[index], len(self._results[index])) for index in indices]
        found = {pair.case.id: pair for pair in self._session.pairs(self._a, self._b, EVIDENCE, samples)}
        odds = self._odds()
        for position, index in enumerate(indices):
            case = self._cases[index]
            if case.id in found:
                if position and position % (1 + len(indices) // 32) == 0:
                    odds = self._odds()
                self._record(index, found[case.id], odds)
            elif case.id in self._session.harness.unreadable:
                self._unreadable.add(index)
            else:
                self.exhausted = True
        return not self.exhausted

    def proves(self, direction: int, risk: float) -> bool:
        return self._peak[direction] >= -math.log(risk)

    def difference(self, index: int, sample: int) -> float | None:
        """Of one pair of a case, which is run if need be. None if it cannot be."""
        if len(self._results[index]) <= sample:
            self.run([index])
        pairs = _paired([self._results[index][sample : sample + 1]])
        return pairs[0].difference if pairs else None

    def standing(self, risk: float) -> Standing:
        return Standing(
            pairs=_paired(self._results),
            passes=self.whole_passes(),
            net=self.net,
            proved=self.proves(BETTER, risk),
            wealth=math.exp(min(self._log_wealth[BETTER], 100)),
            against=math.exp(min(self._log_wealth[WORSE], 100)),
            to_prove=0 if self.proves(BETTER, risk) else self.executions_to_prove(BETTER, risk),
            harms=self.harms(),
            exhausted=self.exhausted,
        )

    def executions_to_prove(self, direction: int, risk: float) -> int | None:
        """Roughly how many more would win the bet. None where no case gives hope of it."""
        growth = float(self._growth(direction).max(initial=0))
        if growth <= _FUTILE:
            return None
        return 2 * math.ceil(max(0, -math.log(risk) - self._log_wealth[direction]) / growth)

    def harms(self) -> list[Harm]:
        """The checks that are not cleared, the likeliest first. A case's mean could hide them."""
        if not self._check_counts:
            return []
        beliefs = Odds.given(np.array(list(self._check_counts.values())), _CHECK_PRIOR).harmed
        found = []
        for (place, (wins, ties, losses)), belief in zip(self._check_counts.items(), beliefs, strict=True):
            vital = place in self._vital
            if not (wins or ties):  # However well the other cases do, this one has only ever lost.
                belief = max(belief, _harmed_after(losses))
            if losses and belief > (_VITAL_CLEARED if vital else _CLEARED):
                found.append(Harm(self._cases[place[0]].id, place[1], vital, float(belief)))
        return sorted(found, key=lambda harm: -harm.belief)

    def whole_passes(self) -> list[Pairs]:
        return _paired([results[: max(self.passes, 1)] for results in self._results[: self.size]])

    @property
    def gain(self) -> float:
        return _mean_difference(self.whole_passes())

    @property
    def net(self) -> float:
        """As `gain`, over every pair. It is the steadier, and tells whether another pass is worth making."""
        return _mean_difference(_paired(self._results[: self.size]))

    def _record(self, index: int, pair: Pairs, odds: Odds) -> None:
        self._results[index].append((pair.before[0], pair.after[0]))
        for check, (before, after, required) in pair.by_check().items():
            self._check_counts.setdefault((index, check), [0, 0, 0])[1 - _sign(after - before)] += 1
            if required or pair.case.critical:
                self._vital.add((index, check))
        if index < self.size:
            sign = _sign(pair.difference)
            self._counts[index, 1 - sign] += 1
            for direction in (BETTER, WORSE) if sign else ():
                self._log_wealth[direction] += math.log1p(odds.stakes(direction)[index] * direction * sign)
                self._peak[direction] = max(self._peak[direction], self._log_wealth[direction])

    def _odds(self) -> Odds:
        return Odds.given(self._counts, self._prior)

    def _growth(self, direction: int) -> np.ndarray:
        growth = self._odds().growth(direction)
        growth[[index for index in self._unreadable if index < self.size]] = 0
        return growth


@cache
def _harmed_after(losses: int) -> float:
    return float(Odds.given(np.array([[0, 0, losses]]), _CHECK_PRIOR).harmed[0])


def _sign(difference: float) -> int:
    return (difference > _TINY) - (difference < -_TINY)


def _paired(results: Sequence[Sequence[tuple[CaseResult, CaseResult]]]) -> list[Pairs]:
    flat = [pair for case in results for pair in case]
    return pair_up((before for before, _ in flat), (after for _, after in flat))


def _mean_difference(pairs: Sequence[Pairs]) -> float:
    return round(fmean(pair.difference for pair in pairs), 9) if pairs else 0
