"""The end of a run: its version, its results for review, and its report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.candidate import Candidate, Found
from skillgrow.evolution.estimate import rates
from skillgrow.evolution.plan import Plan
from skillgrow.measure.pairs import Pairs
from skillgrow.measure.session import Session
from skillgrow.project.project import Subject
from skillgrow.records import CaseResult, Decision, Diagnosis, Report, Scores, Trial, Unreadable, Version
from skillgrow.report.sections import next_command
from skillgrow.skill import SKILL_FILE
from skillgrow.wording import joined, phrase, shorten, term

_LONGEST_TITLE = 140


@dataclass(frozen=True)
class Findings:
    run: str
    decision: Decision
    found: Found
    advisor: Advisor
    results: Sequence[CaseResult]
    """The baseline's, on the train cases."""
    pairs: Sequence[Pairs]
    cautions: Sequence[str]


def conclude(plan: Plan, findings: Findings, session: Session | None) -> Report:
    """Each step can be done twice, so a run that is killed here ends the same way when resumed."""
    subject, advisor, finalist = plan.subject, findings.advisor, findings.found.finalist
    version = _snapshot(plan, findings, finalist) if finalist else None
    if session:
        _save_results(plan, findings, session)
    errors = session.harness.unreadable if session else {}
    unreadable = [Unreadable(id=case, message=errors[case]) for case in sorted(errors)]
    failing = {result.case.id for result in findings.results if result.status == "failed"}
    reviewed, agreed = subject.store.rulings(subject.name).agreement()
    report = Report(
        **dict(_completed(plan, findings.decision, session)),
        run=findings.run,
        skill=subject.name,
        goal=plan.goal,
        baseline=plan.baseline.version,
        version=version.version if version else None,
        title=_title(plan, finalist, advisor) if finalist else "",
        source=plan.given.source if plan.given else None,
        dropped=tuple(plan.given.dropped) if plan.given else (),
        executions=session.executions if session else 0,
        budget=plan.executions,
        usage=session.usage if session else plan.parts.model_usage(),
        seed=plan.settings.seed,
        stopped=findings.found.stopped,
        failing=plan.given.report.failing if plan.given else len(failing),
        diagnoses=_diagnoses(advisor),
        trials=_trials(advisor, finalist),
        diff=plan.tree.diff(finalist.tree) if finalist else "",
        turned_down=tuple(advisor.memory.met),
        model_flags=subject.overrides.model_flags,
        suite=plan.suite.digest,
        drafted=plan.suite.drafted,
        grades_reviewed=reviewed,
        grades_agreed=agreed,
        cautions=(*findings.cautions, *dict.fromkeys(plan.parts.malformed)),
        unreadable=(*plan.suite.unreadable, *unreadable),
        seconds=session.seconds if session else {},
    )
    report = report.model_copy(update={"next": next_command(report)})
    subject.store.runs.finish(report, plan.baseline.digest, plan.train_digest, advisor.lasting_rejections())
    return report


def version_folder(subject: Subject, run: str, version: str) -> Path:
    """A whole copy of the version that a run made."""
    return subject.project.root / "workspaces" / run / version / subject.folder.name


def _completed(plan: Plan, decision: Decision, session: Session | None) -> Decision:
    """With the size of a holdout that was not run, and the price of what would settle the verdict."""
    holdout, settle = decision.holdout, decision.settle
    if not holdout.cases:
        holdout = Scores(cases=len(plan.suite.of("holdout")))
    if settle and session:
        usage = session.usage
        priced = session.executions and usage.cost and not usage.unpriced_tokens
        rate = usage.cost / session.executions if priced else rates(plan.parts).dollars
        settle = settle.model_copy(update={"dollars": rate * settle.executions or None})
    return decision.model_copy(update={"holdout": holdout, "settle": settle})


def _snapshot(plan: Plan, findings: Findings, finalist: Candidate) -> Version | None:
    live, verdict = plan.subject.live, findings.decision.verdict
    live.reconsider(finalist.tree, plan.baseline, findings.run, verdict)
    if verdict not in ("accepted", "needs_review"):
        return None
    title = _title(plan, finalist, findings.advisor)
    version = live.propose(finalist.tree, plan.baseline, title, findings.run, verdict)
    finalist.tree.write(version_folder(plan.subject, findings.run, version.version))
    return version


def _title(plan: Plan, finalist: Candidate, advisor: Advisor) -> str:
    """What the version does as a whole."""
    if plan.goal == "shorter":
        before, after = (len(tree.text(SKILL_FILE)) for tree in (plan.tree, finalist.tree))
        return phrase("Shortens SKILL.md from {before} to {after:character}", before=before, after=after)
    patches = finalist.patches
    titles = joined([patch.reason for patch in patches], " · ")
    if len(patches) == 1 or len(titles) <= _LONGEST_TITLE:
        return shorten(titles, _LONGEST_TITLE)
    answered = (advisor.diagnoses.get(name) for patch in patches for name in patch.diagnoses)
    causes = Counter(diagnosis.cause for diagnosis in answered if diagnosis)
    if causes:
        named = joined([term(cause) for cause, _ in causes.most_common()], ", ")
        title = phrase("{n:edit} for these causes of failure: {causes}", n=len(patches), causes=named)
    else:
        title = phrase("{n:edit}: {titles}", n=len(patches), titles=titles)
    return shorten(title, _LONGEST_TITLE)


def _save_results(plan: Plan, findings: Findings, session: Session) -> None:
    subject, finalist = plan.subject, findings.found.finalist
    gated, suite = {pair.case.id for pair in findings.pairs}, [case.id for case in plan.suite.cases]
    before = [result for result in findings.results if result.case.id not in gated]
    sides = {plan.baseline.digest: before + [result for pair in findings.pairs for result in pair.before]}
    if finalist:
        sides[finalist.tree.digest] = [result for pair in findings.pairs for result in pair.after]
    for tree, results in sides.items():
        if results:
            subject.store.evaluations.save(
                subject.name, tree, findings.run, map(session.whole, results), suite
            )


def _trials(advisor: Advisor, finalist: Candidate | None) -> tuple[Trial, ...]:
    """The finalist's edits first, in the order in which they apply."""
    order = dict.fromkeys([*(finalist.ids if finalist else ()), *advisor.trials])
    return tuple(advisor.trials[name] for name in order)


def _diagnoses(advisor: Advisor) -> tuple[Diagnosis, ...]:
    """The baseline's diagnoses, then any later ones that a kept patch answers."""
    kept = (trial.patch for trial in advisor.trials.values() if trial.outcome == "kept")
    names = [diagnosis.id for diagnosis in advisor.first_diagnoses or ()]
    names += [name for patch in kept for name in patch.diagnoses]
    return tuple(advisor.diagnoses[name] for name in dict.fromkeys(names) if name in advisor.diagnoses)
