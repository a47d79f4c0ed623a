"""Drafting cases and confirming them: `cases suggest`, `traces draft`, and `confirm` in both groups."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillgrow.cli import options
from skillgrow.errors import InputError
from skillgrow.terminal import JsonFlag, print_json, print_table, say, warn
from skillgrow.wording import count

if TYPE_CHECKING:
    from skillgrow.project.project import Subject

_STATES = {"new": "drafted", "draft": "a draft already", "case": "a case already"}


def suggest(
    skill: options.SkillArgument,
    number: Annotated[int, typer.Option("--count", min=1, max=100, metavar="N", help="How many.")] = 12,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    api_key_env: options.ApiKeyEnvOption = None,
    blind: options.BlindFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Have a model draft cases from SKILL.md and the imported traces. They count once confirmed."""
    from skillgrow.project.exposure import note_shown
    from skillgrow.project.project import Overrides, Project
    from skillgrow.project.suggesting import suggest_cases

    with Project.require() as project:
        subject = project.skill(skill, Overrides(model, base_url, api_key_env))
        done = suggest_cases(subject, number)
        shown = [] if blind else done.drafts
        note_shown(subject, [case.id for case in shown])
    folder = done.drafts[0].path.parent
    if len(done.drafts) < number:
        warn(f"Only {len(done.drafts)} of {number} were written. The rest were repeats or incomplete.")
    if as_json:
        print_json(vars(done) | {"drafts": shown, "written": len(done.drafts), "folder": folder})
        return
    for case in shown:
        _print_draft(case.path)
    sources = f"SKILL.md and {count(done.traces, 'trace')}" if done.traces else "SKILL.md"
    say(f"A model drafted {count(len(done.drafts), 'case')} from {sources}, in {folder}.", "bold")
    say("Correct or delete any that ask for the wrong thing: the skill will be changed to pass them.")
    say(f"Next: {shlex.join(['skillgrow', 'cases', 'confirm', skill, '--all'])}")


def draft(
    skill: options.SkillArgument,
    traces: Annotated[
        list[str] | None, typer.Argument(metavar="TRACE", help="By default, all that did not pass.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a draft case for each imported trace. A draft is not run until it is confirmed."""
    from skillgrow.project.drafting import draft_traces, drafts_folder
    from skillgrow.project.project import Project

    with Project.require() as project:
        subject, store = project.skill(skill), project.store.traces
        wanted = traces or [s.id for s in store.summaries(subject.name) if s.outcome != "passed"]
        drafted = draft_traces(subject, (store.get(trace_id, subject.name) for trace_id in wanted))
    if as_json:
        print_json({"drafts": drafted})
    elif not drafted:
        say(f"There is no failed trace to draft from. Import some with: skillgrow traces import {skill}")
    else:
        rows = ((t, _STATES[d.state], d.id, "; ".join(d.lacks)) for t, d in zip(wanted, drafted, strict=True))
        print_table(("trace", "", "case", "still lacks"), rows)
        if any(each.state != "case" for each in drafted):
            say(
                f"The files are in {drafts_folder(subject)}. Read them, then: skillgrow cases confirm {skill}"
            )


def confirm(
    skill: options.SkillArgument,
    case: Annotated[
        list[str] | None, typer.Argument(help="The drafts' ids. By default, you are asked about each.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Confirm every draft that is complete.")] = False,
    prompt: Annotated[str | None, typer.Option("--input", help="The prompt.")] = None,
    expected: Annotated[str | None, typer.Option(help="The exact answer, as text or JSON.")] = None,
    contains: Annotated[list[str] | None, typer.Option(help="Text that the answer must hold.")] = None,
    file: Annotated[list[Path] | None, typer.Option(help="An input file, to copy beside the case.")] = None,
    no_files: Annotated[bool, typer.Option("--no-files", help="The task needs no input files.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Confirm drafts, so that they count. For a single one, options replace what it suggests."""
    from skillgrow.cases.drafts import draft_path
    from skillgrow.project.drafting import Confirmations, confirm_draft, confirm_drafts, drafts_folder
    from skillgrow.project.next_step import next_command
    from skillgrow.project.project import Project

    single: dict[str, object] = {}
    with Project.require() as project:
        subject = project.skill(skill)
        if case and every:
            raise InputError(
                "--all cannot be combined with the ids of drafts.", hint="Give one or the other."
            )
        if case and len(case) == 1:
            confirmed = confirm_draft(
                subject,
                case[0],
                input=prompt,
                expected=expected,
                checks=[{"contains": text} for text in contains or ()] if contains or expected else None,
                files=file or ([] if no_files else None),
            )
            done = Confirmations([confirmed.id])
            single = {"case": confirmed, "path": draft_path(drafts_folder(subject), case[0])}
        elif prompt or expected or contains or file or no_files:
            raise InputError(
                "--input, --expected, --contains and the file options change one draft.",
                hint="Give the id of that draft, and no other.",
            )
        else:
            done = confirm_drafts(subject, case or _chosen(subject, every, as_json))
    for reason in done.refused.values():
        warn(reason)
    if as_json:
        print_json(vars(done) | single)
    else:
        left = f" {len(done.refused)} could not be." if done.refused else ""
        say(f"Confirmed {count(len(done.confirmed), 'case')}.{left}")
        if done.confirmed:
            say(f"Next: {next_command(subject)}")
    if done.refused and (case or not done.confirmed):
        raise typer.Exit(InputError.exit_code)


def _chosen(subject: "Subject", every: bool, as_json: bool) -> list[str]:
    from skillgrow.cases.drafts import draft_files
    from skillgrow.project.drafting import drafts_folder

    folder = drafts_folder(subject)
    paths = draft_files(folder)
    if not paths:
        hint = f"Write some with: skillgrow cases suggest {subject.name}"
        raise InputError("there is no draft here.", file=folder, hint=hint)
    if every:
        return [path.stem for path in paths]
    if as_json or not sys.stdin.isatty():
        names = ", ".join(path.stem for path in paths[:20])
        raise InputError(f"Say which drafts to confirm: {names}.", hint="Name them, or pass --all.")
    chosen = []
    for path in paths:
        _print_draft(path)
        if typer.confirm("Confirm it?", err=True):
            chosen.append(path.stem)
    return chosen


def _print_draft(path: Path) -> None:
    from skillgrow.cases.drafts import read_draft
    from skillgrow.llm.quoting import as_text

    case = read_draft(path)
    say(f"{case.id} ({', '.join(case.tags)})" if case.tags else case.id, "bold")
    say("  " + as_text(case.input or "").replace("\n", "\n  "))
    if case.files:
        say(f"  files: {', '.join(file.name for file in case.files)}", "dim")
    if case.expected is not None:
        say(f"  - equals: {as_text(case.expected)}")
    if case.should_trigger is not None:
        say(
            "  - The agent loads the skill."
            if case.should_trigger
            else "  - The agent leaves the skill alone."
        )
    for check in case.checks:
        say(f"  - {check.value}" if check.type == "rubric" else f"  - {check.type}: {as_text(check.value)}")
    say()
