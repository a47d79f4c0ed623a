"""The search for edits that each mend one kind of case, on a small budget and with a noisy runner.

1. Stack the proposals, and run the stack on the failing cases only. Propose again for what still fails.
2. Run the stack on the passing cases. Confirm a new failure, and bisect for the patch that causes it.
3. Drop each patch that no mended case needs.

Nothing here is proof: that is the gate's job.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.candidate import Candidate, Found
from skillgrow.evolution.effects import Effects
from skillgrow.evolution.stops import NOTHING_FAILS, NOTHING_NEW, idle_rounds, out_of_budget
from skillgrow.evolution.waiting import Waiting
from skillgrow.measure.arm import Observation
from skillgrow.measure.session import Session
from skillgrow.records import Patch
from skillgrow.wording import joined, phrase

_PATIENCE = 4
"""Rounds in a row that may mend nothing, once there is something to show."""
_IDLE, _LIKELY, _GUILTY, _NEEDED = 0.15, 0.5, 0.8, 0.85
"""Beliefs that a patch moves a check."""
_SUSPECT, _VITAL_SUSPECT = 0.1, 0.02
_MOST_PROBES = 14


class TargetedSearch:
    def __init__(
        self, session: Session, advisor: Advisor, results: Sequence[Observation], reserve: int, handover: int
    ) -> None:
        """`reserve` is kept for the gate. With `handover` more left, another search can go on from here."""
        self._session, self._advisor, self._reserve, self._handover = session, advisor, reserve, handover
        self._stack = Candidate.baseline(advisor.guard)
        self._cases = {result.case.id: result.case for result in results}
        self._effects = Effects()
        self._waiting = Waiting(advisor)
        self._latest: dict[tuple[str, bool], Observation] = {}
        """Each case's last pass and last failure."""
        self._probes: Counter[str] = Counter()
        self._harmful: list[tuple[float, Patch, list[str]]] = []
        self._idle = 0
        self._stopped = ""
        for result in results:
            self._note([], result)

    def run(self) -> Found:
        while True:
            self._mend()
            failing = set(self._failing())
            self._remove_harm()
            if self._room() <= 0 or failing.issuperset(self._failing()):
                break
            self._idle = 0
        self._prune()
        return self._found()

    def results(self) -> list[Observation]:
        """One result for each case, which fails only where the case is believed to."""
        failing = set(self._failing())
        return [
            self._latest.get((case, case not in failing)) or self._latest[case, case in failing]
            for case in self._cases
        ]

    def _mend(self) -> None:
        while failing := self._failing():
            patient = not self._stack.patches and self._room() < self._handover
            if self._idle >= _PATIENCE and not patient:
                self._stopped = idle_rounds(self._idle)
                return
            room = self._room() - (len(self._unchecked()) + 2 if self._stack.patches else 0)
            if room < (min(len(failing), 3) if self._stack.patches else 1):
                self._stopped = out_of_budget(self._session)
                return
            shown = [r for r in self.results() if r.case.id in failing or r.status == "passed"]
            patches = self._waiting.next_round(self._stack, shown)
            if not patches:
                self._stopped = NOTHING_NEW
                return
            self._idle = 0 if self._try(patches, failing, room) else self._idle + 1
        self._stopped = NOTHING_FAILS

    def _try(self, patches: list[Patch], failing: list[str], room: int) -> bool:
        """Run the stack with new patches on the cases that they were written for. Does any seem to help?"""
        self._stack = self._stack.plus(*patches)
        cited = {patch.id: self._advisor.cited(patch) & set(failing) for patch in patches}
        for patch in patches:
            specific = len(cited[patch.id]) < len(failing) or len(patches) == 1
            self._effects.add(patch.id, cited[patch.id] if specific else ())
        wanted = set().union(*(cases or failing for cases in cited.values()))
        self._run([(self._stack.ids, case) for case in failing if case in wanted][:room])
        picture = self._effects.picture()
        tried = np.array([self._effects.has_run(row.case, cited) for row in picture.rows])
        idle = [p for p in patches if picture.column(picture.mends, p.id)[tried].max(initial=0) < _IDLE]
        for patch in idle:
            self._advisor.set_aside(patch, phrase("the cases that it was written for still failed"))
            self._waiting.second_chance(patch)
        self._remove(idle)
        return len(idle) < len(patches)

    def _remove_harm(self) -> None:
        while self._stack.patches:
            picture = self._effects.picture()
            if picture.breaks.max() >= _GUILTY:
                self._convict(self._stack.patches[int(picture.breaks.max(axis=0).argmax())])
                continue
            limits = np.array([_VITAL_SUSPECT if row.vital else _SUSPECT for row in picture.rows])
            risks = picture.breaks.sum(axis=1)
            if unchecked := self._unchecked():
                if not self._run([(self._stack.ids, case) for case in unchecked]):
                    return
            elif not self._probe(np.where(risks > limits, risks, 0)):
                return

    def _convict(self, patch: Patch) -> None:
        picture = self._effects.picture()
        breaks = picture.column(picture.breaks, patch.id)
        row, cases = picture.rows[int(breaks.argmax())], picture.cases(breaks, _LIKELY)
        why = phrase("it breaks {check} in {case}", check=row.check, case=row.case)
        self._advisor.settle(patch, "dropped", why)
        self._harmful.append((0 if row.vital else picture.worth(patch.id), patch, cases))
        self._remove([patch])

    def _prune(self) -> None:
        """Find a case that needs each patch, as far as the budget goes."""
        while self._stack.patches:
            mends = self._effects.picture().mends
            open_questions = mends[:, mends.max(axis=0) < _NEEDED]
            if not self._probe(np.where(open_questions > _IDLE, open_questions, 0).max(axis=1, initial=0)):
                break
        picture = self._effects.picture()
        spare = [p for p in self._stack.patches if picture.column(picture.mends, p.id).max() < _IDLE]
        if spare and self._holds_without(spare):
            for patch in spare:
                self._advisor.set_aside(patch, phrase("no mended case needs it"))
            self._remove(spare)

    def _holds_without(self, spare: list[Patch]) -> bool:
        """A patch that mends nothing alone may still be half of what mends a case."""
        rest = self._stack.only({patch.id for patch in self._stack.patches if patch not in spare})
        mends = self._effects.picture().mends.sum(axis=1)
        cases = [
            case for case in self._effects.picture().cases(mends, _NEEDED) if (case, True) in self._latest
        ]
        for _ in range(3):
            cases = cases[: max(self._room(), 0)]
            results = self._session.sample([(rest.tree, self._cases[case]) for case in cases])
            cases = [result.case.id for result in results if result and result.status == "failed"]
        return not cases

    def _probe(self, urgency: np.ndarray) -> bool:
        """Run the most telling experiment on the most urgent rows. Returns whether there was any to run."""
        picture = self._effects.picture()
        chosen: dict[str, list[str]] = {}
        for index in np.argsort(-urgency, kind="stable"):
            case = picture.rows[index].case
            if urgency[index] <= 0 or len(chosen) == self._session.workers:
                break
            if case not in chosen and self._probes[case] < _MOST_PROBES:
                chosen[case] = picture.most_telling(int(index))
                self._probes[case] += 1
        return self._run([(patches, case) for case, patches in chosen.items()])

    def _run(self, trials: Sequence[tuple[list[str], str]]) -> bool:
        """Execute cases with some of the stack's patches. Returns whether anything was learnt."""
        trials = trials[: max(self._room(), 0)]
        variants = {key: self._stack.only(key) for key in {tuple(patches) for patches, _ in trials}}
        chosen = [(variants[tuple(patches)], self._cases[case]) for patches, case in trials]
        results = self._session.sample([(variant.tree, case) for variant, case in chosen])
        for (variant, _), result in zip(chosen, results, strict=True):
            if result:
                self._note(variant.ids, result)
        return any(results)

    def _note(self, patches: list[str], result: Observation) -> None:
        self._effects.observe(patches, result)
        key = result.case.id, result.status == "passed"
        if patches == self._stack.ids or key not in self._latest:
            self._latest[key] = result

    def _remove(self, patches: Sequence[Patch]) -> None:
        before = self._stack
        self._stack = before.only({patch.id for patch in before.patches if patch not in patches})
        for patch in before.patches:
            if patch not in self._stack.patches:
                self._effects.forget(patch.id)
                if patch not in patches:
                    self._advisor.set_aside(patch, phrase("it needs a patch that was dropped"))

    def _room(self) -> int:
        return self._session.left() - self._reserve

    def _failing(self) -> list[str]:
        picture = self._effects.picture()
        return [case for case in picture.cases(1 - picture.levels, 0.55) if (case, False) in self._latest]

    def _unchecked(self) -> list[str]:
        """The cases that a patch of the stack could break, and that have not been run with it."""
        picture = self._effects.picture()
        risks = picture.breaks.sum(axis=1) * [10 if row.vital else 1 for row in picture.rows]
        return [c for c in picture.cases(risks, 0.015) if not self._effects.has_run(c, self._stack.ids)]

    def _found(self) -> Found:
        picture = self._effects.picture()
        for patch in self._stack.patches:
            mended = picture.cases(picture.column(picture.mends, patch.id), _LIKELY)
            why = phrase("the edits mend train cases together; the budget did not tell its own part")
            if mended:
                why = phrase("it mends {cases}", cases=joined(mended[:6], ", "))
            worth = picture.worth(patch.id) / len(self._cases) if mended else None
            self._advisor.settle(patch, "kept", why, mended, worth)
        mended = picture.cases(picture.mends.sum(axis=1), 0.3)
        suspects = picture.cases(picture.breaks.sum(axis=1), _LIKELY)
        net, trade, broken = max(self._harmful, key=lambda harmful: harmful[0], default=(0, None, []))
        if trade and net > max(0.5, sum(map(picture.worth, self._stack.ids))):
            # It is worth more than all that came free of harm, so a person gets to weigh it.
            traded = self._stack.plus_what_fits([trade])
            if trade in traded.patches:
                why = phrase("a net gain, although {harm}", harm=self._advisor.trials[trade.id].why)
                self._advisor.settle(trade, "kept", why, (), net / len(self._cases))
                doubt = phrase("One edit breaks {cases}.", cases=joined(broken[:6], ", "))
                return Found(
                    traded,
                    self._stopped,
                    (*mended, *self._failing()),
                    tuple(broken),
                    (doubt,),
                    self.results(),
                )
        finalist = self._stack if self._stack.patches else None
        return Found(finalist, self._stopped, tuple(mended), tuple(suspects), (), self.results())
