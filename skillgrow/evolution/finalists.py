"""Finalists that come from no search, and the verdict of a run that has none."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from skillgrow.errors import InputError
from skillgrow.evolution.advisor import Advisor
from skillgrow.evolution.candidate import Candidate, Found
from skillgrow.evolution.plan import Given, Plan
from skillgrow.measure.arm import Observation
from skillgrow.measure.results import Results
from skillgrow.patch.apply import Refused
from skillgrow.project.project import Subject
from skillgrow.records import CaseResult, Decision, Scores
from skillgrow.wording import phrase


def given_finalist(given: Given, advisor: Advisor) -> Found:
    """A version's edits on the live skill. A reviewer's own words pass the guard like any others."""
    finalist = Candidate.baseline(advisor.guard)
    for trial in given.edits:
        try:
            advisor.guard.admit(finalist.tree, trial.patch)
        except Refused as refusal:
            cause = phrase(
                'the edit "{title}" cannot be made: {why}', title=trial.patch.reason, why=refusal.message
            )
            raise InputError(cause, hint=phrase("Drop it too, or reword it.")) from refusal
        finalist = finalist.plus(trial.patch)
        advisor.trials[trial.patch.id] = trial
    for patch in given.dropped:
        advisor.set_aside(patch, phrase("a reviewer dropped it from {version}", version=given.source))
    advisor.diagnoses = {diagnosis.id: diagnosis for diagnosis in given.report.diagnoses}
    advisor.first_diagnoses = list(given.report.diagnoses)
    mended = tuple(case for trial in given.edits for case in trial.mends)
    doubts = () if given.dropped else given.report.doubts
    stopped = phrase("the edits were taken from {version}", version=given.source)
    return Found(finalist, stopped, mended, given.report.worse, doubts)


def from_traces(advisor: Advisor, results: Sequence[Observation]) -> Found:
    """Stack whatever answers the traces, or the failures that no budget is left to replay."""
    stack = Candidate.baseline(advisor.guard)
    failing = any(result.status == "failed" for result in results)
    diagnoses = advisor.diagnose(stack.tree, results) if advisor.traces or failing else []
    answered: set[tuple[str, ...]] = set()
    patches = advisor.propose(stack.tree, diagnoses, results)
    specific = len({patch.diagnoses for patch in patches}) > 1
    for patch in patches:
        bigger = stack.plus_what_fits([patch])
        if bigger.patches == stack.patches or (specific and patch.diagnoses in answered):
            advisor.set_aside(patch, phrase("an earlier patch has taken its place"))
        else:
            advisor.settle(patch, "kept", phrase("it answers a diagnosis, but was not replayed"))
            stack = bigger
            answered.add(patch.diagnoses)
    return Found(stack if stack.patches else None, phrase("there was no failing case to replay"))


def with_lessons(subject: Subject, advisor: Advisor, found: Found, baseline: Sequence[Observation]) -> Found:
    """Add the scenario's account of what the search tried. It changes no score, so a search drops it."""
    if subject.scenario is None or found.finalist is None:
        return found
    folder = advisor.workspaces.place_for_reading(found.finalist.tree)
    patch = subject.scenario.lessons(folder, list(advisor.trials.values()), Results(baseline, advisor.whole))
    if patch is None or advisor.refusal(found.finalist.tree, patch):
        return found
    advisor.settle(patch, "kept", phrase("it records what the search tried"))
    return replace(found, finalist=found.finalist.plus(patch))


def nothing_found(plan: Plan, advisor: Advisor, found: Found, results: Sequence[CaseResult]) -> Decision:
    scores = {result.case.id: result.score for result in results if result.score is not None}
    train = Scores(cases=len(scores), baseline=fmean(scores.values()) if scores else None)
    if plan.goal == "shorter":
        reason = phrase("No passage could be removed; the search ended because {why}.", why=found.stopped)
        return Decision(verdict="no_change", reason=reason, train=train)
    if tried := [trial for trial in advisor.trials.values() if trial.outcome != "refused"]:
        reason = phrase(
            "No patch was better on the train cases: {n} tried, until {why}.", n=len(tried), why=found.stopped
        )
        return Decision(verdict="rejected", reason=reason, train=train)
    return Decision(verdict="no_change", reason=_why_no_patch(plan, advisor, found, results), train=train)


def _why_no_patch(plan: Plan, advisor: Advisor, found: Found, results: Sequence[CaseResult]) -> str:
    diagnoses = advisor.first_diagnoses or []
    if advisor.memory.met:
        return phrase("Nothing new could be proposed: the patches repeat a change that was turned down.")
    if advisor.trials:
        return phrase("Nothing could be proposed: the guard refused {n:patch}.", n=len(advisor.trials))
    if not diagnoses and any(result.status == "failed" for result in results):
        return phrase("Nothing could be proposed: {why}.", why=found.stopped)
    if not diagnoses and results:
        return phrase("Nothing fails in the train cases.")
    if not diagnoses:
        return phrase("The traces show no cause that a patch could mend. `skillgrow diagnose` says more.")
    if all(diagnosis.fault != "skill" for diagnosis in diagnoses):
        return phrase("Nothing could be proposed: no failure is the skill's fault.")
    if len(plan.parts.proposers) == 1 and not plan.parts.given_proposer:
        return phrase(
            "Nothing could be proposed without a model. Pass --model and --base-url, or configure a proposer."
        )
    return phrase("Nothing could be proposed for the failures that remain.")
