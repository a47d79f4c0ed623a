"""Putting a finalist to the gate: which cases it gets, which attempt this is, and what harm leads to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skillgrow.cases.splits import Ledger, Look
from skillgrow.evolution import blame, proof
from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.candidate import Candidate, Found
from skillgrow.evolution.gaming import gaming_doubt
from skillgrow.evolution.gate import MIN_GROUPS, attempt_risk
from skillgrow.evolution.plan import Plan, attempt_caution
from skillgrow.evolution.search import NOT_DETERMINISTIC
from skillgrow.measure.pairs import Pairs
from skillgrow.measure.session import Session
from skillgrow.project.suite import mark_seen, update_ledger
from skillgrow.records import Case, CaseResult, Decision, Settle
from skillgrow.wording import joined, phrase


@dataclass
class Examination:
    plan: Plan
    session: Session
    advisor: Advisor
    baseline_results: Sequence[CaseResult]
    caution: Callable[[str], None]

    def run(self, found: Found, finalist: Candidate, exact: bool) -> tuple[Found, Decision, list[Pairs]]:
        decision, pairs = self._test(found, finalist, exact)
        while smaller := self._without_culprit(finalist, decision, pairs):
            finalist, found = smaller, replace(found, finalist=smaller)
            decision, pairs = self._test(found, finalist, exact=False)
        doubts = tuple(filter(None, (*found.doubts, gaming_doubt(pairs, self.session.whole))))
        if doubts and decision.verdict != "rejected":
            update = {
                "verdict": "needs_review",
                "reason": joined([decision.reason, *doubts]),
                "doubts": doubts,
            }
            decision = decision.model_copy(update=update | {"settle": None})
        return found, decision, pairs

    def _test(self, found: Found, finalist: Candidate, exact: bool) -> tuple[Decision, list[Pairs]]:
        session, config, suite = self.session, self.plan.subject.config, self.plan.suite
        margin = config.margin if self.plan.goal == "shorter" else None
        test = proof.Proof(session, session.arm(self.plan.tree), session.arm(finalist.tree), margin)
        look, attempt = self._look(finalist)
        if exact:
            if proved := test.deterministic(suite.cases, config.wrong_cap):
                return proved
            self.caution(NOT_DETERMINISTIC)
        few = suite.unseen_groups < MIN_GROUPS
        if attempt > 1 and not few:
            self.caution(attempt_caution(attempt))
        unseen = proof.gate_cases(suite.unseen, look.sampled)
        taught = proof.taught_cases(suite.of("train"), found.mended, few)
        watched = self._watched(found, unseen)
        decision, pairs = test.noisy(unseen, watched, taught, look.passes, attempt_risk(attempt))
        if decision.settle and decision.settle.cases and 2 * len(unseen) <= len(suite.unseen) > 2:
            more = Settle(executions=7 * min(len(suite.unseen), max(10, 2 * len(unseen))))
            decision = decision.model_copy(update={"settle": more})  # The cases exist, and were not reached.
        return decision, pairs

    def _look(self, finalist: Candidate) -> tuple[Look, int]:
        """Enter this test in the ledger, or find the one that it continues. Also its attempt number."""
        subject, unseen = self.plan.subject, len(self.plan.suite.unseen)
        size = proof.gate_size(unseen, self.plan.executions * (2 if self.plan.given else 1))
        sizes = {"sampled": size, "passes": proof.gate_passes(size, self.session.left())}
        ledger = Ledger.read(subject.ledger_path)
        look = ledger.continued(self.plan.look(self.session.run_id, finalist.tree).model_copy(update=sizes))
        if look.sampled >= MIN_GROUPS:  # A smaller look can prove nothing, so it risks nothing.
            ledger = update_ledger(subject, lambda old: old.with_look(look))
        return look, ledger.attempt(look)

    def _watched(self, found: Found, unseen: Sequence[Case]) -> list[Case]:
        """The critical cases, the search's suspects, and as many with a required check as can be afforded."""
        counted = {case.id for case in unseen}
        others = [case for case in self.plan.suite.cases if case.id not in counted]
        watched = [case for case in others if case.critical or case.id in found.suspects]
        required = {
            r.case.id for r in self.baseline_results if any(c.required and c.passed for c in r.checks)
        }
        optional = [case for case in others if case.id in required and case not in watched]
        return watched + optional[: self.session.left() // 16]

    def _without_culprit(
        self, finalist: Candidate, decision: Decision, pairs: list[Pairs]
    ) -> Candidate | None:
        """Where one edit of several breaks a held-out case, spend that case on finding the edit."""
        suite = self.plan.suite
        harmed = next((p for p in pairs if p.case.id in decision.worse and p.case in suite.unseen), None)
        searched = not self.plan.given and self.plan.goal == "better" and decision.gate == "noisy"
        if harmed is None or not searched or len(finalist.patches) < 2 or suite.unseen_groups <= MIN_GROUPS:
            return None
        if self.session.left() < decision.holdout.cases + blame.MOST_PROBES + 6:
            return None
        spent = [case for case in suite.unseen if case.unit == harmed.case.unit]
        mark_seen(self.plan.subject, suite, spent)
        self.plan = replace(self.plan, suite=suite.with_train(spent))
        patch = blame.culprit(self.session, finalist, harmed)
        smaller = finalist.only(set(finalist.ids) - {patch.id}) if patch else None
        if patch is None or smaller is None or len(smaller.patches) < len(finalist.patches) - 1:
            return None
        self.advisor.settle(patch, "dropped", phrase("it breaks the case {case}", case=harmed.case.id))
        self.caution(
            phrase(
                "One edit broke the held-out case {case}. It was dropped, and that case is a train case now.",
                case=harmed.case.id,
            )
        )
        return smaller
