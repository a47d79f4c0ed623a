"""Which proposals go into the next round together, and which wait for a later one."""

from collections.abc import Sequence

from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.candidate import Candidate
from skillgrow.measure.arm import Observation
from skillgrow.records import Diagnosis, Patch, Set
from skillgrow.wording import phrase

_MOST_AT_ONCE = 8


def places(patch: Patch) -> set[tuple[str, str]]:
    """The settings that a patch sets. Two patches for one setting are rivals: the later would win."""
    return {(edit.path, edit.pointer) for edit in patch.edits if isinstance(edit, Set)}


class Waiting:
    def __init__(self, advisor: Advisor) -> None:
        self._advisor = advisor
        self._fresh: list[Patch] = []
        self._again: list[Patch] = []
        self._had_second_chance: set[str] = set()
        self._diagnosed: tuple[set[str], list[Diagnosis]] = set(), []

    def next_round(self, stack: Candidate, results: Sequence[Observation]) -> list[Patch]:
        """Patches that fit on the stack together: those that wait, else new ones, else old ones again."""
        failing = {result.case.id for result in results if result.status == "failed"}
        if chosen := self._choose(self._fresh, stack, failing):
            return chosen
        if failing != self._diagnosed[0]:
            self._diagnosed = failing, self._advisor.diagnose(stack.tree, results)
        self._fresh += self._advisor.propose(stack.tree, self._diagnosed[1], results, tries=2)
        return self._choose(self._fresh, stack, failing) or self._choose(self._again, stack, failing)

    def second_chance(self, patch: Patch) -> None:
        """One noisy failure may have been bad luck. It is tried again when the proposer has nothing new."""
        if patch.id not in self._had_second_chance:
            self._had_second_chance.add(patch.id)
            self._again.append(patch)

    def _choose(self, queue: list[Patch], stack: Candidate, failing: set[str]) -> list[Patch]:
        # Where patches cite different diagnoses, two that cite the same are two wordings of one rule.
        specific = len({patch.diagnoses for patch in queue}) > 1
        chosen: list[Patch] = []
        for patch in list(queue):
            cited = self._advisor.cited(patch)
            if cited and not cited & failing and stack.patches:
                self._advisor.set_aside(patch, phrase("other patches mended its cases first"))
                queue.remove(patch)
            elif len(chosen) < _MOST_AT_ONCE and not any(
                places(patch) & places(other) or (specific and patch.diagnoses == other.diagnoses)
                for other in chosen
            ):
                bigger = stack.plus_what_fits([patch])
                if bigger.tree.digest != stack.tree.digest:
                    stack = bigger
                    chosen.append(patch)
                    queue.remove(patch)
        return chosen
