"""The loop: run the baseline, search on the train cases, put one finalist to the gate, record it all."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial

from skillgrow.cases.splits import Ledger
from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.candidate import Found
from skillgrow.evolution.conclusion import Findings, conclude
from skillgrow.evolution.examination import Examination
from skillgrow.evolution.finalists import from_traces, given_finalist, nothing_found, with_lessons
from skillgrow.evolution.gate import MIN_GROUPS
from skillgrow.evolution.memory import Memory
from skillgrow.evolution.plan import Plan, Settings
from skillgrow.evolution.search import Search
from skillgrow.measure.arm import NO_SKILL, Observation
from skillgrow.measure.session import Observer, Session
from skillgrow.patch.growth import grown_so_far
from skillgrow.patch.guard import Guard
from skillgrow.project.review import shared_notes
from skillgrow.project.session import open_session, open_workspaces
from skillgrow.project.suite import mark_seen
from skillgrow.records import CaseResult, Decision, Report
from skillgrow.store.workspaces import Workspaces
from skillgrow.wording import phrase

_NOT_REPLAYED = Decision(
    verdict="needs_review",
    reason=phrase(
        "Not replayed: no failing case could be run with the patch, so nothing shows that it helps."
    ),
)


def run_evolution(plan: Plan, observer: Observer, resume: bool = False) -> Report:
    subject, runs = plan.subject, plan.subject.store.runs
    interrupted = runs.resumable(subject.name, plan.inputs) if resume else None
    run, settings = interrupted or (runs.new_id(), plan.settings.model_dump_json())
    if interrupted:
        observer.notice(phrase("Resuming run {run}, with the seed and budget that it had.", run=run))
    plan = replace(plan, settings=Settings.model_validate_json(settings))
    loop = _Loop(plan, run, observer)
    for caution in plan.cautions():
        loop.caution(caution)
    plan.parts.memo = partial(runs.memo, run)
    with ExitStack() as opened:
        session = None
        if plan.replayable:
            opening = open_session(plan.parts, plan.suite.cases, run, plan.settings.budget, observer)
            session = opened.enter_context(opening)
        workspaces = session.workspaces if session else opened.enter_context(open_workspaces(subject, run))
        opened.enter_context(runs.record(run, subject.name, plan.kind, plan.inputs, settings))
        opened.enter_context(subject.redactor.hiding_errors())
        observer.started(run)
        findings = loop.replayed(session) if session else loop.unreplayed(workspaces)
        return conclude(loop.plan, findings, session)


@dataclass
class _Loop:
    plan: Plan
    run: str
    observer: Observer
    cautions: list[str] = field(default_factory=list)

    def replayed(self, session: Session) -> Findings:
        advisor = self._advisor(session.workspaces, session.whole)
        results: list[Observation] = []
        if self.plan.given:
            found, exact = given_finalist(self.plan.given, advisor), self.plan.deterministic
        else:
            attempt = Ledger.read(self.plan.subject.ledger_path).attempt(self.plan.look(self.run, NO_SKILL))
            search = Search(self.plan, session, advisor, attempt, self.caution)
            results = self._baseline(search)
            if self.plan.goal == "better" and not (_any_fails(results) and session.left()):
                return self._unproven(advisor, from_traces(advisor, results), results)
            found, exact = search.run(results), search.exact
            found = with_lessons(self.plan.subject, advisor, found, results)
        if found.finalist is None:
            return self._unproven(advisor, found, results)
        examination = Examination(self.plan, session, advisor, results, self.caution)
        with session.stage("gate", 3 * len(self.plan.suite.cases) if exact else session.left()):
            found, decision, pairs = examination.run(found, found.finalist, exact)
        return Findings(self.run, decision, found, advisor, results, pairs, self.cautions)

    def unreplayed(self, workspaces: Workspaces) -> Findings:
        """Propose patches from traces alone. With no replay, the verdict is at best needs_review."""
        advisor = self._advisor(workspaces, lambda result: result)
        given = self.plan.given
        return self._unproven(
            advisor, given_finalist(given, advisor) if given else from_traces(advisor, []), []
        )

    def caution(self, text: str) -> None:
        self.cautions.append(text)
        self.observer.notice(text)

    def _baseline(self, search: Search) -> list[Observation]:
        subject, suite = self.plan.subject, self.plan.suite
        mark_seen(subject, suite, suite.of("train"))
        results = search.baseline(suite.of("train"))
        spare = [case for case in suite.unseen if case.id not in suite.pinned]
        useless = not self.plan.deterministic and suite.unseen_groups < MIN_GROUPS
        if useless and spare and self.plan.goal == "better" and not _any_fails(results):
            self.caution(
                phrase("No train case fails and the holdout is too small for a proof, so it is used too.")
            )
            self.plan = replace(self.plan, suite=suite.with_train(spare))
            released = [case for case in self.plan.suite.cases if case.id in {each.id for each in spare}]
            search.plan, search.advisor.guard = self.plan, self._guard()
            results += search.baseline(released)
            if _any_fails(results):
                mark_seen(subject, suite, spare)
        return results

    def _unproven(self, advisor: Advisor, found: Found, results: list[Observation]) -> Findings:
        decision = _NOT_REPLAYED if found.finalist else nothing_found(self.plan, advisor, found, results)
        return Findings(self.run, decision, found, advisor, results, [], self.cautions)

    def _advisor(self, workspaces: Workspaces, whole: Callable[[CaseResult], CaseResult]) -> Advisor:
        plan, subject = self.plan, self.plan.subject
        runs = subject.store.runs
        return Advisor(
            plan.parts,
            self._guard(),
            Memory() if plan.given else Memory.recall(subject.live.versions, runs),
            workspaces,
            partial(runs.memo, self.run),
            plan.settings.seed,
            whole,
            plan.transcripts.traces,
            runs.rejections(subject.name, plan.baseline.digest, plan.train_digest),
            shared_notes(subject),
        )

    def _guard(self) -> Guard:
        plan, subject = self.plan, self.plan.subject
        earlier = subject.store.runs.rejections(subject.name, plan.baseline.digest, plan.train_digest)
        return Guard(
            plan.tree,
            subject.skill,
            subject.config.patch,
            train=plan.suite.of("train"),
            rejected=() if plan.given else earlier,
            hidden=subject.hidden,
            code_may_run="scripts" in subject.config.sandbox.allow_unsandboxed or plan.parts.isolated,
            grown=grown_so_far(subject.live.versions, plan.baseline),
        )


def _any_fails(results: Sequence[CaseResult]) -> bool:
    return any(result.status == "failed" for result in results)
