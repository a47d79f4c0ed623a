"""Progress on standard error, and reports and diffs on standard output."""

import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import typer
from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from skillgrow import terminal
from skillgrow.errors import InputError
from skillgrow.evolution.estimate import Estimate, unknown_price
from skillgrow.measure.session import Observer
from skillgrow.report.page import DiffBlock, Page, spent
from skillgrow.store.runs import Progress
from skillgrow.wording import joined, phrase, spoken

_LOG_SECONDS = 30
_TONES = {"good": "bold green", "open": "bold yellow", "bad": "bold red", "plain": "bold"}
_GATES = {
    "deterministic": phrase("exact comparison"),
    "noisy": phrase("proof by repeats"),
    "few_cases": phrase("too few cases for a proof"),
}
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


def spending(estimate: Estimate, yes: bool) -> AbstractContextManager[Observer]:
    """As `progress`, for a plan. A price that is unknown is said to be so."""
    if estimate.billed and not estimate.dollars:
        terminal.warn(unknown_price(estimate.executions))
    return progress((estimate.dollars or 0) if estimate.asks_first else 0, estimate.executions, yes)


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


def print_page(page: Page) -> None:
    terminal.say(page.headline, _TONES[page.tone])
    terminal.say(page.answer)
    for section in page.sections:
        terminal.say()
        if isinstance(section, DiffBlock):
            terminal.say(section.title, "bold")
            print_diff(terminal.printable(section.text) + "\n")
        else:
            terminal.print_blocks([section])
    terminal.say()
    terminal.say(page.cost, "dim")
    for line in page.advice:
        terminal.say(line, "bold")


def print_estimate(estimate: Estimate, json: bool) -> None:
    if json:
        terminal.print_json(estimate)
        return
    unknown = phrase("unknown until a first run")
    money = phrase("price unknown") if estimate.billed else phrase("none")
    cases = phrase(
        "{train} train, {holdout} held out, {n:trace}",
        train=estimate.train,
        holdout=estimate.holdout,
        n=estimate.traces,
    )
    rows = [
        (phrase("Cases"), cases),
        (phrase("Gate"), _GATES.get(estimate.gate, phrase("none"))),
        (phrase("Executions"), phrase("at most {n}", n=estimate.executions)),
        (phrase("Tokens"), phrase("about {n}", n=estimate.tokens) if estimate.tokens else unknown),
        (
            phrase("Money"),
            phrase("about ${dollars:.2f}", dollars=estimate.dollars) if estimate.dollars else money,
        ),
        (phrase("Time"), phrase("up to {n} s", n=round(estimate.seconds)) if estimate.seconds else unknown),
    ]
    has_cases = estimate.train or estimate.holdout or estimate.traces
    terminal.print_table((phrase("Dry run"), phrase("Nothing was executed")), rows if has_cases else rows[2:])
    for caution in estimate.cautions:
        terminal.warn(caution)


def next_step(*words: str) -> None:
    terminal.say(phrase("Next: {command}", command=shlex.join(["skillgrow", *words])))
