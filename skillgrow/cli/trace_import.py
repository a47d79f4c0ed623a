"""`skillgrow traces import`."""

import sys
from collections import Counter
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skillgrow.cli import options
from skillgrow.errors import InputError
from skillgrow.terminal import JsonFlag, print_json, print_table, say, warn
from skillgrow.wording import count

if TYPE_CHECKING:
    from skillgrow.project.importing import Imported, Offer
    from skillgrow.project.project import Subject


class _Outcome(StrEnum):
    passed = "passed"
    failed = "failed"


def import_(
    skill: options.SkillArgument,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            help="Transcripts, or folders of them. By default, your agents' sessions that used the skill.",
        ),
    ] = None,
    outcome: Annotated[_Outcome | None, typer.Option(help="The outcome of runs that record none.")] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Import the sessions found without asking.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Store transcripts for a skill, redacted. Importing again takes only what is new."""
    from skillgrow.project.importing import Imported, import_offer, import_traces
    from skillgrow.project.project import Project

    label: Any = outcome.value if outcome else None
    offered: dict[str, object] = {}
    with Project.require() as project:
        subject = project.skill(skill)
        if paths:
            done, agreed = import_traces(subject, paths, label), True
        else:
            offer = _search(subject, as_json)
            agreed = yes or not offer.sessions or _agrees(as_json)
            done = import_offer(subject, offer, label) if agreed else Imported()
            done.problems += offer.problems
            offered = {"sessions": offer.sessions}
        outcomes = Counter(summary.outcome for summary in project.store.traces.summaries(subject.name))
    for message in (*done.notes, *done.problems):
        warn(message)
    if not agreed:
        warn("Nothing was imported. To import them all, add --yes; to import some, name their files.")
    if as_json:
        print_json({"skill": subject.name} | asdict(done) | offered)
    elif agreed and (paths or done.imported or done.updated):
        _print_counts(done, outcomes, skill)
    if paths and not done.imported + done.updated + done.known:
        raise typer.Exit(InputError.exit_code)


def _search(subject: "Subject", as_json: bool) -> "Offer":
    from skillgrow.project.importing import search_sessions, unsearched
    from skillgrow.traces.places import session_places

    places = session_places()
    if not any(place.files for place in places):
        folders = "".join(f"\n  {place.agent}: {place.folder}" for place in places)
        raise InputError(
            f"No agent's sessions were found in these folders:{folders}",
            hint=f"Name the transcripts: skillgrow traces import {subject.name} PATH",
        )
    if places := unsearched(subject, places):
        warn(f"Searching these folders, on this machine only, for sessions that used {subject.name}:", "none")
    for place in places:
        warn(f"  {place.agent}: {count(len(place.files), 'new or changed file')} in {place.folder}", "none")
    offer = search_sessions(subject, places)
    if offer.sessions and not as_json:
        rows = ((s.agent, s.modified, s.tool_calls, s.failed_calls, s.path) for s in offer.sessions)
        print_table(("agent", "date", "tool calls", "failed", "file"), rows)
    elif not as_json:
        say(f"No new session used {subject.name}.")
    return offer


def _agrees(as_json: bool) -> bool:
    can_ask = sys.stdin.isatty() and not as_json
    return can_ask and typer.confirm("Store these sessions in the project, redacted?", err=True)


def _print_counts(done: "Imported", outcomes: Counter[str], skill: str) -> None:
    grown = f"; {done.updated} had grown and replaced the earlier copy" if done.updated else ""
    say(f"Imported {count(done.imported, 'trace')} for {skill}{grown}; {done.known} already known.")
    if not outcomes:
        return
    say(f"In all, {outcomes['failed']} failed, {outcomes['passed']} passed, {outcomes['unknown']} unknown.")
    if outcomes["unknown"]:
        say("Most failures show no error. To mark runs, import their files with --outcome failed or passed.")
    say(f"Next: skillgrow diagnose {skill}")
