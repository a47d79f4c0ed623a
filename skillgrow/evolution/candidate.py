"""A candidate is a baseline and an ordered list of patches."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from skillgrow.measure.arm import Observation
from skillgrow.patch.apply import Refused, apply_edit
from skillgrow.patch.guard import Guard
from skillgrow.records import Patch
from skillgrow.skill import Tree


@dataclass(frozen=True)
class Candidate:
    guard: Guard
    tree: Tree
    patches: tuple[Patch, ...] = ()
    _parts: dict[frozenset[str], "Candidate"] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def baseline(cls, guard: Guard) -> "Candidate":
        return cls(guard, guard.baseline)

    @cached_property
    def ids(self) -> list[str]:
        return [patch.id for patch in self.patches]

    def plus(self, *patches: Patch) -> "Candidate":
        """With these admitted patches applied in turn. Raises Refused where they do not go together."""
        tree = self.tree
        for edit in (edit for patch in patches for edit in patch.edits):
            if edit.path not in tree.entries:
                self.guard.whitelist.check(tree, edit.path)
            tree = apply_edit(tree, edit)
        self.guard.check(tree)
        return Candidate(self.guard, tree, (*self.patches, *patches))

    def plus_what_fits(self, patches: Iterable[Patch]) -> "Candidate":
        if not (patches := list(patches)):
            return self
        with suppress(Refused):
            return self.plus(*patches)
        candidate = self
        for patch in patches:
            with suppress(Refused):
                candidate = candidate.plus(patch)
        return candidate

    def only(self, ids: Collection[str]) -> "Candidate":
        """With these of its patches, less any that needs one of the others."""
        key = frozenset(ids)
        if key.issuperset(self.ids):
            return self
        if key not in self._parts:
            chosen = (patch for patch, name in zip(self.patches, self.ids, strict=True) if name in key)
            self._parts[key] = Candidate.baseline(self.guard).plus_what_fits(chosen)
        return self._parts[key]


@dataclass(frozen=True)
class Found:
    """What a search ends with."""

    finalist: Candidate | None
    stopped: str
    mended: tuple[str, ...] = ()
    """The train cases that the finalist seems to mend."""
    suspects: tuple[str, ...] = ()
    """The train cases that it may break. The gate watches them."""
    doubts: tuple[str, ...] = ()
    """Reasons why a person must look at it, whatever the gate finds."""
    results: Sequence[Observation] = ()
    """The search's latest result of each train case."""
