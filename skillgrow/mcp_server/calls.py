"""Carrying out one tool call: in a thread, inside the project, with progress, until it is cancelled."""

import os
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import anyio
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from skillgrow.errors import InputError, SkillGrowError
from skillgrow.files.folders import files_under
from skillgrow.files.validation import suggest
from skillgrow.measure.session import Observer, Stopped
from skillgrow.project.project import Project, Subject
from skillgrow.report.page import spent
from skillgrow.store.runs import Progress
from skillgrow.wording import phrase

_Answer = TypeVar("_Answer")

_SECONDS_BETWEEN_REPORTS = 0.5


class _Relay(Observer):
    """Carries progress out of the worker thread, and a cancellation into it."""

    def __init__(self, context: Context[Any, Any]) -> None:
        self.cancelled = False
        self._context = context
        self._run = ""
        self._latest: Progress | None = None
        self._sent = -1.0

    def started(self, run: str) -> None:
        self._run = run

    def progress(self, progress: Progress) -> None:
        if self.cancelled:
            raise Stopped
        self._latest = progress

    async def report(self) -> None:
        """The protocol wants a figure that only rises."""
        if (now := self._latest) and now.share > self._sent:
            self._sent = now.share
            message = f"{self._run} {now.stage}: {spent(now.executions, now.budget, now.usage)}"
            await self._context.report_progress(now.share, 1, message.strip())

    async def keep_reporting(self) -> None:
        while True:
            await anyio.sleep(_SECONDS_BETWEEN_REPORTS)
            await self.report()


def in_project(work: Callable[[Project], _Answer]) -> _Answer:
    """The project is opened for each call, so that a change to its settings needs no restart."""
    try:
        with Project.require() as project:
            os.chdir(project.root)  # A client's relative paths start there.
            return work(project)
    except (SkillGrowError, OSError, sqlite3.Error) as error:
        raise ToolError(str(error)) from error
    except Stopped as stop:
        raise ToolError("The run was stopped. Its finished executions are kept.") from stop


async def long_call(context: Context[Any, Any], work: Callable[[Project, Observer], _Answer]) -> _Answer:
    """Once the client cancels or leaves, the run stops when an execution next finishes."""
    relay = _Relay(context)
    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(relay.keep_reporting)
            answer = await anyio.to_thread.run_sync(
                in_project, lambda project: work(project, relay), abandon_on_cancel=True
            )
            tasks.cancel_scope.cancel()
    except ExceptionGroup as group:
        raise group.exceptions[0] from group.exceptions[0].__cause__
    finally:
        relay.cancelled = True
    await relay.report()
    return answer


def skill_named(project: Project, name: str) -> Subject:
    """Only a skill that the project knows. The command line would take any folder."""
    known = project.skills() | project.deleted_skills()
    if name not in known:
        hint = suggest(name, known) if known else phrase("Adopt one with `skillgrow init . --skill PATH`.")
        raise InputError(phrase('there is no skill "{name}".', name=name), hint=hint)
    return project.skill(name)


def inside(project: Project, name: str) -> Path:
    """A path from the project's root. Neither it nor a link below it may lead out of the project."""
    path = project.root / name
    _check_inside(project, path, name)
    for folder, folders, files in os.walk(path):
        for entry in (*folders, *files):
            _check_inside(project, Path(folder, entry), name)
    for file in files_under(path):  # A link that stays inside may lead to one that does not.
        _check_inside(project, file, name)
    return path


def _check_inside(project: Project, path: Path, name: str) -> None:
    if "\0" in name or not Path(os.path.realpath(path)).is_relative_to(project.root):
        raise InputError(
            phrase("this leads out of the project."),
            file=name,
            hint=phrase("Copy it into the project, or use the command line."),
        )
