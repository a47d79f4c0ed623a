"""The command tree, and the one place where an error becomes a message and an exit code."""

import io
import logging
import sqlite3
import sys
from collections.abc import Callable, Sequence
from importlib import metadata
from typing import Annotated, NoReturn

import typer

from skillgrow import terminal
from skillgrow.cli import (
    cases,
    compare,
    correct,
    dashboard,
    diagnose,
    evolve,
    grade,
    init,
    mcp,
    project,
    replay,
    run,
    show,
    teach,
    traces,
    versions,
    workflow,
)
from skillgrow.collector import collect_rarely
from skillgrow.errors import SkillGrowError
from skillgrow.wording import use_language

_COMMANDS: dict[str, Callable[..., None]] = {
    "init": init.init,
    "evolve": evolve.evolve,
    "compare": compare.compare,
    "revise": evolve.revise,
    "prove": evolve.prove,
    "replay": replay.replay,
    "diagnose": diagnose.diagnose,
    "show": show.show,
    "grade": grade.grade,
    "correct": correct.correct,
    "teach": teach.teach,
    "history": versions.history,
    "diff": versions.diff,
    "apply": versions.apply,
    "reject": versions.reject,
    "rollback": versions.rollback,
    "dashboard": dashboard.dashboard,
    "mcp": mcp.mcp,
    "run": run.run,
    "lint": project.lint,
    "doctor": project.doctor,
    "gc": project.gc,
}
_GROUPS = {"cases": cases.app, "traces": traces.app, "workflow": workflow.app}


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if arguments is None:
        collect_rarely()
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logging.getLogger("skillgrow").handlers = [_Warnings()]
    use_language(_project_language)
    try:
        _build(arguments[0] if arguments else "")(arguments, prog_name="skillgrow")
    except SkillGrowError as error:
        _fail(error.message, error.exit_code, arguments)
    except (
        FileNotFoundError,
        FileExistsError,
        PermissionError,
        IsADirectoryError,
        NotADirectoryError,
    ) as error:
        _fail(f"{error.filename}: {error.strerror}.\nCheck the path and its permissions.", 2, arguments)
    except (OSError, sqlite3.Error) as error:
        hint = "Free some disk space or run `skillgrow doctor`; `evolve --resume` continues a run."
        _fail(f"Reading or writing failed: {error}.\n{hint}", 3, arguments)
    sys.exit(0)


def _project_language() -> str:
    from skillgrow.project.project import Project

    try:
        project = Project.find()
    except (SkillGrowError, OSError):  # The command itself reports settings that it cannot read.
        return "en"
    return (project.config.language if project else None) or "en"


def _build(command: str) -> typer.Typer:
    app = typer.Typer(
        help="Turn an Agent Skill's failures into its next version, and show that it is better.",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_options)
    for name, function in _COMMANDS.items():
        app.command(name)(function)
    for name, group in _GROUPS.items():
        app.add_typer(group, name=name)
    if command not in (*_COMMANDS, *_GROUPS, "--version"):
        _add_scenario_commands(app, command)
    return app


def _add_scenario_commands(app: typer.Typer, command: str) -> None:
    """Only the group that is asked for is loaded, unless all must be listed."""
    groups: dict[str, list[metadata.EntryPoint]] = {}
    for entry in sorted(metadata.entry_points(group="skillgrow.commands"), key=lambda entry: entry.name):
        groups.setdefault(entry.name.partition(".")[0], []).append(entry)
    for name in [command] if command in groups else groups:
        parts: list[typer.Typer] = [entry.load() for entry in groups[name]]
        summary = " ".join(part.info.help for part in parts if isinstance(part.info.help, str))
        group = typer.Typer(help=summary, no_args_is_help=True)
        for part in parts:
            group.registered_commands += part.registered_commands
            group.registered_groups += part.registered_groups
        app.add_typer(group, name=name)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"skillgrow {metadata.version('skillgrow')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def _fail(message: str, code: int, arguments: Sequence[str]) -> NoReturn:
    terminal.warn(message, "red")
    if "--json" in arguments:
        terminal.print_json({"error": message, "exit_code": code})
    sys.exit(code)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        terminal.warn(record.getMessage() if record.args else record.msg)
