"""The search's only line to the judge and the proposers. It is never given a holdout case."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, TypeVar

from pydantic import TypeAdapter

from skillgrow.evolution.memory import Memory
from skillgrow.measure.arm import Observation
from skillgrow.measure.results import loaded
from skillgrow.patch.apply import Refused
from skillgrow.patch.guard import Guard
from skillgrow.project.parts import Memo, Parts
from skillgrow.protocols import Context
from skillgrow.records import CaseResult, Diagnosis, Failure, Patch, Rejection, Trajectory, Trial
from skillgrow.records.base import STORED
from skillgrow.skill import Tree
from skillgrow.store.workspaces import Workspaces
from skillgrow.wording import phrase

_Advice = TypeVar("_Advice", Diagnosis, Patch)
TrialOutcome = Literal["kept", "dropped", "refused", "undecided"]


@dataclass
class Advisor:
    parts: Parts
    guard: Guard
    memory: Memory
    workspaces: Workspaces
    memo: Memo
    seed: int
    whole: Callable[[CaseResult], CaseResult]
    """Gives a slim observation its output and evidence back."""
    traces: Sequence[Trajectory] = ()
    earlier: Sequence[Rejection] = ()
    notes: Sequence[str] = ()

    trials: dict[str, Trial] = field(default_factory=dict)
    diagnoses: dict[str, Diagnosis] = field(default_factory=dict)
    first_diagnoses: list[Diagnosis] | None = None
    _shelved: dict[str, str] = field(default_factory=dict)
    _unproven: set[str] = field(default_factory=set)
    _calls: int = 0

    @property
    def patience(self) -> int:
        """How many empty answers in a row show that no more will come. A model may only have had bad luck."""
        return 4 if self.parts.subject.model("propose") and not self.parts.given_proposer else 1

    def diagnose(self, tree: Tree, results: Sequence[Observation]) -> list[Diagnosis]:
        failed = [result for result in results if result.status == "failed"]
        assert all(result.split == "train" for result in failed), "the holdout must stay unseen"

        def ask() -> list[Diagnosis]:
            failures = [Failure(result=result) for result in failed]
            failures += [Failure(trace=trace) for trace in self.traces]
            return self.parts.judge(self.workspaces.place_for_reading(tree), failures, self.whole)

        found = self._once(Diagnosis, tree, ask)
        self.diagnoses |= {diagnosis.id: diagnosis for diagnosis in found}
        if self.first_diagnoses is None:
            self.first_diagnoses = found
        return found

    def propose(
        self, tree: Tree, diagnoses: Sequence[Diagnosis], results: Sequence[Observation], tries: int = 1
    ) -> list[Patch]:
        """Patches that are new to this run and that the guard admits on this tree."""
        mendable = [diagnosis for diagnosis in diagnoses if diagnosis.fault == "skill"]
        for _ in range(max(tries, self.patience) if mendable else 0):
            if admitted := self._admitted(tree, self._ask(tree, mendable, results), mendable):
                return admitted
        return []

    def cited(self, patch: Patch) -> set[str]:
        """The cases of the diagnoses that a patch answers."""
        known = (self.diagnoses[name] for name in patch.diagnoses if name in self.diagnoses)
        return {case for diagnosis in known for case in diagnosis.cases}

    def settle(
        self,
        patch: Patch,
        outcome: TrialOutcome,
        why: str,
        mends: Sequence[str] = (),
        worth: float | None = None,
    ) -> None:
        self.trials[patch.id] = Trial(patch=patch, outcome=outcome, why=why, mends=tuple(mends), worth=worth)

    def shelve(self, patch: Patch, tree: Tree, why: str) -> None:
        """Drop a patch that does nothing on this tree. It may be proposed again for a later one."""
        self.settle(patch, "dropped", why)
        self._shelved[patch.id] = tree.digest

    def set_aside(self, patch: Patch, why: str) -> None:
        """Drop a patch on evidence too thin to bind a later run."""
        self.settle(patch, "dropped", why)
        self._unproven.add(patch.id)

    def is_set_aside(self, patch: Patch) -> bool:
        return patch.id in self._unproven and self.trials[patch.id].outcome == "dropped"

    def rejections(self, *outcomes: TrialOutcome) -> list[Rejection]:
        return [Rejection(patch=t.patch, why=t.why) for t in self.trials.values() if t.outcome in outcomes]

    def lasting_rejections(self) -> list[Rejection]:
        """Worth telling a later run. What was idle only beside other patches may yet help without them."""
        alone = self.guard.baseline.digest
        kept_any = any(trial.outcome == "kept" for trial in self.trials.values())
        passing = self._unproven | {name for name, tree in self._shelved.items() if kept_any or tree != alone}
        return [rejection for rejection in self.rejections("dropped") if rejection.patch.id not in passing]

    def _ask(self, tree: Tree, diagnoses: list[Diagnosis], results: Sequence[Observation]) -> list[Patch]:
        def ask() -> list[Patch]:
            context = Context(
                results=loaded(results, self.whole),
                rejected=[*self.memory.rejections(), *self.earlier, *self.rejections("dropped", "refused")],
                notes=self.notes,
                seed=random.Random(f"{self.seed} {self._calls}").getrandbits(31),
                writable=self.guard.whitelist.patterns,
                refusal=lambda patch: self.refusal(tree, patch),
            )
            folder = self.workspaces.place_for_reading(tree)
            return [patch for each in self.parts.proposers for patch in each(folder, diagnoses, context)]

        return self._once(Patch, tree, ask)

    def _admitted(self, tree: Tree, patches: list[Patch], diagnoses: list[Diagnosis]) -> list[Patch]:
        admitted, answered = [], tuple(diagnosis.id for diagnosis in diagnoses)
        for patch in patches:
            if patch.id in self.trials and self._shelved.get(patch.id, tree.digest) == tree.digest:
                continue
            self._shelved.pop(patch.id, None)
            patch = patch if patch.diagnoses else patch.model_copy(update={"diagnoses": answered})
            if refusal := self.refusal(tree, patch):
                self.settle(patch, "refused", refusal)
            else:
                self.settle(patch, "undecided", phrase("the budget ran out before it could be tried"))
                admitted.append(patch)
        return admitted

    def refusal(self, tree: Tree, patch: Patch) -> str | None:
        try:
            self.memory.check(tree, self.guard.admit(tree, patch))
        except Refused as refusal:
            return refusal.message
        return None

    def _once(self, kind: type[_Advice], tree: Tree, ask: Callable[[], list[_Advice]]) -> list[_Advice]:
        """Stored, so that a resumed run gets the same advice and does not pay for it again."""
        self._calls += 1
        adapter = _list_of(kind)
        key = f"advice {self._calls} {tree.digest}"
        stored = self.memo(key, lambda: adapter.dump_json(ask(), context=STORED).decode())
        return adapter.validate_json(stored, context=STORED)


@cache
def _list_of(kind: type[_Advice]) -> TypeAdapter[list[_Advice]]:
    return TypeAdapter(list[kind])  # type: ignore[valid-type]
