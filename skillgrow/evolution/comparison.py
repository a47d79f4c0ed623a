"""A run of `compare`: two versions, folders, commits or runners, or no skill at all."""

import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from skillgrow.config.project import BudgetConfig
from skillgrow.evolution.estimate import Estimate, budget_for, estimate, rates
from skillgrow.files.hashing import digest
from skillgrow.measure.arm import NO_SKILL
from skillgrow.measure.compare import Compared, compare_arms
from skillgrow.measure.pairs import Pairs, changes
from skillgrow.measure.scores import measure
from skillgrow.measure.session import Observer, Session
from skillgrow.project.parts import Parts
from skillgrow.project.project import Subject
from skillgrow.project.session import bare_arm, open_session
from skillgrow.project.suite import Suite, load_suite
from skillgrow.records import Case, Comparison, Settle, Unreadable, Usage
from skillgrow.records.comparison import CaseScores
from skillgrow.skill import SKILL_FILE, Scope, Tree, read_skill
from skillgrow.wording import joined, percent, phrase


@dataclass(frozen=True)
class Side:
    name: str
    tree: Tree
    parts: Parts | None = None
    """Where this side has a runner of its own."""


def side(subject: Subject, name: str) -> Side:
    """A version, `live`, a folder, `git:REF` or `none`."""
    if name == "none":
        return Side(name, NO_SKILL)
    is_version = name == "live" or name.startswith("git:") or name.lower().removeprefix("v").isdigit()
    if is_version and (name == "live" or not (Path(name) / SKILL_FILE).is_file()):
        subject.live.sync()
        return Side(name, subject.tree(name) or NO_SKILL)
    return folder_side(Path(name))


def folder_side(path: Path) -> Side:
    folder = path.parent if path.name == SKILL_FILE else path
    read_skill(folder)
    return Side(str(path), Scope(folder.resolve()).read().tree)


@dataclass(frozen=True)
class ComparisonPlan:
    parts: Parts
    suite: Suite
    a: Side
    b: Side
    budget: BudgetConfig
    seed: int

    @property
    def subject(self) -> Subject:
        return self.parts.subject

    def estimate(self) -> Estimate:
        return estimate(self.b.parts or self.parts, self.budget)


def plan_comparison(
    parts: Parts,
    a: Side,
    b: Side,
    cases: Sequence[Case] | None = None,
    budget: int | None = None,
    seed: int = 0,
) -> ComparisonPlan:
    suite = load_suite(parts.subject, cases)
    parts.required_runner()
    return ComparisonPlan(parts, suite, a, b, budget_for(b.parts or parts, len(suite.cases), budget), seed)


def run_comparison(plan: ComparisonPlan, observer: Observer, cached: bool = True) -> Comparison:
    subject, runs = plan.subject, plan.subject.store.runs
    run = runs.new_id()
    cases = sorted(plan.suite.cases, key=lambda case: digest(plan.seed, case.id))
    with ExitStack() as opened:
        session = opened.enter_context(open_session(plan.parts, cases, run, plan.budget, observer, cached))
        opened.callback(session.workspaces.clear)
        opened.enter_context(runs.record(run, subject.name, "compare", "", plan.budget.model_dump_json()))
        opened.enter_context(subject.redactor.hiding_errors())
        observer.started(run)
        a, b = session.arm(plan.a.tree), session.arm(plan.b.tree)
        if plan.b.parts:
            placed, _ = opened.enter_context(plan.b.parts.placed_runner())
            b = replace(bare_arm(plan.b.parts.required_runner(), placed, cases), tree=plan.b.tree)
        with session.stage("compare", min(plan.budget.executions or 0, 6 * len(cases) + 12)):
            compared = compare_arms(session, a, b, cases)
        _save_results(plan, run, compared.pairs, session)
        comparison = _comparison(plan, run, compared, session)
        runs.finish_comparison(comparison)
    return comparison


def _save_results(plan: ComparisonPlan, run: str, pairs: Sequence[Pairs], session: Session) -> None:
    """For review. Another runner's results are not the version's own."""
    subject, suite = plan.subject, [case.id for case in plan.suite.cases]
    sides = [
        (plan.a, [r for pair in pairs for r in pair.before]),
        (plan.b, [r for pair in pairs for r in pair.after]),
    ]
    for each, results in sides:
        if results and each.parts is None:
            subject.store.evaluations.save(
                subject.name, each.tree.digest, run, map(session.whole, results), suite
            )


def _comparison(plan: ComparisonPlan, run: str, compared: Compared, session: Session) -> Comparison:
    scores, pairs = measure(compared.passes), sorted(compared.pairs, key=lambda p: (p.difference, p.case.id))
    moved = ""
    if scores.gain is not None:
        moved = phrase(
            "On {n:case}, the score goes from {before} to {after}.",
            n=scores.cases,
            before=percent(scores.baseline),
            after=percent(scores.candidate),
        )
    name, errors = plan.subject.name, session.harness.unreadable
    settle, command = None, ""
    if compared.more:
        settle = Settle(executions=compared.more, dollars=rates(plan.parts).dollars * compared.more or None)
        words = ["skillgrow", "compare", name, plan.a.name, plan.b.name, "--budget", str(compared.more)]
        command = shlex.join(words) + plan.subject.overrides.model_flags
    return Comparison(
        run=run,
        skill=name,
        a=plan.a.name,
        b=plan.b.name,
        outcome=compared.outcome,
        reason=joined([moved, compared.basis]),
        gain=scores.gain if compared.pairs else 0,
        scores=scores,
        cases=tuple(_case_scores(pair) for pair in pairs),
        changes=tuple(changes(pairs)),
        worse=tuple(compared.worse),
        uninformative=tuple(pair.case.id for pair in pairs if _passes_with_no_skill(plan, pair)),
        usage_a=sum((result.output.usage for pair in pairs for result in pair.before), Usage()),
        usage_b=sum((result.output.usage for pair in pairs for result in pair.after), Usage()),
        executions=session.executions,
        budget=plan.budget.executions or 0,
        usage=session.usage,
        settle=settle,
        next="" if plan.b.parts else command,
        drafted=plan.suite.drafted,
        unreadable=(*plan.suite.unreadable, *(Unreadable(id=case, message=errors[case]) for case in errors)),
    )


def _case_scores(pair: Pairs) -> CaseScores:
    before, after = pair.scores()
    return CaseScores(case=pair.case.id, a=fmean(before), b=fmean(after), repeats=len(before))


def _passes_with_no_skill(plan: ComparisonPlan, pair: Pairs) -> bool:
    """A case that must not trigger the skill is meant to pass without it."""
    bare = pair.before if not plan.a.tree.entries else pair.after if not plan.b.tree.entries else ()
    return bool(bare) and pair.case.should_trigger is None and all(r.status == "passed" for r in bare)
