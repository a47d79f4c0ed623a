"""What the command line, the dashboard, the MCP server and Python programs call.

An operation that spends executions has two steps. Its `plan_` function spends nothing and gives an
`estimate()`. Then `run_evolution` or `run_comparison` carries the plan out. An operation's modules are
loaded when it is first used.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skillgrow.errors import InputError
from skillgrow.lazy import lazy_names
from skillgrow.protocols import Judge, Runner
from skillgrow.records import Case, Comparison, Output, Report, Task, Verdict
from skillgrow.records.run import Goal
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from skillgrow.evolution.comparison import ComparisonPlan, run_comparison
    from skillgrow.evolution.diagnose import run_diagnosis
    from skillgrow.evolution.loop import run_evolution
    from skillgrow.evolution.plan import Plan, make_plan
    from skillgrow.evolution.replay import run_replay
    from skillgrow.evolution.revision import plan_proof, plan_revision, wording_of
    from skillgrow.evolution.supplied import plan_patches
    from skillgrow.measure.session import Observer
    from skillgrow.project.parts import Parts
    from skillgrow.project.project import Subject
    from skillgrow.project.review import Note, apply_version, reject_version, roll_back, undo_rejection
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "evolution.comparison": "ComparisonPlan run_comparison",
            "evolution.diagnose": "run_diagnosis",
            "evolution.loop": "run_evolution",
            "evolution.plan": "Plan make_plan",
            "evolution.replay": "run_replay",
            "evolution.revision": "plan_proof plan_revision wording_of",
            "evolution.supplied": "plan_patches",
            "measure.session": "Observer",
            "project.parts": "Parts",
            "project.review": "Note apply_version reject_version roll_back undo_rejection",
        },
    )

__all__ = [
    "ComparisonPlan",
    "Note",
    "Observer",
    "Parts",
    "Plan",
    "Result",
    "apply_version",
    "compare",
    "evolve",
    "make_plan",
    "plan_comparison",
    "plan_patches",
    "plan_proof",
    "plan_revision",
    "reject_version",
    "roll_back",
    "run_comparison",
    "run_diagnosis",
    "run_evolution",
    "run_replay",
    "undo_rejection",
    "wording_of",
]

StrPath = str | PathLike[str]
AnyRunner = Runner | Callable[[Path, Task], object]


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    skill_dir: Path | None
    """A folder that holds the new version. The live skill is untouched until `skillgrow apply`."""
    gain: float | None
    """On the holdout."""
    executions: int
    """Calls of the runner, retries included."""
    report: Report


def evolve(
    skill: StrPath,
    cases: Sequence[Case] | StrPath | None = None,
    *,
    runner: AnyRunner | None = None,
    proposer: Callable[..., Any] | None = None,
    scorer: Callable[[Case, Output], Any] | None = None,
    judge: Judge | None = None,
    budget: int | None = None,
    seed: int = 0,
    root: StrPath | None = None,
    deterministic: bool = False,
    workers: int | None = None,
    resume: bool = False,
    goal: Goal = "better",
) -> Result:
    """Search for a better version of a skill, and test it on cases that the search never saw.

    Args:
        skill: The skill's folder, or its name in the project.
        cases: Cases, or a path to them. By default, the project's for this skill.
        runner: `(skill_folder, task) -> value`. By default, the configured one or the scenario's.
        proposer: `(skill_folder, diagnoses[, context]) -> patches`, as dicts or Patch records.
        scorer: `(case, output) ->` a bool, a score from 0 to 1, or checks. It replaces the test for equality.
        judge: `(skill_folder, failures) -> diagnoses`.
        budget: The most executions to spend.
        seed: Steers the search. It never moves a case between splits.
        root: The project folder, where versions and runs are kept. By default, the current project.
        deterministic: Declares that a `runner` function always gives the same output. This is verified.
        workers: How many executions may run at once. A plain function gets one unless you say more.
        resume: Continue the latest run on these inputs, if it was interrupted.
        goal: "shorter" looks for a shorter skill that scores no worse.

    Raises:
        InputError: The skill, the cases or the settings cannot be used.
        HarnessError: The runner, a check or the proposer kept failing. Nothing was scored for it.
    """
    from skillgrow.evolution.conclusion import version_folder
    from skillgrow.evolution.loop import run_evolution
    from skillgrow.evolution.plan import make_plan
    from skillgrow.measure.user_checks import FunctionScorer
    from skillgrow.project import arguments
    from skillgrow.project.parts import Parts
    from skillgrow.project.project import Overrides

    if goal not in ("better", "shorter"):
        raise InputError(
            phrase('there is no goal "{goal}".', goal=goal), hint=phrase('Use "better" or "shorter".')
        )
    path, listed = arguments.path_or_list(cases)
    with arguments.open_project(root) as project:
        subject = project.skill(Path(skill), Overrides(cases=path, workers=workers))
        scoring = FunctionScorer(scorer) if scorer else None
        parts = Parts(subject, arguments.as_runner(runner, deterministic), scoring, judge, proposer)
        plan = make_plan(parts, listed, budget=arguments.checked_budget(budget), seed=seed, goal=goal)
        report = run_evolution(plan, arguments.LoggedObserver(), resume)
    folder = version_folder(subject, report.run, report.version) if report.version else None
    return Result(report.verdict, folder, report.holdout.gain, report.executions, report)


def compare(
    a: StrPath | None,
    b: StrPath | None,
    cases: Sequence[Case] | StrPath | None = None,
    *,
    runner: AnyRunner | None = None,
    runner_b: AnyRunner | None = None,
    scorer: Callable[[Case, Output], Any] | None = None,
    budget: int | None = None,
    seed: int = 0,
    root: StrPath | None = None,
    deterministic: bool = False,
    workers: int | None = None,
    cache: bool = True,
) -> Comparison:
    """Measure skill B against skill A. The result has `outcome`, `gain` and `executions`.

    Args:
        a: A skill's folder, or None for no skill. The runner is then given an empty folder.
        b: The same, for the skill in question.
        runner_b: B's own runner, to compare two models on one skill.
        cache: Whether earlier executions count. Pass False when the runner has changed in a hidden way.

    The other arguments and the errors are as for `evolve`.
    """
    from skillgrow.evolution import comparison
    from skillgrow.measure.arm import NO_SKILL
    from skillgrow.measure.user_checks import FunctionScorer
    from skillgrow.project import arguments
    from skillgrow.project.parts import Parts
    from skillgrow.project.project import Overrides

    folders = [Path(each) for each in (b, a) if each is not None]
    if not folders:
        raise InputError(phrase("neither side has a skill."), hint=phrase("Give a folder for at least one."))
    first, second = (
        comparison.folder_side(Path(s)) if s is not None else comparison.Side("none", NO_SKILL)
        for s in (a, b)
    )
    path, listed = arguments.path_or_list(cases)
    with arguments.open_project(root) as project:
        subject = arguments.subject_among(project, folders, Overrides(cases=path, workers=workers))
        parts = Parts(
            subject, arguments.as_runner(runner, deterministic), FunctionScorer(scorer) if scorer else None
        )
        if runner_b is not None:
            second = replace(second, parts=Parts(subject, arguments.as_runner(runner_b, deterministic)))
        plan = comparison.plan_comparison(
            parts, first, second, listed, arguments.checked_budget(budget), seed
        )
        return comparison.run_comparison(plan, arguments.LoggedObserver(), cache)


def plan_comparison(
    subject: "Subject", a: str, b: str, budget: int | None = None, seed: int = 0, model_b: str | None = None
) -> "ComparisonPlan":
    """`a` and `b` are each a version, `live`, a folder, `git:REF` or `none`. Only B runs on `model_b`."""
    from skillgrow.evolution import comparison
    from skillgrow.project.parts import Parts

    first, second = comparison.side(subject, a), comparison.side(subject, b)
    if model_b:
        other = replace(subject, overrides=replace(subject.overrides, model=model_b))
        second = comparison.Side(f"{b} ({model_b})", second.tree, Parts(other))
    return comparison.plan_comparison(Parts(subject), first, second, None, budget, seed)
