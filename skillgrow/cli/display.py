"""Progress on standard error, and reports and diffs on standard output."""

import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from skillgrow import terminal
from skillgrow.errors import InputError
from skillgrow.project.session import Observer
from skillgrow.records import Report, TextBlock
from skillgrow.report.sections import DIFF_TITLE, sections, spending, spent
from skillgrow.store.runs import Progress
from skillgrow.wording import joined, spoken

_LOG_SECONDS = 30
_VERDICT_STYLES = {"accepted": "bold green", "needs_review": "bold yellow", "rejected": "bold red"}
_DIFF_STYLES = {"+++": "bold", "---": "bold", "+": "green", "-": "red", "@@": "cyan"}


class _Bar(Observer):
    """A bar on a terminal. In a log, a line now and then."""

    def __init__(self, bar: Bar) -> None:
        self._bar, self._task = bar, bar.add_task("", total=1)
        self._logged = time.monotonic()

    def progress(self, progress: Progress) -> None:
        line = joined([f"{progress.stage}:", spent(progress.executions, progress.budget, progress.usage)])
        self._bar.update(self._task, description=spoken(line), completed=progress.share)
        if self._bar.disable and time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            terminal.warn(line, "dim")

    def notice(self, text: str) -> None:
        terminal.warn(text)


@contextmanager
def progress(dollars: float, executions: int, yes: bool) -> Iterator[Observer]:
    """Ask before money is spent, then show a bar on a terminal. Piped, only the notices are shown."""
    if dollars and not yes:
        _confirm(f"Up to {executions:,} executions will cost about ${dollars:,.2f}.")
    console = terminal.console(stderr=True)
    columns = BarColumn(20), TextColumn("{task.description}"), TimeElapsedColumn()
    with Bar(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        yield _Bar(bar)


def _confirm(cost: str) -> None:
    if not sys.stdin.isatty():
        raise InputError(cost, hint="Nothing was spent. Pass --yes to go ahead.")
    typer.confirm(f"{cost} Go ahead?", abort=True, err=True)


def print_diff(diff: str) -> None:
    """Piped, it is left byte for byte as `git apply` needs it."""
    if not terminal.console().is_terminal:
        sys.stdout.write(diff)
        return
    for line in diff.splitlines():
        terminal.say(
            line, next((style for start, style in _DIFF_STYLES.items() if line.startswith(start)), None)
        )


def print_report(report: Report, brief: bool) -> None:
    for section in sections(report, brief):
        if section.title == DIFF_TITLE and isinstance(section, TextBlock):
            terminal.say(section.title, "bold")
            print_diff(terminal.printable(section.text) + "\n")
        else:
            terminal.print_blocks([section])
        terminal.say()
    terminal.say(spending(report), "dim")
    version = f" as {report.version}" if report.version else ""
    terminal.say(f"{report.verdict}{version}: {report.reason}", _VERDICT_STYLES.get(report.verdict, "bold"))


def next_step(*words: str) -> None:
    terminal.say(f"Next: {shlex.join(['skillgrow', *words])}")
