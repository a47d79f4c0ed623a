"""The loop: run the baseline, search on the train cases, put one finalist to the gate, record it all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from skillgrow.cases.splits import Ledger
from skillgrow.errors import InputError
from skillgrow.evolution.advisor import Advisor, Found
from skillgrow.evolution.conclusion import Findings, conclude, nothing_found
from skillgrow.evolution.gate import MIN_GROUPS
from skillgrow.evolution.plan import Plan, Settings
from skillgrow.evolution.proof import Proof, exact_reserve, noisy_reserve
from skillgrow.evolution.search_exact import ExactSearch
from skillgrow.evolution.search_noisy import NoisySearch
from skillgrow.files.hashing import digest
from skillgrow.measure.arm import Job
from skillgrow.measure.pairs import Pairs, agree
from skillgrow.measure.session import Observer, Session
from skillgrow.patch.growth import grown_so_far
from skillgrow.patch.guard import Guard
from skillgrow.project.review import earlier_rejections, shared_notes
from skillgrow.project.session import open_session, open_workspaces
from skillgrow.project.suite import update_ledger
from skillgrow.records import Case, CaseResult, Decision, Report, Scores
from skillgrow.skill import Tree
from skillgrow.store.workspaces import Workspaces

_SPOT_CHECK = 8
_NOISY = "The runner is declared deterministic, but a repeat gave another result, so it is treated as noisy."


def run_evolution(plan: Plan, observer: Observer, resume: bool = False) -> Report:
    subject = plan.parts.subject
    runs = subject.project.store.runs
    interrupted = runs.resumable(subject.name, plan.inputs) if resume else None
    run, stored = interrupted or (runs.new_id(), plan.settings.model_dump_json())
    if interrupted:
        observer.notice(f"Resuming run {run}, with the seed and budget that it had.")
    loop = _Loop(plan, run, Settings.model_validate_json(stored), observer)
    for caution in plan.cautions(run):
        loop.caution(caution)
    plan.parts.memo = partial(runs.memo, run)
    if not plan.replayable:
        with (
            open_workspaces(subject, run) as workspaces,
            runs.record(run, subject.name, "evolve", plan.inputs, stored),
        ):
            return conclude(plan, loop.unreplayed(loop.advisor(workspaces)))
    with (
        open_session(plan.parts, plan.suite.cases, run, loop.settings.budget, observer) as session,
        runs.record(run, subject.name, "evolve", plan.inputs, stored),
    ):
        return conclude(plan, loop.replayed(session), session)


@dataclass
class _Loop:
    plan: Plan
    run: str
    settings: Settings
    observer: Observer
    cautions: list[str] = field(default_factory=list)

    def replayed(self, session: Session) -> Findings:
        advisor = self.advisor(session.harness.workspaces)
        if refusal := self._unaffordable():
            return self._findings(
                advisor, Decision(verdict="no_change", reason=refusal), Found(None, "it never began")
            )
        results, deterministic = self._baseline(session)
        readable = [result for result in results if result.error is None]
        if all(result.status == "passed" for result in readable):
            return self.unreplayed(advisor, results)
        with session.stage("search", self._budget // 2):
            found = self._search(session, advisor, readable, deterministic)
        if found.tree is None:
            return self._findings(advisor, nothing_found(self.plan, advisor, found, results), found, results)
        with session.stage("gate", session.left()):
            decision, pairs = self._prove(session, found.tree, readable, deterministic)
        return self._findings(advisor, decision, found, results, pairs)

    def unreplayed(self, advisor: Advisor, results: Sequence[CaseResult] = ()) -> Findings:
        """No case fails, or none can run. Traces may still teach, but nothing can show that they did."""
        tree = baseline = self.plan.tree
        diagnoses = advisor.diagnose(tree, []) if self.plan.transcripts.traces else []
        for patch in advisor.propose(tree, diagnoses, results):
            if isinstance(stacked := advisor.stack(tree, [patch]), str):
                advisor.settle(patch, "dropped", f"it does not go with an earlier patch: {stacked}")
            else:
                advisor.settle(patch, "kept", "it answers a diagnosis, but was not replayed")
                tree = stacked
        found = Found(None if tree is baseline else tree, "there was no failing case to replay")
        reason = (
            "Not replayed: the patch answers the traces, but no failing case exists to show that it helps."
        )
        decision = Decision(verdict="needs_review", reason=reason)
        return self._findings(
            advisor,
            decision if found.tree else nothing_found(self.plan, advisor, found, results),
            found,
            results,
        )

    def advisor(self, workspaces: Workspaces) -> Advisor:
        plan, subject = self.plan, self.plan.parts.subject
        rejected = earlier_rejections(subject, plan.baseline, plan.train_digest)
        guard = Guard(
            plan.tree,
            subject.skill,
            subject.config.patch,
            train=plan.suite.of("train"),
            rejected=rejected,
            hidden=subject.hidden,
            code_may_run="scripts" in subject.config.sandbox.allow_unsandboxed or plan.parts.isolated,
            grown=grown_so_far(subject.live.versions, plan.baseline),
        )
        memo = partial(subject.project.store.runs.memo, self.run)
        traces, notes = plan.transcripts.traces, shared_notes(subject)
        return Advisor(plan.parts, guard, workspaces, memo, self.settings.seed, traces, rejected, notes)

    def caution(self, text: str) -> None:
        self.cautions.append(text)
        self.observer.notice(text)

    @property
    def _budget(self) -> int:
        return self.settings.budget.executions or 0

    def _unaffordable(self) -> str | None:
        train, holdout = (len(self.plan.suite.of(split)) for split in ("train", "holdout"))
        least = (
            2 * train + 2 * holdout + 12 if self.plan.deterministic else min(5 * (train + holdout) + 4, 40)
        )
        if self._budget >= least:
            return None
        return f"Nothing was run: a budget of {self._budget} cannot test one patch. It takes {least}."

    def _baseline(self, session: Session) -> tuple[list[CaseResult], bool]:
        """The baseline's results on the train cases, and whether the runner proved deterministic."""
        cases, tree = self.plan.suite.of("train"), self.plan.tree
        if not self.plan.deterministic:  # A sample is enough to start from; the search runs the parent too.
            cases = sorted(cases, key=lambda case: (not case.critical, digest(case.id)))[: self._budget // 5]

        def sampled() -> list[CaseResult]:
            return [session.harness.whole(r) for r in session.sample([(tree, c) for c in cases]) if r]

        with session.stage("baseline", len(cases)):
            results: list[CaseResult] = (
                list(session.run(tree, cases)) if self.plan.deterministic else sampled()
            )
            if results and all(result.error for result in results):
                raise InputError(
                    "\n".join(["no train case could be read:", *(r.error or "" for r in results[:10])])
                )
            if not self.plan.deterministic:
                again = session.left() > 10 * len(cases) or all(r.status != "failed" for r in results)
                return results + (sampled() if again else []), False
            suspects = sorted(
                (r for r in results if not r.error), key=lambda result: result.status == "passed"
            )
            suspects = suspects[: min(_SPOT_CHECK, self._budget // 20)]
            repeats = [
                r
                for r in session.harness.map(
                    [Job(session.arm(tree), s.case, session.own_series("spot")) for s in suspects],
                    lambda r: r,
                )
                if r
            ]
        if all(map(agree, suspects, repeats)):
            return results, True
        self.caution(_NOISY)
        return results + repeats, False

    def _search(
        self, session: Session, advisor: Advisor, results: list[CaseResult], deterministic: bool
    ) -> Found:
        suite, subject = self.plan.suite, self.plan.parts.subject
        total, holdout = session.left() + session.harness.budget.executions, len(suite.of("holdout"))
        if deterministic:
            known = {result.case.id: result for result in results}
            reserve = exact_reserve(len(results), holdout, session.left())
            return ExactSearch(
                session, advisor, self.plan.tree, known, reserve, subject.config.wrong_cap
            ).run()
        tested = holdout if len(suite.holdout_groups) >= MIN_GROUPS else len(suite.cases)
        attempt = Ledger.read(subject.ledger_path).attempt(self.plan.look(self.run))
        critical = sum(case.critical for case in suite.of("train"))
        needs = partial(noisy_reserve, total, tested, critical, attempt=attempt)
        return NoisySearch(session, advisor, self.plan.tree, results, needs).run()

    def _prove(
        self, session: Session, finalist: Tree, results: list[CaseResult], deterministic: bool
    ) -> tuple[Decision, list[Pairs]]:
        subject, suite, look = self.plan.parts.subject, self.plan.suite, self.plan.look(self.run)
        attempt = update_ledger(subject, lambda ledger: ledger.with_look(look)).attempt(look)
        required = {r.case.id for r in results if any(check.required for check in r.checks)}
        watched: list[Case] = [case for case in suite.of("train") if case.critical or case.id in required]
        proof = Proof(
            session, self.plan.tree, finalist, suite.of("train"), suite.of("holdout"), watched, attempt
        )
        if deterministic:
            if proved := proof.deterministic(subject.config.wrong_cap):
                return proved
            self.caution(_NOISY)
        return proof.noisy()

    def _findings(
        self,
        advisor: Advisor,
        decision: Decision,
        found: Found,
        results: Sequence[CaseResult] = (),
        pairs: Sequence[Pairs] = (),
    ) -> Findings:
        if not decision.holdout.cases:
            decision = decision.model_copy(
                update={"holdout": Scores(cases=len(self.plan.suite.of("holdout")))}
            )
        return Findings(self.run, self.settings, decision, found, advisor, results, pairs, self.cautions)
