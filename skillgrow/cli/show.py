"""`skillgrow show`."""

import sys
from typing import Annotated

import typer

from skillgrow import terminal


def show(
    run: Annotated[str, typer.Argument(help="A run's id, a unique part of it, or `latest`.")] = "latest",
    patch: Annotated[bool, typer.Option("--patch", help="Print only the diff.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the text for a pull request.")] = False,
    html: Annotated[bool, typer.Option("--html", help="Print one HTML page.")] = False,
    json: terminal.JsonFlag = False,
) -> None:
    """Show a run: its diagnoses, candidates, diff and verdict."""
    from skillgrow.cli import display
    from skillgrow.project.project import Project
    from skillgrow.report.export import to_html, to_markdown

    with Project.require() as project:
        report = project.store.runs.report(run)
    if json:
        terminal.print_json(report)
    elif patch:
        display.print_diff(report.diff)
    elif markdown or html:
        sys.stdout.write(terminal.printable(to_html(report) if html else to_markdown(report)))
    else:
        display.print_report(report, brief=False)
