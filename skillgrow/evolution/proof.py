"""Gathering the executions that a gate decides on, for one finalist."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from skillgrow.evolution import gate
from skillgrow.files.hashing import digest
from skillgrow.measure.pairs import Pairs, agree, changes, merge
from skillgrow.measure.session import Session
from skillgrow.records import Case, Decision
from skillgrow.skill import Tree

CONFIRM_FROM = 4
"""From this attempt on one baseline and holdout, a gain must pass the gate twice."""
_LOOKS = ((1 / 3, 0.004), (1.0, 0.046))
"""The share of the repeats at each look, and the part of the 5% risk that it spends."""
_MOST_REPEATS = 24
_VITAL_REPEATS = 8
_RERUNS = 4
"""At least this many reruns a side, so that a lone flaky case cannot agree with itself by luck."""


@dataclass
class Proof:
    session: Session
    baseline: Tree
    finalist: Tree
    train: Sequence[Case]
    holdout: Sequence[Case]
    watched: Sequence[Case] = ()
    """Train cases that are critical or have a required check."""
    attempt: int = 1

    def deterministic(self, wrong_cap: float) -> tuple[Decision, list[Pairs]] | None:
        """None if a second run of a changed case disagrees with the first: the runner is noisy."""
        cases = [*self.train, *self.holdout]
        pairs = self._pairs(cases, [""])
        agreed = rerun_agrees(self.session, self.baseline, self.finalist, pairs)
        if agreed is False:
            return None
        decision = gate.deterministic_gate(pairs, wrong_cap)
        if decision.verdict == "accepted" and (agreed is None or self.session.harness.skipped):
            reason = f"{decision.reason} But the budget ran out before every case was run and confirmed."
            decision = decision.model_copy(update={"verdict": "needs_review", "reason": reason})
        return decision, pairs

    def noisy(self) -> tuple[Decision, list[Pairs]]:
        if len({case.unit for case in self.holdout}) < gate.MIN_GROUPS:
            cases = [*self.train, *self.holdout]
            repeats = min(_MOST_REPEATS, max(1, self.session.left() // (2 * len(cases))))
            pairs = self._pairs(cases, _draws("all", 0, repeats))
            return gate.few_cases_gate(pairs), pairs
        confirm = self.attempt >= CONFIRM_FROM
        decision, pairs = self._test("gate", self._watch(), share=0.5 if confirm else 1)
        if confirm and decision.verdict == "accepted":
            again, pairs = self._test("confirmation", [p for p in pairs if p.case.split == "train"], share=1)
            passed = again.verdict == "accepted"
            reason = f"It passed the gate once, and {'also' if passed else 'but not'} its confirmation. "
            verdict = (
                "needs_review"
                if again.verdict == "rejected" and (again.holdout.gain or 0) > 0
                else again.verdict
            )
            decision = again.model_copy(update={"verdict": verdict, "reason": reason + again.reason})
        return decision, pairs

    def _watch(self) -> list[Pairs]:
        """Vital train cases, and vital holdout ones that the gate's own repeats might not settle."""
        critical = [case for case in self.watched if case.critical]
        others = [case for case in self.watched if not case.critical]
        room = self.session.left() // 3
        glance = self._pairs(others[: room // 4], ["glance"])
        suspects = critical + [pair.case for pair in glance if _vital_drop(pair)]
        repeats = min(_VITAL_REPEATS, (room - 2 * len(glance)) // (2 * len(suspects) or 1))
        return self._pairs(suspects, _draws("watch", 0, max(1, repeats)))

    def _test(self, name: str, pairs: list[Pairs], share: float) -> tuple[Decision, list[Pairs]]:
        affordable = int(self.session.left() * share) // 2
        cases = _whole_groups(self.holdout, affordable)
        repeats, done = min(_MOST_REPEATS, max(1, affordable // max(1, len(cases)))), 0
        critical = any(case.critical for case in cases)
        for part, risk in _LOOKS:
            goal = math.ceil(part * repeats)
            pairs, done = merge(pairs, self._pairs(cases, _draws(name, done, goal))), goal
            decision = gate.noisy_gate(pairs, risk)
            settled = decision.verdict == "accepted" or (decision.holdout.p or 1) > 0.9
            unsettled = (critical and done < _VITAL_REPEATS) or any(map(_vital_drop, pairs))
            if settled and not unsettled:
                break
        if decision.verdict == "accepted" and (doubtful := next(filter(_too_few_repeats, pairs), None)):
            reason = f"{decision.reason} But the vital {doubtful.case.id} dropped, in too few repeats."
            decision = decision.model_copy(update={"verdict": "needs_review", "reason": reason})
        return decision, pairs

    def _pairs(self, cases: Sequence[Case], draws: Sequence[str]) -> list[Pairs]:
        return drawn(self.session, self.baseline, self.finalist, cases, draws)


def drawn(session: Session, a: Tree, b: Tree, cases: Sequence[Case], draws: Sequence[str]) -> list[Pairs]:
    found: list[Pairs] = []
    for draw in draws:
        series = draw and session.own_series(draw)
        found = merge(found, session.pairs(session.arm(a), session.arm(b), series, [(c, 0) for c in cases]))
    return found


def rerun_agrees(session: Session, baseline: Tree, candidate: Tree, pairs: Sequence[Pairs]) -> bool | None:
    """Run every changed case again on both versions, uncached. None if the budget did not allow it."""
    changed = {change.case for change in changes(pairs)}
    first = {pair.case.id: pair for pair in pairs if pair.case.id in changed}
    repeats = math.ceil(_RERUNS / len(first)) if first else 0
    cases = [pair.case for pair in first.values()]
    again = drawn(session, baseline, candidate, cases, _draws("again", 0, repeats))
    for pair in again:
        known = first[pair.case.id]
        if not all(agree(known.before[0], r) for r in pair.before):
            return False
        if not all(agree(known.after[0], r) for r in pair.after):
            return False
    return True if sum(len(pair.before) for pair in again) == repeats * len(first) else None


def exact_reserve(train: int, holdout: int, budget: int) -> int:
    """Both versions on the holdout, then reruns of as many changed cases as the budget can bear."""
    return 2 * holdout + 2 * _RERUNS + min(2 * (train + holdout), budget // 4)


def noisy_reserve(budget: int, holdout: int, watched: int, gain: float, noise: float, attempt: int) -> int:
    """Enough for the gate to prove the gain that the search expects. A large gain leaves more to search."""
    expected = max(0.7 * gain, 0.01)  # The search favours weak cases and lucky patches.
    # A standard error of a quarter of the gain, where the gain itself varies from case to case.
    spare = holdout * (expected / 4) ** 2 - (0.65 * expected) ** 2
    repeats = min(_MOST_REPEATS, 2 * noise / spare) if spare > 0 else _MOST_REPEATS
    needed = (
        2 * holdout * math.ceil(repeats) * (2 if attempt >= CONFIRM_FROM else 1)
        + 2 * _VITAL_REPEATS * watched
    )
    return int(min(max(needed, 0.15 * budget), 0.45 * budget))


def _draws(name: str, start: int, stop: int) -> list[str]:
    return [f"{name} {number}" for number in range(start, stop)]


def _whole_groups(cases: Sequence[Case], most: int) -> list[Case]:
    """All the cases or, where one pair each is more than the budget has, a fixed sample of their groups."""
    return sorted(cases, key=lambda case: digest(case.unit))[:most] if most < len(cases) else list(cases)


def _vital_drop(pair: Pairs) -> bool:
    if pair.case.critical and pair.difference < 0:
        return True
    return any(sum(after) < sum(before) for before, after in map(pair.check_scores, pair.required()))


def _too_few_repeats(pair: Pairs) -> bool:
    return len(pair.before) < _VITAL_REPEATS // 2 and _vital_drop(pair)
