"""`skillgrow.evolve`: the loop, from Python."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, cast

from skillgrow.config.project import BudgetConfig
from skillgrow.evolution.conclusion import version_folder
from skillgrow.evolution.loop import run_evolution
from skillgrow.evolution.plan import make_plan
from skillgrow.files.validation import validate
from skillgrow.measure.user_checks import FunctionScorer
from skillgrow.project.parts import Parts
from skillgrow.project.project import Overrides, Project
from skillgrow.project.session import Observer
from skillgrow.protocols import Judge, Runner
from skillgrow.records import Case, Output, Report, Task, Verdict
from skillgrow.runners.function import FunctionRunner

StrPath = str | PathLike[str]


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
    runner: Runner | Callable[[Path, Task], object] | None = None,
    proposer: Callable[..., Any] | None = None,
    scorer: Callable[[Case, Output], Any] | None = None,
    judge: Judge | None = None,
    budget: int | None = None,
    seed: int = 0,
    root: StrPath | None = None,
    deterministic: bool = False,
    workers: int | None = None,
    resume: bool = False,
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

    Raises:
        InputError: The skill, the cases or the settings cannot be used.
        HarnessError: The runner, a check or the proposer kept failing. Nothing was scored for it.
    """
    if runner is not None and not hasattr(runner, "fingerprint"):
        runner = FunctionRunner(runner, deterministic or bool(getattr(runner, "deterministic", False)))
    path = Path(cases) if isinstance(cases, str | PathLike) else None
    listed = None if cases is None or isinstance(cases, str | PathLike) else list(cases)
    limits = validate(BudgetConfig, {"executions": budget}, "budget")
    with Project(Path(root)) if root else Project.find() or Project(Path.cwd()) as project:
        subject = project.skill(Path(skill), Overrides(cases=path, workers=workers))
        parts = Parts(
            subject, cast(Runner | None, runner), FunctionScorer(scorer) if scorer else None, judge, proposer
        )
        plan = make_plan(parts, listed, budget=limits, seed=seed)
        report = run_evolution(plan, _Logged(), resume)
    folder = version_folder(plan, report.run, report.version) if report.version else None
    return Result(report.verdict, folder, report.holdout.gain, report.executions, report)


class _Logged(Observer):
    def notice(self, text: str) -> None:
        logging.getLogger("skillgrow").warning(text)
