"""The search for a noisy runner: a factorial experiment on many patches at once.

Racing patches one by one spends each execution on one patch. Here every execution runs the parent with a
random half of the patches on trial, so it counts for all of them. Those that clearly help join the parent,
those that do not make room for new proposals. Nothing here is proof: that is the gate's job.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from skillgrow.evolution.advisor import Advisor, Found
from skillgrow.evolution.beliefs import Beliefs
from skillgrow.measure.arm import Observation
from skillgrow.measure.session import Session
from skillgrow.records import Case, CaseResult, Diagnosis, Patch
from skillgrow.skill import Tree
from skillgrow.wording import count, points

_POOL = 8
_WAVE = 48
_CONTRASTS = 8
"""Pairs of complementary variants in a wave."""
_WORKING_CASES = 200
_ADOPT_Z, _LAST_CALL_Z, _DROP_Z = 2.0, 0.8, -0.3
_FAIR_TRIAL = 90
"""Executions after which a patch that shows no gain gives its place to a new one."""
_WORTH_HAVING = 0.02
_LATE = 200
"""With fewer executions left than this, a new patch could not be told from noise."""
_STRONG_CASE_WEIGHT = 0.15


@dataclass
class _Entrant:
    patch: Patch
    executions: int = 0
    vital: dict[str, tuple[list[bool], list[bool]]] = field(default_factory=dict)
    """For each case, whether its vital checks held without the patch and with it."""

    def breaks(self) -> str | None:
        for case, (without, with_it) in self.vital.items():
            enough = min(len(without), len(with_it)) >= 2 and len(without + with_it) >= 5
            if enough and all(without) and not any(with_it):
                return case
        return None


class NoisySearch:
    def __init__(
        self,
        session: Session,
        advisor: Advisor,
        tree: Tree,
        results: Sequence[CaseResult],
        reserve: Callable[[float, float], int],
    ) -> None:
        """`reserve` says what the gate needs, given the expected gain and the variance of one score."""
        self._session, self._advisor, self._parent, self._reserve = session, advisor, tree, reserve
        self._random = random.Random(advisor.seed)
        self._latest = {r.case.id: r for r in sorted(results, key=lambda r: r.status == "failed")}
        self._cases = self._working_set()
        self._index = {case.id: index for index, case in enumerate(self._cases)}
        scores = [(self._index[r.case.id], (), r.score or 0) for r in results if r.case.id in self._index]
        self._beliefs = Beliefs(len(self._cases), sum(score for *_, score in scores) / len(scores))
        self._beliefs.observe(scores)
        self._pool: dict[str, _Entrant] = {}
        self._diagnoses: list[Diagnosis] | None = None
        self._exhausted = False
        self._gain = 0.0

    def run(self) -> Found:
        baseline, total = self._parent, self._affordable()
        stopped = f"its share of the budget ran out ({self._session.harness.budget.tightest()})"
        wave = 0
        while (left := self._affordable()) >= 2:
            if left >= min(_LATE, total / 2) or not self._pool:
                self._refill(max(2, min(_POOL, total // 10)))
            if not self._pool:
                stopped = "the proposer had nothing new" if self._failing() else "every train case passes"
                break
            wave += 1
            if not self._run_wave(wave, min(left, self._wave_size(total))):
                break
            self._decide()
        self._last_call()
        return Found(None if self._parent is baseline else self._parent, stopped)

    def _working_set(self) -> list[Case]:
        """All train cases, or for a large suite the critical ones and a sample that leans to failures."""

        def priority(result: CaseResult) -> float:
            return -1 if result.case.critical else self._random.random() * (1 + 2 * (result.score or 0))

        return [result.case for result in sorted(self._latest.values(), key=priority)[:_WORKING_CASES]]

    def _affordable(self) -> int:
        likely = (
            effect for effect, doubt in map(self._beliefs.effect, self._pool) if effect > _LAST_CALL_Z * doubt
        )
        return self._session.left() - self._reserve(self._gain + sum(likely), self._beliefs.noise)

    def _wave_size(self, total: int) -> int:
        """A whole number of rounds for the workers, so that none idles at the end of a wave."""
        size, step = max(8, min(_WAVE, total // 6)), math.lcm(2, self._session.harness.workers)
        return math.ceil(size / step) * step if step <= 2 * size else size

    def _failing(self) -> bool:
        return any(result.status == "failed" for result in self._latest.values())

    def _refill(self, size: int) -> None:
        results = list(self._latest.values())
        while len(self._pool) < size and not self._exhausted and self._failing():
            if self._diagnoses is None:
                self._diagnoses = self._advisor.diagnose(self._parent, results)
            patches = self._advisor.propose(self._parent, self._diagnoses, results)
            # One empty answer may be bad luck; a second settles it.
            patches = patches or self._advisor.propose(self._parent, self._diagnoses, results)
            self._exhausted = not patches
            for patch in patches:
                self._pool[patch.id] = _Entrant(patch)
                self._beliefs.add(patch.id)

    def _run_wave(self, wave: int, size: int) -> bool:
        """Each case is run on a variant and on its complement. The first variant is the parent itself."""
        names = list(self._pool)
        halves = [[name for name in names if self._random.random() < 0.5] for _ in range(_CONTRASTS - 1)]
        contrasts = [
            (self._variant(half), self._variant([name for name in names if name not in half]))
            for half in [[], *halves][: size // 2]
        ]
        trials = [
            (case, *variant)
            for number, case in enumerate(self._choose_cases(size // 2))
            for variant in contrasts[number % len(contrasts)]
        ]
        jobs = [(tree, case) for case, tree, _ in trials]
        observations = []
        for (case, _, applied), result in zip(trials, self._session.sample(jobs), strict=True):
            if result is not None:
                observations.append((self._index[case.id], applied, result.score or 0))
                self._note(result, applied)
        if observations:
            self._beliefs.observe(observations)
        return len(observations) == len(jobs)

    def _variant(self, names: list[str]) -> tuple[Tree, list[str]]:
        """The parent with as many of these patches as go together."""
        tree = self._advisor.stack(self._parent, [self._pool[name].patch for name in names])
        if not isinstance(tree, str):
            return tree, names
        tree, applied = self._parent, []
        for name in self._random.sample(names, len(names)):
            if not isinstance(bigger := self._advisor.stack(tree, [self._pool[name].patch]), str):
                tree = bigger
                applied.append(name)
        return tree, applied

    def _choose_cases(self, number: int) -> list[Case]:
        """Weak cases most, since gains show there; strong ones too, since harm shows there."""
        weights = [
            1 if case.critical else _STRONG_CASE_WEIGHT + (1 - level) ** 2
            for case, level in zip(self._cases, self._beliefs.levels, strict=True)
        ]
        return self._random.choices(self._cases, weights, k=number)

    def _note(self, result: Observation, applied: list[str]) -> None:
        case = result.case
        if not applied and result.error is None:
            self._latest[case.id] = self._session.harness.whole(result)
        vital = [check.passed for check in result.checks if case.critical or check.required]
        for name, entrant in self._pool.items():
            entrant.executions += 1
            if vital:
                entrant.vital.setdefault(case.id, ([], []))[name in applied].append(all(vital))

    def _decide(self) -> None:
        for name, entrant in list(self._pool.items()):
            effect, doubt = self._beliefs.effect(name)
            replaceable = not self._exhausted and entrant.executions >= _FAIR_TRIAL
            if case := entrant.breaks():
                self._drop(name, f"it breaks a critical case or a required check, in {case}")
            elif (effect + 1.5 * doubt < _WORTH_HAVING and effect < _ADOPT_Z * doubt) or (
                replaceable and effect < _DROP_Z * doubt
            ):
                self._drop(name)
        while self._pool and self._z(best := max(self._pool, key=self._z)) >= _ADOPT_Z:
            self._adopt(best)

    def _last_call(self) -> None:
        while self._pool and self._z(best := max(self._pool, key=self._z)) >= _LAST_CALL_Z:
            self._adopt(best)
        for name, entrant in self._pool.items():
            if entrant.executions:
                self._advisor.settle(entrant.patch, "undecided", f"no clear gain ({self._measured(name)})")

    def _z(self, name: str) -> float:
        effect, doubt = self._beliefs.effect(name)
        return effect / doubt

    def _adopt(self, name: str) -> None:
        patch = self._pool[name].patch
        tree = self._advisor.stack(self._parent, [patch])
        assert not isinstance(tree, str), "every entrant applies to the parent"
        self._advisor.settle(patch, "kept", f"it helps ({self._measured(name)})")
        self._gain += self._beliefs.effect(name)[0]
        self._beliefs.adopt(name)
        del self._pool[name]
        self._parent, self._diagnoses, self._exhausted = tree, None, False
        for other, entrant in list(self._pool.items()):
            stacked = self._advisor.stack(tree, [entrant.patch])
            if isinstance(stacked, str) or stacked.digest == tree.digest:
                self._drop(other, f"{patch.id}, which was kept, has taken its place")

    def _drop(self, name: str, why: str = "") -> None:
        harmful = self._z(name) <= -_ADOPT_Z
        why = why or f"it {'does harm' if harmful else 'adds nothing'} ({self._measured(name)})"
        self._advisor.settle(self._pool.pop(name).patch, "dropped", why)
        self._beliefs.forget(name)

    def _measured(self, name: str) -> str:
        effect, doubt = self._beliefs.effect(name)
        executions = count(self._pool[name].executions, "execution")
        return f"{points(effect)} ± {100 * doubt:.1f} points on weak train cases, over {executions}"
