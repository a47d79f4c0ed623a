"""The search for small, broad effects, on a large budget: a factorial experiment on many patches at once.

Racing patches one by one spends each execution on one patch. Here every execution runs the parent with a
random half of the patches on trial, so it counts for all of them. Those that clearly help join the parent,
those that do not make room for new proposals. Nothing here is proof: that is the gate's job.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.beliefs import Beliefs
from skillgrow.evolution.candidate import Candidate, Found
from skillgrow.evolution.stops import NOTHING_FAILS, NOTHING_NEW, idle_executions, out_of_budget
from skillgrow.measure.arm import Observation
from skillgrow.measure.session import Session
from skillgrow.records import Case, CaseResult, Diagnosis, Patch
from skillgrow.skill import Tree
from skillgrow.wording import phrase, points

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
_PATIENCE = 300
"""With a gain in hand, executions in a row that may add nothing to it. A larger budget waits longer."""
_STRONG_CASE_WEIGHT = 0.15


@dataclass
class _Entrant:
    patch: Patch
    executions: int = 0
    vital: dict[str, tuple[list[bool], list[bool]]] = field(default_factory=dict)
    """For each case, whether its vital checks held without the patch and with it."""

    def contrast(self) -> int:
        """The executions that bear out that this patch breaks a vital check."""
        return sum(sum(without) + with_it.count(False) for without, with_it in self.vital.values())

    def breaks(self) -> str | None:
        for case, (without, with_it) in self.vital.items():
            enough = min(len(without), len(with_it)) >= 2 and len(without + with_it) >= 5
            if enough and all(without) and not any(with_it):
                return case
        return None


class BroadSearch:
    def __init__(
        self,
        session: Session,
        advisor: Advisor,
        parent: Candidate,
        results: Sequence[Observation],
        reserve: Callable[[float, float], int],
    ) -> None:
        """`reserve` says what the gate needs, given the expected gain and the variance of one score."""
        self._session, self._advisor, self._parent, self._reserve = session, advisor, parent, reserve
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
        self._gained_at = session.executions
        for trial in advisor.trials.values():
            if trial.outcome == "undecided" or advisor.is_set_aside(trial.patch):
                self._enter(trial.patch)

    def run(self) -> Found:
        total, stopped = self._affordable(), out_of_budget(self._session)
        wave = 0
        while (left := self._affordable()) >= 2:
            if left >= min(_LATE, total / 2) or not self._pool:
                self._refill(max(2, min(_POOL, total // 10)))
            if not self._pool:
                stopped = NOTHING_NEW if self._failing() else NOTHING_FAILS
                break
            wave += 1
            if not self._run_wave(wave, min(left, self._wave_size(total))):
                break
            self._decide()
            idle = self._session.executions - self._gained_at
            if self._gain and idle >= max(_PATIENCE, total // 3):
                stopped = idle_executions(idle)
                break
        self._last_call()
        return Found(
            self._parent if self._parent.patches else None, stopped, results=list(self._latest.values())
        )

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
        size, step = max(8, min(_WAVE, total // 6)), math.lcm(2, self._session.workers)
        return math.ceil(size / step) * step if step <= 2 * size else size

    def _failing(self) -> bool:
        return any(result.status == "failed" for result in self._latest.values())

    def _refill(self, size: int) -> None:
        results = list(self._latest.values())
        while len(self._pool) < size and not self._exhausted and self._failing():
            if self._diagnoses is None:
                self._diagnoses = self._advisor.diagnose(self._parent.tree, results)
            # One empty answer may be bad luck; a second settles it.
            patches = self._advisor.propose(self._parent.tree, self._diagnoses, results, tries=2)
            self._exhausted = not patches
            for patch in patches:
                self._enter(patch)

    def _enter(self, patch: Patch) -> None:
        if self._changes_parent(patch):
            self._pool[patch.id] = _Entrant(patch)
            self._beliefs.add(patch.id)

    def _changes_parent(self, patch: Patch) -> bool:
        return self._parent.plus_what_fits([patch]).tree.digest != self._parent.tree.digest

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
        patches = [self._pool[name].patch for name in names]
        variant = self._parent.plus_what_fits(patches)
        if len(variant.patches) < len(self._parent.patches) + len(patches):  # Give each rival its turn.
            variant = self._parent.plus_what_fits(self._random.sample(patches, len(patches)))
        return variant.tree, variant.ids[len(self._parent.patches) :]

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
            self._latest[case.id] = result
        vital = [check.passed for check in result.checks if case.critical or check.required]
        for name, entrant in self._pool.items():
            entrant.executions += 1
            if vital:
                entrant.vital.setdefault(case.id, ([], []))[name in applied].append(all(vital))

    def _decide(self) -> None:
        self._drop_breaker()
        for name, entrant in list(self._pool.items()):
            effect, doubt = self._beliefs.effect(name)
            replaceable = not self._exhausted and entrant.executions >= _FAIR_TRIAL
            if (effect + 1.5 * doubt < _WORTH_HAVING and effect < _ADOPT_Z * doubt) or (
                replaceable and effect < _DROP_Z * doubt
            ):
                self._drop(name)
        while self._pool and self._z(best := max(self._pool, key=self._z)) >= _ADOPT_Z:
            self._adopt(best)

    def _drop_breaker(self) -> None:
        """Only the likeliest: a patch that happened to run beside it looks as guilty on some case."""
        suspects = {name: case for name, entrant in self._pool.items() if (case := entrant.breaks())}
        if suspects:
            name = max(suspects, key=lambda name: self._pool[name].contrast())
            case = suspects[name]
            self._drop(name, phrase("it breaks a critical case or a required check, in {case}", case=case))
            for entrant in self._pool.values():
                entrant.vital.clear()

    def _last_call(self) -> None:
        while self._pool and self._z(best := max(self._pool, key=self._z)) >= _LAST_CALL_Z:
            self._adopt(best)
        for name, entrant in self._pool.items():
            if entrant.executions:
                self._advisor.settle(
                    entrant.patch,
                    "undecided",
                    phrase("no clear gain ({measured})", measured=self._measured(name)),
                )

    def _z(self, name: str) -> float:
        effect, doubt = self._beliefs.effect(name)
        return effect / doubt

    def _adopt(self, name: str) -> None:
        patch, effect = self._pool[name].patch, self._beliefs.effect(name)[0]
        why = phrase("it helps ({measured})", measured=self._measured(name))
        self._advisor.settle(patch, "kept", why, worth=effect)
        self._gain, self._gained_at = self._gain + effect, self._session.executions
        self._beliefs.adopt(name)
        del self._pool[name]
        self._parent, self._diagnoses, self._exhausted = self._parent.plus(patch), None, False
        for other, entrant in list(self._pool.items()):
            if not self._changes_parent(entrant.patch):
                self._drop(other, phrase("a patch that was kept has taken its place"))

    def _drop(self, name: str, why: str = "") -> None:
        if not why and self._z(name) <= -_ADOPT_Z:
            why = phrase("it does harm ({measured})", measured=self._measured(name))
        why = why or phrase("it adds nothing ({measured})", measured=self._measured(name))
        self._advisor.settle(self._pool.pop(name).patch, "dropped", why)
        self._beliefs.forget(name)

    def _measured(self, name: str) -> str:
        effect, doubt = self._beliefs.effect(name)
        return phrase(
            "{gain} ± {doubt:.1f} points on weak train cases, over {n:execution}",
            gain=points(effect),
            doubt=100 * doubt,
            n=self._pool[name].executions,
        )
