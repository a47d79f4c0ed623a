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
from skillgrow.wording import case_names, phrase

_PATIENCE = 4
"""Rounds in a row that may mend nothing, once there is something to show."""
_SPARE, _LIKELY, _BROKEN, _GUILTY, _NEEDED = 0.09, 0.5, 0.6, 0.8, 0.85
"""Beliefs that a patch moves a check."""
_SUSPECT, _VITAL_SUSPECT = 0.1, 0.02
_MOST_PROBES = 14
_BISECTION = 6
"""Executions that finding one harmful patch takes."""
_SPARED = 0.945
"""The chance that a harmful edit leaves any one case alone."""
_DOUBTFUL = 0.24
"""The odds of a harm that no case shows, above which a person must look."""


class TargetedSearch:
    def __init__(
        self, session: Session, advisor: Advisor, results: Sequence[Observation], reserve: int, handover: int
    ) -> None:
        """`reserve` is kept for the gate. With `handover` more left, another search can go on from here."""
        self._session, self._advisor, self._reserve, self._handover = session, advisor, reserve, handover
        self._stack = Candidate.baseline(advisor.guard)
        self._cases = {result.case.id: result.case for result in results}
        self._first = {result.case.id: result.score or 0 for result in reversed(results)}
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
        self._settle()
        # Each case has been seen once or twice, and one result in ten is luck. Look again, if it is cheap.
        if self._stack.patches and self._run(
            [(self._stack.ids, case) for case in self._worth_another_look()]
        ):
            self._settle()
        self._reserve += self._reserve // 3  # A tidy patch is worth less than a gate that can finish.
        self._prune()
        return self._found()

    def _settle(self) -> None:
        """Mend and check in turn, until checking brings no case back to failing."""
        while True:
            self._idle = 0
            self._mend()
            failing = set(self._failing())
            self._remove_harm()
            if self._room() <= 0 or failing.issuperset(self._failing()):
                return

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
            room = self._room() - (len(self._unchecked()) + _BISECTION if self._stack.patches else 0)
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
        cited = {patch.id: self._advisor.cited(patch) & set(failing) or set(failing) for patch in patches}
        for name, cases in cited.items():
            self._effects.add(name, cases, rivals=list(cited.values()).count(cases))
        wanted = set().union(*cited.values())
        before = self._effects.picture()
        self._run([(self._stack.ids, case) for case in failing if case in wanted][:room])
        idle = [patch for patch in patches if not self._effects.picture().favours(patch.id, before)]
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
                    break
            elif not self._probe(np.where(risks > limits, risks, 0)):
                break
        self._drop_suspects()

    def _drop_suspects(self) -> None:
        """A check is likely broken and no budget is left to say by what. Give up the likeliest culprits."""
        picture = self._effects.picture()
        if not self._stack.patches or (risks := picture.breaks.sum(axis=1)).max() < _BROKEN:
            return
        shares, case = picture.breaks[risks.argmax()].copy(), picture.rows[int(risks.argmax())].case
        suspects: list[Patch] = []
        while shares.sum() > _BROKEN / 2 and len(suspects) + 1 < len(self._stack.patches):
            suspects.append(self._stack.patches[int(shares.argmax())])
            shares[shares.argmax()] = 0
        for patch in suspects:
            self._advisor.set_aside(patch, phrase("it may be the one that breaks {case}", case=case))
        self._remove(suspects)

    def _convict(self, patch: Patch) -> None:
        picture = self._effects.picture()
        breaks = picture.column(picture.breaks, patch.id)
        row, cases = picture.rows[int(breaks.argmax())], picture.cases(breaks, _LIKELY)
        why = phrase("it breaks the check {check} in {case}", check=row.check, case=row.case)
        self._advisor.settle(patch, "dropped", why)
        self._harmful.append((0 if row.vital else picture.worth(patch.id), patch, cases))
        self._remove([patch])

    def _prune(self) -> None:
        """Find a case that needs each patch. If the budget ends first, a patch that may be needed stays."""
        if not self._stack.patches:
            return
        picture = self._effects.picture()
        mended = picture.cases(picture.mends.sum(axis=1), _LIKELY)
        while self._room() > len(mended):
            mends = self._effects.picture().mends
            open_questions = mends[:, mends.max(axis=0) < _NEEDED]
            if not self._probe(np.where(open_questions > _SPARE, open_questions, 0).max(axis=1, initial=0)):
                break
        picture = self._effects.picture()
        limit = _LIKELY if self._room() > len(mended) else _SPARE
        spare = [p for p in self._stack.patches if picture.column(picture.mends, p.id).max() < limit]
        while spare and (case := self._lost_without(spare, mended)):
            # It may be half of a cure, or one of two cures of which each makes the other look spare.
            rows = [row.case == case for row in picture.rows]
            spare.remove(max(spare, key=lambda patch: picture.column(picture.mends, patch.id)[rows].max()))
            mended = [case]
        for patch in spare:
            self._advisor.set_aside(patch, phrase("no mended case needs it"))
        self._remove(spare)

    def _lost_without(self, spare: list[Patch], cases: list[str]) -> str | None:
        """A mended case that fails three times without these patches, and then passes with them."""
        rest = self._stack.only({patch.id for patch in self._stack.patches if patch not in spare})
        for tree, passing in ((rest.tree, False),) * 3 + ((self._stack.tree, True),):
            if len(cases) > self._room():
                return cases[0] if passing else None
            results = self._session.sample([(tree, self._cases[case]) for case in cases])
            cases = [r.case.id for r in results if r and ((r.score or 0) > self._first[r.case.id]) == passing]
        return cases[0] if cases else None

    def _worth_another_look(self) -> list[str]:
        """The cases that pass with the stack in one execution alone. Those that it could break come first."""
        picture, failing = self._effects.picture(), self._failing()
        cases = sorted(picture.cases(1 - picture.levels, 0.075), key=lambda case: -self._first[case])
        return [case for case in cases if case not in failing and self._probes[case] < 3][
            : max(self._room() - 8, 0)
        ]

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
        chosen = [(self._stack.only(patches), self._cases[case]) for patches, case in trials]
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
                why = phrase("it mends {cases}", cases=case_names(mended))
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
                doubt = phrase("One edit breaks {cases}.", cases=case_names(broken))
                return Found(
                    traded,
                    self._stopped,
                    (*mended, *self._failing()),
                    tuple(broken),
                    (doubt,),
                    self.results(),
                )
        finalist = self._stack if self._stack.patches else None
        return Found(finalist, self._stopped, tuple(mended), tuple(suspects), self._doubts(), self.results())

    def _doubts(self) -> tuple[str, ...]:
        """Where harm is the rule, an edit that shows none may only lack a case that would show it."""
        harmful = len(self._harmful)
        odds_of_harm = (harmful + 0.5) / (len(self._stack.patches) + 1.5)
        if harmful < 2 or odds_of_harm * _SPARED ** len(self._cases) < _DOUBTFUL:
            return ()
        doubt = phrase(
            "{n} of the patches tried broke other cases, so these edits may break tasks that no case covers.",
            n=harmful,
        )
        return (doubt,)
