"""The search for a deterministic runner: keep each patch that fixes something and breaks nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from skillgrow.evolution.advisor import Advisor, Found
from skillgrow.measure.pairs import changes, pair_up, wrong_share
from skillgrow.measure.session import Session
from skillgrow.records import Case, CaseResult, Change, Patch
from skillgrow.skill import Tree
from skillgrow.wording import count

_PATIENCE = 3
"""Rounds in a row that may bring nothing before the search gives up."""
_FIXES_PER_NEW_WRONG = 3


class _OutOfBudget(Exception):
    pass


@dataclass
class ExactSearch:
    session: Session
    advisor: Advisor
    tree: Tree
    results: dict[str, CaseResult]
    """Of every readable train case, on `tree`."""
    reserve: int
    wrong_cap: float
    _costly: list[tuple[float, Patch, Tree]] = field(default_factory=list)
    _witnesses: dict[str, Change] = field(default_factory=dict)
    """For each patch that passed the screen, a check that it was seen to fix."""

    def run(self) -> Found:
        baseline = self.tree
        try:
            stopped = self._rounds()
        except _OutOfBudget:
            stopped = f"its share of the budget ran out ({self.session.harness.budget.tightest()})"
        if self.tree is not baseline:
            return Found(self.tree, stopped)
        if self._costly:  # Nothing came free of harm, so a person gets to weigh the best trade.
            _, patch, tree = max(self._costly, key=lambda trade: trade[0])
            self.advisor.settle(
                patch, "kept", f"the best net gain, although {self.advisor.trials[patch.id].why}"
            )
            return Found(tree, stopped)
        return Found(None, stopped)

    def _rounds(self) -> str:
        idle = 0
        diagnoses = self.advisor.diagnose(self.tree, self.results.values())
        while idle < _PATIENCE:
            patches = self.advisor.propose(self.tree, diagnoses, list(self.results.values()))
            if not patches:
                return "the proposer had nothing new"
            before = self.tree
            self._verify(self._screen(patches))
            idle = idle + 1 if self.tree is before else 0
            if not self._failing():
                return "every train case passes"
            if not idle:
                diagnoses = self.advisor.diagnose(self.tree, self.results.values())
        return f"{_PATIENCE} rounds in a row brought no gain"

    def _screen(self, patches: Sequence[Patch]) -> list[list[Patch]]:
        """The patches that fix something when stacked, each tried first on the cases that it cites."""
        stack, useful, idle = self.tree, list[list[Patch]](), list[Patch]()
        for patch in patches:
            if useful and self.session.left() - self.reserve < 3 * len(self.results):
                break  # What is left goes to verifying those found so far.
            tree = self.advisor.stack(stack, [patch])
            if isinstance(tree, str):
                self.advisor.shelve(patch, self.tree, f"it does not go with an earlier patch: {tree}")
            elif tree.digest != stack.digest and (fix := self._fixed(stack, tree, self._likely([patch]))):
                stack, self._witnesses[patch.id] = tree, fix
                useful.append([patch])
            else:
                self.advisor.shelve(
                    patch, self.tree, "it fixes no train check" + " that others do not" * bool(useful)
                )
                idle.append(patch)
        return useful + self._together(stack, idle)

    def _together(self, stack: Tree, patches: list[Patch]) -> list[list[Patch]]:
        """Patches that do nothing alone may work as a set, such as a statement's title and a row's label."""
        tree = self.advisor.stack(stack, patches) if len(patches) > 1 else ""
        if isinstance(tree, str) or self.session.left() - self.reserve < 3 * len(self.results) + len(patches):
            return []
        fix = self._fixed(stack, tree, self._likely(patches))
        if fix is None:
            return []
        for patch in list(patches):
            fewer = self.advisor.stack(stack, [other for other in patches if other is not patch])
            if not isinstance(fewer, str) and self._fixed(stack, fewer, [self.results[fix.case].case]):
                patches.remove(patch)
        return [patches]

    def _fixed(self, parent: Tree, child: Tree, cases: Sequence[Case]) -> Change | None:
        """The first check, in these cases, that the child fixes and the parent fails."""
        start, size = 0, 1
        while start < len(cases):
            batch = cases[start : start + size]
            for case, new in zip(batch, self._run(child, batch), strict=True):
                # The parent is executed only where the child beats the last full result.
                if _fix(self.results[case.id], new) and (fix := _fix(self._run(parent, [case])[0], new)):
                    return fix
            start, size = start + size, size * 3
        return None

    def _likely(self, patches: Sequence[Patch]) -> list[Case]:
        """The failing cases: first those that the patches cite, and the weakest first among equals."""
        known = self.advisor.diagnoses
        cited = {case for p in patches for name in p.diagnoses if name in known for case in known[name].cases}
        ranked = sorted(self._failing(), key=lambda result: (result.case.id not in cited, result.score))
        return [result.case for result in ranked]

    def _verify(self, groups: list[list[Patch]]) -> None:
        """Run the stack on every train case. Where it does harm, halve it until the culprit stands alone."""
        patches = [patch for group in groups for patch in group]
        if not patches:
            return
        tree = self.advisor.stack(self.tree, patches)
        objection = (
            f"it needs a patch that was dropped: {tree}"
            if isinstance(tree, str)
            else self._adopt(tree, patches)
        )
        if objection and len(groups) > 1:
            self._verify(groups[: len(groups) // 2])
            self._verify(groups[len(groups) // 2 :])
        elif objection:
            for patch in patches:
                self.advisor.settle(patch, "dropped", objection)

    def _adopt(self, tree: Tree, patches: list[Patch]) -> str | None:
        """Make the tree the new parent, or say what is wrong with it."""
        old = list(self.results.values())
        new = self._run(tree, [result.case for result in old])
        pairs = pair_up(old, new)
        differences = changes(pairs)
        objection = self._objection(differences, wrong_share(old), wrong_share(new))
        net = sum(pair.difference for pair in pairs)
        if objection is None:
            self.tree, self.results = tree, {result.case.id: result for result in new}
            self._credit(patches, [change for change in differences if change.kind == "fixed"])
        elif len(patches) == 1 and net > 0 and not any(c.vital and c.kind != "fixed" for c in differences):
            self._costly.append((net, patches[0], tree))
        return objection

    def _credit(self, patches: list[Patch], fixed: list[Change]) -> None:
        places = {(change.case, change.check) for change in fixed}
        for patch in patches:
            own = self._witnesses.get(patch.id)
            if len(patches) > 1 and own and (own.case, own.check) in places:
                why = f"it fixes {own.check} in {own.case}, for one, and breaks nothing"
            else:
                company = f", with {count(len(patches) - 1, 'other patch')}," * (len(patches) > 1)
                why = f"it{company} fixes {count(len(fixed), 'train check')} and breaks none"
            self.advisor.settle(patch, "kept", why)

    def _objection(self, differences: list[Change], wrong_before: float, wrong_after: float) -> str | None:
        broken, wrong, fixed = (
            [c for c in differences if c.kind == k] for k in ("broken", "now_wrong", "fixed")
        )
        if broken:
            first = broken[0]
            return f"it breaks {count(len(broken), 'train check')}, such as {first.check} in {first.case}"
        tolerable = wrong_after <= max(self.wrong_cap, wrong_before) and not any(c.vital for c in wrong)
        if wrong and not (tolerable and len(fixed) >= _FIXES_PER_NEW_WRONG * len(wrong)):
            first = wrong[0]
            return (
                f"it turns {count(len(wrong), 'missing value')} wrong, such as {first.check} in {first.case}"
            )
        return None if fixed else "it fixes no train check"

    def _failing(self) -> list[CaseResult]:
        return [result for result in self.results.values() if result.status == "failed"]

    def _run(self, tree: Tree, cases: Sequence[Case]) -> list[CaseResult]:
        if tree is self.tree:
            return [self.results[case.id] for case in cases]
        results = self.session.run(tree, cases) if self.session.left() - self.reserve >= len(cases) else []
        if len(results) < len(cases):
            raise _OutOfBudget
        return results


def _fix(old: CaseResult, new: CaseResult) -> Change | None:
    return next((change for change in changes(pair_up([old], [new])) if change.kind == "fixed"), None)
