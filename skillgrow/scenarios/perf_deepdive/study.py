"""The two sides of one deep dive, and the benchmark and function that it is about."""

from typing import Any

from skillgrow.kit import InputError, suggest, workflow
from skillgrow.scenarios.perf_deepdive.dumps import Compiled
from skillgrow.scenarios.perf_deepdive.plan import PLAN_FILE, DivePlan
from skillgrow.scenarios.perf_deepdive.results import PyperfResult
from skillgrow.scenarios.perf_deepdive.sides import CollectionRules, SideEvidence

Facts = dict[str, Any]


class MissingEvidence(Exception):
    """A stage cannot be computed from what was collected. That is a gap, not an error."""


class DiveStudy:
    def __init__(self, files: workflow.RunFiles, rules: CollectionRules, plan: DivePlan) -> None:
        self.files = files
        self.plan = plan
        self.base, self.head = self.sides = (
            SideEvidence("base", files, rules),
            SideEvidence("head", files, rules),
        )

    @property
    def benchmark(self) -> str:
        known = [side.results.keys() for side in self.sides if side.paths("pyperf")]
        names = set().union(*known)
        if self.plan.benchmark:
            if known and self.plan.benchmark not in names:
                raise InputError(
                    f'no result has a benchmark "{self.plan.benchmark}".',
                    hint=suggest(self.plan.benchmark, names),
                )
            return self.plan.benchmark
        shared = names.intersection(*known)
        if not shared:
            raise MissingEvidence("the two results share no benchmark")
        if len(shared) > 1:
            raise MissingEvidence(f"no benchmark is chosen: name one with --benchmark or in {PLAN_FILE}")
        return shared.pop()

    def result(self, side: SideEvidence) -> PyperfResult:
        if not side.paths("pyperf") or self.benchmark not in side.results:
            raise MissingEvidence(f"{side.name} has no values for {self.benchmark}")
        return side.results[self.benchmark]

    @property
    def slower(self) -> SideEvidence:
        return max(self.sides, key=lambda side: self.result(side).mean)

    def function(self, side: SideEvidence) -> str:
        """The studied function's name in this side's log, as `module:qualname`."""
        wanted = self.plan.function or (side.profile.function if side.paths("profile") else None)
        names = [name for name in side.dumps if wanted in (None, name, name.partition(":")[2])]
        if not names:
            raise MissingEvidence(
                f"{side.name}'s log does not show {wanted or 'any function'} being compiled"
            )
        if len(names) > 1:
            raise MissingEvidence(f"{side.name} compiled {len(names)} functions: name one in {PLAN_FILE}")
        return names[0]

    def compiled(self, side: SideEvidence, *parts: str) -> Compiled:
        """What the log says of the studied function, which must include these parts."""
        compiled = side.dumps[self.function(side)]
        for part in parts:
            if not getattr(compiled, part):
                option = {"hir": "final-hir", "lir": "lir", "code": "asm"}[part]
                raise MissingEvidence(f"{side.name}'s log was made without -X cinderx-jit-dump-{option}")
        return compiled


def rounded(value: float) -> float:
    """Six significant digits: more than any measurement here has, and the same on every platform."""
    return float(f"{value:.6g}")
