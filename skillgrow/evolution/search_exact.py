"""The search for a deterministic runner: keep each patch that fixes something and breaks nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.candidate import Candidate, Found
from skillgrow.evolution.stops import NOTHING_FAILS, NOTHING_NEW, idle_rounds, out_of_budget
from skillgrow.measure.arm import Observation
from skillgrow.measure.pairs import changes, pair_up, wrong_share
from skillgrow.measure.session import Session
from skillgrow.patch.apply import Refused
from skillgrow.records import Case, CaseResult, Change, Patch
from skillgrow.wording import joined, phrase

_PATIENCE = 3
"""Rounds in a row that may bring nothing before the search gives up."""
_FIXES_PER_NEW_WRONG = 3
_MOST_FOR_WEIGHING = 400
"""Executions that may go to finding what each kept patch is worth."""


class _OutOfBudget(Exception):
    pass


@dataclass
class ExactSearch:
    session: Session
    advisor: Advisor
    parent: Candidate
    results: dict[str, Observation]
    """Of every readable train case, on `parent`."""
    reserve: int
    wrong_cap: float
    _costly: list[tuple[float, Patch, Candidate]] = field(default_factory=list)
    _witnesses: dict[str, Change] = field(default_factory=dict)
    """For each patch that passed the screen, a check that it was seen to fix."""

    def run(self) -> Found:
        baseline = self.results
        try:
            stopped = self._rounds()
        except _OutOfBudget:
            stopped = out_of_budget(self.session)
        if self.parent.patches:
            with suppress(_OutOfBudget):
                self._weigh([r.case for name, r in self.results.items() if _fix(baseline[name], r)])
            return Found(self.parent, stopped, results=list(self.results.values()))
        if self._costly:  # Nothing came free of harm, so a person gets to weigh the best trade.
            _, patch, candidate = max(self._costly, key=lambda trade: trade[0])
            why = phrase("a net gain, although {harm}", harm=self.advisor.trials[patch.id].why)
            self.advisor.settle(patch, "kept", why)
            return Found(candidate, stopped)
        return Found(self._unverified(), stopped)

    def _rounds(self) -> str:
        idle = 0
        diagnoses = self.advisor.diagnose(self.parent.tree, list(self.results.values()))
        while idle < max(_PATIENCE, 2 * self.advisor.patience):
            patches = self.advisor.propose(self.parent.tree, diagnoses, list(self.results.values()))
            if not patches:
                return NOTHING_NEW
            before = self.parent
            self._verify(self._screen(patches))
            idle = idle + 1 if self.parent is before else 0
            if not self._failing():
                return NOTHING_FAILS
            if not idle:
                diagnoses = self.advisor.diagnose(self.parent.tree, list(self.results.values()))
        return idle_rounds(idle)

    def _screen(self, patches: Sequence[Patch]) -> list[list[Patch]]:
        """The patches that fix something when stacked, each tried first on the cases that it cites."""
        stack, useful, idle = self.parent, list[list[Patch]](), list[Patch]()
        for patch in patches:
            if useful and self._room() < 3 * len(self.results):
                break  # What is left goes to verifying those found so far.
            try:
                bigger = stack.plus(patch)
            except Refused as refusal:
                why = phrase("it does not go with an earlier patch: {why}", why=refusal.message)
                self.advisor.shelve(patch, self.parent.tree, why)
                continue
            changed = bigger.tree.digest != stack.tree.digest
            if changed and (fix := self._fixed(stack, bigger, self._likely([patch]))):
                stack, self._witnesses[patch.id] = bigger, fix
                useful.append([patch])
            else:
                why = phrase("it fixes no train check")
                if useful:
                    why = phrase("it fixes no train check that others do not")
                self.advisor.shelve(patch, self.parent.tree, why)
                idle.append(patch)
        return useful + self._together(stack, idle)

    def _together(self, stack: Candidate, patches: list[Patch]) -> list[list[Patch]]:
        """Patches that do nothing alone may work as a set, such as a statement's title and a row's label."""
        if len(patches) < 2 or self._room() < 3 * len(self.results) + len(patches):
            return []
        try:
            fix = self._fixed(stack, stack.plus(*patches), self._likely(patches))
        except Refused:
            return []
        if fix is None:
            return []
        for patch in list(patches):
            with suppress(Refused):
                fewer = stack.plus(*(other for other in patches if other is not patch))
                if self._fixed(stack, fewer, [self.results[fix.case].case]):
                    patches.remove(patch)
        return [patches]

    def _fixed(self, parent: Candidate, child: Candidate, cases: Sequence[Case]) -> Change | None:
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
        cited = set().union(*map(self.advisor.cited, patches))
        ranked = sorted(self._failing(), key=lambda result: (result.case.id not in cited, result.score))
        return [result.case for result in ranked]

    def _verify(self, groups: list[list[Patch]]) -> None:
        """Run the stack on every train case. Where it does harm, halve it until the culprit stands alone."""
        patches = [patch for group in groups for patch in group]
        if not patches:
            return
        try:
            objection = self._adopt(self.parent.plus(*patches), patches)
        except Refused:
            objection = phrase("it needs a patch that was dropped")
        if objection and len(groups) > 1:
            self._verify(groups[: len(groups) // 2])
            self._verify(groups[len(groups) // 2 :])
        elif objection:
            for patch in patches:
                self.advisor.settle(patch, "dropped", objection)

    def _adopt(self, candidate: Candidate, patches: list[Patch]) -> str | None:
        """Make the candidate the new parent, or give the objection to it."""
        old = list(self.results.values())
        new = self._run(candidate, [result.case for result in old])
        pairs = pair_up(old, new)
        differences = changes(pairs)
        objection = _objection(differences, wrong_share(new) <= max(self.wrong_cap, wrong_share(old)))
        net = sum(pair.difference for pair in pairs)
        if objection is None:
            self.parent, self.results = candidate, {result.case.id: result for result in new}
            self._credit(patches, [change for change in differences if change.kind == "fixed"])
        elif len(patches) == 1 and net > 0 and not any(c.vital and c.kind != "fixed" for c in differences):
            self._costly.append((net, patches[0], candidate))
        return objection

    def _credit(self, patches: list[Patch], fixed: list[Change]) -> None:
        places = {(change.case, change.check) for change in fixed}
        for patch in patches:
            own = self._witnesses.get(patch.id)
            if len(patches) == 1:
                why = phrase("it fixes {n:train check} and breaks none", n=len(fixed))
            elif own and (own.case, own.check) in places:
                why = phrase("it fixes {check} in {case}, and breaks nothing", check=own.check, case=own.case)
            else:
                why = phrase("with other patches, it fixes {n:train check} and breaks none", n=len(fixed))
            self.advisor.settle(patch, "kept", why, [own.case] if own else [])

    def _weigh(self, mended: list[Case]) -> None:
        """Leave each patch out in turn, on the mended cases, to say what it is worth."""
        if len(self.parent.patches) * len(mended) > min(_MOST_FOR_WEIGHING, self._room()):
            return
        for patch in self.parent.patches:
            rest = self.parent.only(set(self.parent.ids) - {patch.id})
            pairs = pair_up(self._run(rest, mended), [self.results[case.id] for case in mended])
            fixed = [change for change in changes(pairs) if change.kind == "fixed"]
            cases = list(dict.fromkeys(change.case for change in fixed))
            why = phrase("it fixes {n:train check}, in {cases}", n=len(fixed), cases=_listed(cases))
            if not fixed:
                why = phrase("what it fixes in the train cases, other edits fix too")
            worth = sum(pair.difference for pair in pairs) / len(self.results)
            self.advisor.settle(patch, "kept", why, cases, worth)

    def _unverified(self) -> Candidate | None:
        """Patches that fixed a check before the budget ran out. The gate runs them on the other cases."""
        trials = (self.advisor.trials[name] for name in self._witnesses)
        candidate = self.parent.plus_what_fits(t.patch for t in trials if t.outcome == "undecided")
        for patch in candidate.patches:
            own = self._witnesses[patch.id]
            why = phrase("it fixes {check} in {case}", check=own.check, case=own.case)
            self.advisor.settle(patch, "kept", why, [own.case])
        return candidate if candidate.patches else None

    def _failing(self) -> list[Observation]:
        return [result for result in self.results.values() if result.status == "failed"]

    def _room(self) -> int:
        return self.session.left() - self.reserve

    def _run(self, candidate: Candidate, cases: Sequence[Case]) -> list[Observation]:
        if candidate is self.parent:
            return [self.results[case.id] for case in cases]
        affordable = self._room() >= len(cases)
        results = self.session.map(candidate.tree, cases, self.session.slim) if affordable else []
        if len(results) < len(cases):
            raise _OutOfBudget
        return results


def _fix(old: CaseResult, new: CaseResult) -> Change | None:
    return next((change for change in changes(pair_up([old], [new])) if change.kind == "fixed"), None)


def _listed(cases: Sequence[str]) -> str:
    return joined(cases, ", ") if len(cases) <= 3 else phrase("{n:case}", n=len(cases))


def _objection(differences: list[Change], wrong_is_rare: bool) -> str | None:
    broken, wrong, fixed = ([c for c in differences if c.kind == k] for k in ("broken", "now_wrong", "fixed"))
    if broken:
        first = broken[0]
        return phrase(
            "it breaks {n:train check}, such as {check} in {case}",
            n=len(broken),
            check=first.check,
            case=first.case,
        )
    tolerable = wrong_is_rare and not any(change.vital for change in wrong)
    if wrong and not (tolerable and len(fixed) >= _FIXES_PER_NEW_WRONG * len(wrong)):
        first = wrong[0]
        return phrase(
            "it turns {n:missing value} wrong, such as {check} in {case}",
            n=len(wrong),
            check=first.check,
            case=first.case,
        )
    return None if fixed else phrase("it fixes no train check")
