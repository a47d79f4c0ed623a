"""The search's only line to the judge and the proposers. It is never given a holdout case."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, TypeVar

from pydantic import TypeAdapter

from skillgrow.patch.apply import Refused, apply_edit
from skillgrow.patch.guard import Guard
from skillgrow.project.parts import Memo, Parts
from skillgrow.protocols import Context
from skillgrow.records import CaseResult, Diagnosis, Failure, Patch, Rejection, Trajectory, Trial
from skillgrow.records.base import STORED
from skillgrow.skill import Tree
from skillgrow.store.workspaces import Workspaces

_Advice = TypeVar("_Advice", Diagnosis, Patch)


@dataclass
class Advisor:
    parts: Parts
    guard: Guard
    workspaces: Workspaces
    memo: Memo
    seed: int
    traces: Sequence[Trajectory] = ()
    earlier: Sequence[Rejection] = ()
    notes: Sequence[str] = ()

    trials: dict[str, Trial] = field(default_factory=dict)
    diagnoses: dict[str, Diagnosis] = field(default_factory=dict)
    first_diagnoses: list[Diagnosis] | None = None
    _dropped_on: dict[str, str] = field(default_factory=dict)
    _calls: int = 0

    def diagnose(self, tree: Tree, results: Iterable[CaseResult]) -> list[Diagnosis]:
        failures = [Failure(result=result) for result in results if result.status == "failed"]
        assert all(f.result and f.result.split == "train" for f in failures), "the holdout must stay unseen"
        failures += [Failure(trace=trace) for trace in self.traces]
        found = self._once(Diagnosis, tree, lambda: self.parts.judge(self.workspaces.place(tree), failures))
        self.diagnoses |= {diagnosis.id: diagnosis for diagnosis in found}
        if self.first_diagnoses is None:
            self.first_diagnoses = found
        return found

    def propose(
        self, tree: Tree, diagnoses: Sequence[Diagnosis], results: Sequence[CaseResult]
    ) -> list[Patch]:
        """Patches that are new to this run and that the guard admits on this tree."""
        mendable = [diagnosis for diagnosis in diagnoses if diagnosis.fault == "skill"]
        if not mendable:
            return []
        context = Context(
            results=results,
            rejected=[*self.earlier, *self.rejections("dropped", "refused")],
            notes=self.notes,
            seed=random.Random(f"{self.seed} {self._calls}").getrandbits(31),
            writable=self.guard.whitelist.patterns,
            refusal=lambda patch: self._refusal(tree, patch),
        )

        def ask() -> list[Patch]:
            folder = self.workspaces.place(tree)
            return [
                patch for proposer in self.parts.proposers for patch in proposer(folder, mendable, context)
            ]

        admitted, answered = [], tuple(diagnosis.id for diagnosis in mendable)
        for patch in self._once(Patch, tree, ask):
            if patch.id in self.trials and self._dropped_on.get(patch.id, tree.digest) == tree.digest:
                continue
            self._dropped_on.pop(patch.id, None)
            patch = patch if patch.diagnoses else patch.model_copy(update={"diagnoses": answered})
            if refusal := self._refusal(tree, patch):
                self.settle(patch, "refused", refusal)
            else:
                self.settle(patch, "undecided", "the budget ran out before it could be tried")
                admitted.append(patch)
        return admitted

    def stack(self, tree: Tree, patches: Sequence[Patch]) -> Tree | str:
        """The tree with admitted patches applied in turn, or why they do not go together."""
        try:
            for edit in (edit for patch in patches for edit in patch.edits):
                if edit.path not in tree.entries:
                    self.guard.whitelist.check(tree, edit.path)
                tree = apply_edit(tree, edit)
            self.guard.check(tree)
        except Refused as refusal:
            return " ".join(str(refusal).splitlines())
        return tree

    def settle(
        self, patch: Patch, outcome: Literal["kept", "dropped", "refused", "undecided"], why: str
    ) -> None:
        self.trials[patch.id] = Trial(patch=patch, outcome=outcome, why=why)

    def shelve(self, patch: Patch, tree: Tree, why: str) -> None:
        """Drop a patch that does nothing on this tree. It may be proposed again for a later one."""
        self.settle(patch, "dropped", why)
        self._dropped_on[patch.id] = tree.digest

    def rejections(self, *outcomes: str) -> list[Rejection]:
        return [Rejection(patch=t.patch, why=t.why) for t in self.trials.values() if t.outcome in outcomes]

    def lasting_rejections(self) -> list[Rejection]:
        """Worth telling a later run. What was idle only beside other patches may yet help without them."""
        alone = self.guard.baseline.digest
        kept_any = any(trial.outcome == "kept" for trial in self.trials.values())
        shelved = {name for name, tree in self._dropped_on.items() if kept_any or tree != alone}
        return [rejection for rejection in self.rejections("dropped") if rejection.patch.id not in shelved]

    def _refusal(self, tree: Tree, patch: Patch) -> str | None:
        try:
            self.guard.admit(tree, patch)
        except Refused as refusal:
            return " ".join(str(refusal).splitlines())
        return None

    def _once(self, kind: type[_Advice], tree: Tree, ask: Callable[[], list[_Advice]]) -> list[_Advice]:
        """Journalled, so that a resumed run gets the same advice and does not pay for it again."""
        self._calls += 1
        adapter = _list_of(kind)
        stored = self.memo(
            f"advice {self._calls} {tree.digest}", lambda: adapter.dump_json(ask(), context=STORED).decode()
        )
        return adapter.validate_json(stored, context=STORED)


@cache
def _list_of(kind: type[_Advice]) -> TypeAdapter[list[_Advice]]:
    return TypeAdapter(list[kind])  # type: ignore[valid-type]


@dataclass(frozen=True)
class Found:
    """What a search ends with."""

    tree: Tree | None
    """The finalist."""
    stopped: str
