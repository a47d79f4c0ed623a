"""The search for a shorter skill: delete every passage, then put back those that a case needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.candidate import Candidate, Found
from skillgrow.evolution.stops import out_of_budget
from skillgrow.measure.arm import Observation
from skillgrow.measure.pairs import changes, pair_up
from skillgrow.measure.session import Session
from skillgrow.patch.apply import Refused
from skillgrow.patch.passages import deletions, emptied_headings
from skillgrow.records import CaseResult, Patch
from skillgrow.wording import phrase


class _OutOfBudget(Exception):
    pass


@dataclass
class ShorterSearch:
    session: Session
    advisor: Advisor
    results: Sequence[Observation]
    """The baseline's, on the train cases."""
    reserve: int
    noisy: bool

    def run(self) -> Found:
        baseline = Candidate.baseline(self.advisor.guard)
        cuts = list(baseline.plus_what_fits(filter(self._allowed, deletions(baseline.tree))).patches)
        best = {r.case.id: r for r in sorted(self.results, key=lambda result: result.score or 0)}
        stopped: str = phrase("every passage was tried")
        try:
            for result in best.values():
                while cuts and result.score and self._breaks(cuts, result):
                    self._restore_one(cuts, result)
        except _OutOfBudget:
            stopped = out_of_budget(self.session)
        finalist = baseline.plus_what_fits(cuts)
        finalist = finalist.plus_what_fits(emptied_headings(baseline.tree, finalist.tree))
        for patch in finalist.patches:
            self.advisor.settle(patch, "kept", phrase("no train case that was run needs it"))
        return Found(finalist if cuts else None, stopped)

    def _allowed(self, patch: Patch) -> bool:
        guard, memory = self.advisor.guard, self.advisor.memory
        try:
            memory.check(guard.baseline, guard.admit(guard.baseline, patch))
        except Refused:
            return False
        return True

    def _restore_one(self, cuts: list[Patch], result: CaseResult) -> None:
        """Bisect for the first deletion with which the case fails, and take it off the list."""
        safe, failing = 0, len(cuts)
        try:
            while failing - safe > 1:
                middle = (safe + failing) // 2
                safe, failing = (safe, middle) if self._breaks(cuts[:middle], result) else (middle, failing)
        except _OutOfBudget:
            del cuts[safe:]
            raise
        self.advisor.set_aside(cuts.pop(safe), phrase("the case {case} needs it", case=result.case.id))

    def _breaks(self, cuts: Sequence[Patch], before: CaseResult) -> bool:
        """With a noisy runner, it takes two failures in a row."""
        tree = Candidate.baseline(self.advisor.guard).plus_what_fits(cuts).tree
        for _ in range(2 if self.noisy else 1):
            if self.session.left() <= self.reserve:
                raise _OutOfBudget
            [after] = self.session.sample([(tree, before.case)])
            if not any(change.kind != "fixed" for change in changes(pair_up([before], [after]))):
                return False
        return True
