"""`skillgrow show`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from skillgrow import terminal
from skillgrow.cli import options

_FILE_HEADER = re.compile(r"^--- .*\n\+\+\+ .*\n(?=@@ )", re.MULTILINE)
_SIDE = re.compile(r"^(--- a|\+\+\+ b)/", re.MULTILINE)


def show(
    run: Annotated[str, typer.Argument(help="A run's id, a unique part of it, or `latest`.")] = "latest",
    patch: Annotated[bool, typer.Option("--patch", help="Print only the diff.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the text for a pull request.")] = False,
    html: Annotated[bool, typer.Option("--html", help="Print one HTML page.")] = False,
    blind: options.BlindFlag = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Show a run's verdict, numbered edits, diff and evidence."""
    from skillgrow.cli import display
    from skillgrow.cli.reader import for_reader
    from skillgrow.project.host import is_agent
    from skillgrow.project.project import Project
    from skillgrow.report.export import to_html, to_markdown
    from skillgrow.report.sections import page_of

    with Project.require() as project:
        runs = project.store.runs
        if patch and not json:
            report = runs.report(run)
            display.print_diff(_from_here(report.diff, project.store.folders()[report.skill]))
            return
        result = runs.result(run)
        if blind or (is_agent() and result.skill in project.skills()):
            result = for_reader(project.skill(result.skill), result, blind)
    if json:
        terminal.print_json(result)
    elif markdown or html:
        sys.stdout.write(terminal.printable((to_html if html else to_markdown)(page_of(result))))
    else:
        display.print_page(page_of(result))


def _from_here(diff: str, skill: Path) -> str:
    """With paths that `git apply` takes in the current folder, where the skill lies below it."""
    here, skill = Path.cwd().resolve(), skill.resolve()
    if here == skill or not skill.is_relative_to(here):
        return diff
    prefix = skill.relative_to(here).as_posix()
    return _FILE_HEADER.sub(lambda header: _SIDE.sub(lambda side: f"{side[0]}{prefix}/", header[0]), diff)
