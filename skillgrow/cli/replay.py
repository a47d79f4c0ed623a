"""`skillgrow replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow import terminal
from skillgrow.cli import options
from skillgrow.wording import count, percent, phrase

if TYPE_CHECKING:
    from skillgrow.evolution.replay import Replay
    from skillgrow.records import CaseResult

_SHOWN = 40


def replay(
    skill: options.SkillArgument,
    cases: options.CasesOption = None,
    version: Annotated[
        str | None, typer.Option(metavar="V", help="Run this version, not the live one.")
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="V", help="Fail only on a regression from a version, or from git:REF."),
    ] = None,
    budget: options.BudgetOption = None,
    junit: Annotated[Path | None, typer.Option(help="Write JUnit XML to this file.")] = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Do not reuse earlier executions.")] = False,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    api_key_env: options.ApiKeyEnvOption = None,
    workers: options.WorkersOption = None,
    scheduler: options.SchedulerOption = None,
    yes: options.YesFlag = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Run a skill on every case: the regression check."""
    from skillgrow.cli import display
    from skillgrow.evolution.replay import most_executions, run_replay
    from skillgrow.project.exposure import note_shown
    from skillgrow.project.parts import Parts
    from skillgrow.project.project import Overrides, Project
    from skillgrow.project.suite import load_suite

    with Project.require() as project, terminal.stdout_reserved(json):
        subject = project.skill(skill, Overrides(model, base_url, api_key_env, cases, workers, scheduler))
        parts, suite = Parts(subject), load_suite(subject)
        executions = budget or most_executions(len(suite.cases), bool(against))
        with display.progress(parts.price * executions, executions, yes) as observer:
            done = run_replay(parts, suite, version, against, observer, not no_cache, budget)
        note_shown(subject, suite.keys)
        if junit:
            from skillgrow.report.junit import write_junit

            write_junit(
                junit, subject.name, done.results, done.comparison.regressed if done.comparison else None
            )
        for result in done.results.having("error"):
            terminal.warn(result.error)
        if done.not_run:
            terminal.warn(
                phrase("The budget did not reach {n:case}. Raise --budget to run them.", n=done.not_run)
            )
        if json:
            terminal.print_json(_document(subject.name, done))
        else:
            _print(subject.name, done)
            if subject.scenario and (summary := subject.scenario.summarise(done.results)):
                terminal.say()
                terminal.print_blocks(summary)
    raise typer.Exit(done.exit_code)


def _document(skill: str, done: "Replay") -> dict[str, object]:
    cases = (
        {
            "id": r.case.id,
            "split": r.split,
            "status": r.status,
            "score": r.score,
            "checks": r.checks,
            "error": r.error,
        }
        for r in done.results
    )
    return {
        "skill": skill,
        "version": done.version,
        "score": done.score,
        "executions": done.executions,
        "not_run": done.not_run,
        "usage": done.usage,
        "comparison": done.comparison,
        "cases": cases,
    }


def _print(skill: str, done: "Replay") -> None:
    from skillgrow.report.sections import change_table

    passed, failed, errors = map(done.results.having, ("passed", "failed", "error"))
    if done.comparison and done.comparison.regression:
        harm = [
            c for c in done.comparison.changes if c.kind != "fixed" and c.case in done.comparison.regressed
        ]
        terminal.print_blocks([change_table(harm[:_SHOWN])])
    elif failed and not done.comparison:
        title = f"The first {_SHOWN} failing cases" if len(failed) > _SHOWN else ""
        rows = map(_failure_row, failed[:_SHOWN])
        terminal.print_table(("Case", "Split", "Score", "Failed", "First failed check"), rows, title)
    tally = f"{len(passed)} passed, {len(failed)} failed"
    if errors:
        tally += f", {count(len(errors), 'error')}"
    terminal.say(f"{skill} {done.version} scores {percent(done.score)}: {tally}.", "bold")
    if found := done.comparison:
        verdict, style = ("A regression", "bold red") if found.regression else ("No regression", "bold green")
        terminal.say(f"{verdict} against {found.against}. {found.reason}", style)


def _failure_row(result: "CaseResult") -> tuple[object, ...]:
    from skillgrow.measure.checks import as_text
    from skillgrow.wording import shorten

    failed = [check for check in result.checks if not check.passed]
    first = failed[0]
    got = "" if first.actual is None else f", got {as_text(first.actual)}"
    what = shorten(f"{first.id}: {first.message or f'expected {as_text(first.expected)}'}{got}")
    return result.case.id, result.split, percent(result.score), len(failed), what
