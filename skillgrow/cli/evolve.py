"""`skillgrow evolve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow import terminal
from skillgrow.cli import options

if TYPE_CHECKING:
    from skillgrow.evolution.plan import Estimate


def evolve(
    skill: options.SkillArgument,
    cases: options.CasesOption = None,
    traces: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Transcripts for the judge; repeatable.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most executions, retries included.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Steers the search, never the split.")] = 0,
    apply: Annotated[bool, typer.Option("--apply", help="Make an accepted version live.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate the cost, and execute nothing.")
    ] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Continue an interrupted run.")] = False,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    api_key_env: options.ApiKeyEnvOption = None,
    workers: options.WorkersOption = None,
    scheduler: options.SchedulerOption = None,
    yes: options.YesFlag = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Turn a skill's failures into a tested new version."""
    from skillgrow.cli import display
    from skillgrow.config.project import BudgetConfig
    from skillgrow.evolution.loop import run_evolution
    from skillgrow.evolution.plan import make_plan
    from skillgrow.project.parts import Parts
    from skillgrow.project.project import Overrides, Project
    from skillgrow.project.review import apply_version

    with Project.require() as project, terminal.stdout_reserved(json):
        subject = project.skill(skill, Overrides(model, base_url, api_key_env, cases, workers, scheduler))
        plan = make_plan(Parts(subject), None, traces or (), BudgetConfig(executions=budget), seed)
        estimate = plan.estimate()
        if dry_run:
            _print_estimate(estimate, json)
            return
        dollars = (estimate.dollars or 0) if plan.parts.price else 0
        try:
            with display.progress(dollars, estimate.executions, yes) as observer:
                report = run_evolution(plan, observer, resume)
        except KeyboardInterrupt:
            terminal.warn("Interrupted. Finished work is kept: add --resume to the same command to go on.")
            raise
        if not json:
            display.print_report(report, brief=True)
        applied = apply and report.verdict == "accepted"
        if applied:
            apply_version(subject, report.version)
        if json:
            terminal.print_json({**dict(report), "applied": applied})
        elif applied:
            terminal.say(f"{report.version} is live. `skillgrow rollback {subject.name}` undoes that.")
        elif report.version:
            display.next_step("apply", subject.name, report.version)
        elif report.trials or report.diagnoses:
            display.next_step("show", report.run)


def _print_estimate(estimate: "Estimate", json: bool) -> None:
    if json:
        terminal.print_json(estimate)
        return
    unknown = "unknown until a first run"
    rows = [
        ("Cases", f"{estimate.train} train, {estimate.holdout} holdout, {estimate.traces} traces"),
        ("Gate", estimate.gate.replace("_", " ")),
        ("Executions", f"at most {estimate.executions:,}"),
        ("Tokens", f"about {estimate.tokens:,}" if estimate.tokens else f"none, or {unknown}"),
        ("Money", f"about ${estimate.dollars:,.2f}" if estimate.dollars else f"none, or {unknown}"),
        ("Time", f"up to {estimate.seconds:,.0f} s" if estimate.seconds else unknown),
    ]
    terminal.print_table(("Dry run", "Nothing was executed"), rows)
    for caution in estimate.cautions:
        terminal.warn(caution)
