"""The end of a run: its version, its results for review, and its report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from skillgrow.evolution.advisor import Advisor, Found
from skillgrow.evolution.plan import Plan, Settings
from skillgrow.measure.arm import Observation
from skillgrow.measure.pairs import Pairs
from skillgrow.measure.session import Session
from skillgrow.records import CaseResult, Decision, Diagnosis, Report, Scores, Unreadable, Version
from skillgrow.wording import count


@dataclass(frozen=True)
class Findings:
    run: str
    settings: Settings
    decision: Decision
    found: Found
    advisor: Advisor
    results: Sequence[CaseResult]
    """The baseline's, on the train cases."""
    pairs: Sequence[Pairs]
    cautions: Sequence[str]


def nothing_found(plan: Plan, advisor: Advisor, found: Found, results: Sequence[CaseResult]) -> Decision:
    """The verdict of a run that has no finalist, saying which of the reasons it is."""
    scores = {result.case.id: result.score for result in results if result.score is not None}
    train = Scores(cases=len(scores), baseline=fmean(scores.values()) if scores else None)
    tried = [trial for trial in advisor.trials.values() if trial.outcome != "refused"]
    diagnoses = advisor.first_diagnoses or []
    if tried:
        reason = f"No patch was better on the train cases: {len(tried)} tried, until {found.stopped}."
        return Decision(verdict="rejected", reason=reason, train=train)
    if advisor.trials:
        reason = f"Nothing could be proposed: the guard refused {count(len(advisor.trials), 'patch')}."
    elif not diagnoses and any(result.status == "failed" for result in results):
        reason = f"Nothing could be proposed: {found.stopped}."
    elif not diagnoses:
        reason = "Nothing fails in the train cases." if results else "Nothing fails in the traces."
    elif all(diagnosis.fault != "skill" for diagnosis in diagnoses):
        reason = "Nothing could be proposed: no failure is the skill's fault."
    elif len(plan.parts.proposers) == 1 and not plan.parts.given_proposer:
        reason = (
            "Nothing could be proposed without a model. Pass --model and --base-url, or configure a proposer."
        )
    else:
        reason = "Nothing could be proposed for the failures that remain."
    return Decision(verdict="no_change", reason=reason, train=train)


def conclude(plan: Plan, findings: Findings, session: Session | None = None) -> Report:
    """Each step can be done twice, so a run that is killed here ends the same way when resumed."""
    subject, advisor, finalist = plan.parts.subject, findings.advisor, findings.found.tree
    store, budget = subject.project.store, session.harness.budget if session else None
    version = _snapshot(plan, findings)

    def whole(results: Sequence[CaseResult]) -> list[CaseResult]:
        return [session.harness.whole(r) if session and isinstance(r, Observation) else r for r in results]

    gated = {pair.case.id for pair in findings.pairs}
    before = [result for result in findings.results if result.case.id not in gated]
    if before := before + [result for pair in findings.pairs for result in pair.before]:
        store.evaluations.save(subject.name, plan.baseline.digest, findings.run, whole(before))
    if finalist and (after := [result for pair in findings.pairs for result in pair.after]):
        store.evaluations.save(subject.name, finalist.digest, findings.run, whole(after))
    errors = session.harness.unreadable if session else {}
    report = Report(
        **dict(findings.decision),
        run=findings.run,
        skill=subject.name,
        baseline=plan.baseline.version,
        version=version.version if version else None,
        executions=budget.executions if budget else 0,
        budget=findings.settings.budget.executions or 0,
        usage=budget.usage if budget else plan.parts.model_usage(),
        seed=findings.settings.seed,
        stopped=findings.found.stopped,
        failing=len({result.case.id for result in findings.results if result.status == "failed"}),
        diagnoses=_diagnoses(advisor),
        trials=tuple(advisor.trials.values()),
        diff=plan.tree.diff(finalist) if finalist else "",
        cautions=(*findings.cautions, *dict.fromkeys(plan.parts.malformed)),
        unreadable=(
            *plan.suite.unreadable,
            *(Unreadable(id=case, message=errors[case]) for case in sorted(errors)),
        ),
        seconds=session.seconds if session else {},
    )
    store.runs.finish(report, plan.baseline.digest, plan.train_digest, advisor.lasting_rejections())
    return report


def _snapshot(plan: Plan, findings: Findings) -> Version | None:
    finalist, verdict = findings.found.tree, findings.decision.verdict
    if finalist is None or verdict not in ("accepted", "needs_review"):
        return None
    first, *others = (t.patch.reason for t in findings.advisor.trials.values() if t.outcome == "kept")
    summary = " ".join(first.split())[:120] + f" (and {count(len(others), 'more patch')})" * bool(others)
    version = plan.parts.subject.live.propose(finalist, plan.baseline, summary, findings.run, verdict)
    finalist.write(version_folder(plan, findings.run, version.version))
    return version


def version_folder(plan: Plan, run: str, version: str) -> Path:
    """A whole copy of the version that a run made."""
    subject = plan.parts.subject
    return subject.project.root / "workspaces" / run / version / subject.folder.name


def _diagnoses(advisor: Advisor) -> tuple[Diagnosis, ...]:
    """The baseline's diagnoses, then any later ones that a kept patch answers."""
    cited = (
        name for trial in advisor.trials.values() if trial.outcome == "kept" for name in trial.patch.diagnoses
    )
    names = [*(diagnosis.id for diagnosis in advisor.first_diagnoses or ()), *cited]
    return tuple(advisor.diagnoses[name] for name in dict.fromkeys(names) if name in advisor.diagnoses)
