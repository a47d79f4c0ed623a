"""`skillgrow evolve`, and `revise` and `prove`, which start from a version that it made."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow import terminal
from skillgrow.cli import options
from skillgrow.errors import InputError
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from skillgrow.api import Plan

_Version = Annotated[str, typer.Argument(metavar="V", help="A version that evolve made.")]
_ApplyFlag = Annotated[bool, typer.Option("--apply", help="Make an accepted version live.")]
_ResumeFlag = Annotated[bool, typer.Option("--resume", help="Continue an interrupted run.")]


class _Goal(StrEnum):
    better = "better"
    shorter = "shorter"


def evolve(
    skill: options.SkillArgument,
    cases: options.CasesOption = None,
    traces: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Transcripts for the judge; repeatable.")
    ] = None,
    patches: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Try these patches, not a proposer's. Implies --blind."),
    ] = None,
    seen: Annotated[
        list[str] | None,
        typer.Option(metavar="CASE", help="A case that the patches' author has read, or `all`; repeatable."),
    ] = None,
    goal: Annotated[_Goal, typer.Option(help="`shorter` removes what the cases do not need.")] = _Goal.better,
    budget: options.BudgetOption = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Seeds the search. It does not change which cases are held out.")
    ] = 0,
    apply: _ApplyFlag = False,
    dry_run: options.DryRunFlag = False,
    resume: _ResumeFlag = False,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    api_key_env: options.ApiKeyEnvOption = None,
    workers: options.WorkersOption = None,
    scheduler: options.SchedulerOption = None,
    yes: options.YesFlag = False,
    blind: options.BlindFlag = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Turn a skill's failures into a tested new version."""
    from skillgrow import api
    from skillgrow.patch.supplied import read_patches
    from skillgrow.project.project import Overrides, Project

    if seen and not patches:
        raise InputError(phrase("--seen needs --patches."), hint=phrase("Give both, or neither."))
    if patches and goal != _Goal.better:
        raise InputError(phrase("--goal shorter takes no patches."), hint=phrase("Give one or the other."))
    with Project.require() as project, terminal.stdout_reserved(json):
        subject = project.skill(skill, Overrides(model, base_url, api_key_env, cases, workers, scheduler))
        if patches:
            plan = api.plan_patches(subject, read_patches(patches), seen or (), traces or (), budget, seed)
            blind = True
        else:
            plan = api.make_plan(api.Parts(subject), None, traces or (), budget, seed, goal.value)
        _carry_out(plan, dry_run=dry_run, resume=resume, apply=apply, yes=yes, blind=blind, json=json)


def revise(
    skill: options.SkillArgument,
    version: _Version,
    more: Annotated[list[int] | None, typer.Argument(metavar="[N]...", help="More edits to drop.")] = None,
    drop: Annotated[
        list[int] | None, typer.Option(metavar="N...", help="Edits to drop, numbered as `show` lists them.")
    ] = None,
    reword: Annotated[
        list[str] | None, typer.Option(metavar="N=TEXT", help="New text for an edit; repeatable.")
    ] = None,
    cases: options.CasesOption = None,
    budget: options.BudgetOption = None,
    apply: _ApplyFlag = False,
    dry_run: options.DryRunFlag = False,
    resume: _ResumeFlag = False,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    api_key_env: options.ApiKeyEnvOption = None,
    workers: options.WorkersOption = None,
    yes: options.YesFlag = False,
    blind: options.BlindFlag = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Drop or reword some of a version's edits, and measure the rest."""
    from skillgrow import api
    from skillgrow.project import exposure, host
    from skillgrow.project.project import Overrides, Project

    with Project.require() as project, terminal.stdout_reserved(json):
        parts = api.Parts(project.skill(skill, Overrides(model, base_url, api_key_env, cases, workers)))
        if reword and host.is_agent():
            exposure.expose_to_author(parts.subject)
        dropped = [*(drop or ()), *(more or ())]
        plan = api.plan_revision(parts, version, dropped, dict(map(_rewording, reword or ())), budget)
        _carry_out(plan, dry_run=dry_run, resume=resume, apply=apply, yes=yes, blind=blind, json=json)


def prove(
    skill: options.SkillArgument,
    version: _Version,
    cases: options.CasesOption = None,
    budget: options.BudgetOption = None,
    apply: _ApplyFlag = False,
    dry_run: options.DryRunFlag = False,
    resume: _ResumeFlag = False,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    api_key_env: options.ApiKeyEnvOption = None,
    workers: options.WorkersOption = None,
    yes: options.YesFlag = False,
    blind: options.BlindFlag = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Go on testing a version, with more budget or more cases. Earlier executions count."""
    from skillgrow import api
    from skillgrow.project.project import Overrides, Project

    with Project.require() as project, terminal.stdout_reserved(json):
        parts = api.Parts(project.skill(skill, Overrides(model, base_url, api_key_env, cases, workers)))
        plan = api.plan_proof(parts, version, budget)
        _carry_out(plan, dry_run=dry_run, resume=resume, apply=apply, yes=yes, blind=blind, json=json)


def _rewording(argument: str) -> tuple[int, str]:
    number, equals, text = argument.partition("=")
    if not equals or not number.strip().isdecimal():
        cause = phrase('--reword "{text}" names no edit.', text=argument)
        raise InputError(cause, hint=phrase('Write it as --reword "2=The new text."'))
    return int(number), text


def _carry_out(
    plan: "Plan", *, dry_run: bool, resume: bool, apply: bool, yes: bool, blind: bool, json: bool
) -> None:
    from dataclasses import replace

    from skillgrow import api
    from skillgrow.cli import display
    from skillgrow.cli.reader import for_reader
    from skillgrow.report.sections import report_page

    estimate = plan.estimate()
    if dry_run:
        display.print_estimate(estimate, json)
        return
    try:
        with display.spending(estimate, yes) as observer:
            report = api.run_evolution(plan, observer, resume)
    except KeyboardInterrupt:
        terminal.warn(
            phrase("Interrupted. Finished work is kept: add --resume to the same command to go on.")
        )
        raise
    report = for_reader(plan.subject, report, blind)
    page, applied = report_page(report, brief=True), apply and report.verdict == "accepted"
    if not json:
        display.print_page(replace(page, advice=()) if applied else page)
    if applied:
        api.apply_version(plan.subject, report.version)
    if json:
        terminal.print_json({**dict(report), "applied": applied})
    elif applied:
        terminal.say(
            phrase(
                "{version} is live. `skillgrow rollback {skill}` undoes that.",
                version=report.version,
                skill=report.skill,
            )
        )
