"""Work that a page starts. It is a command in a process of its own, so it outlives the page."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from dashboard import access
from skillgrow.project.project import Subject
from skillgrow.store.runs import Run

_ERROR_BYTES = 4000


@dataclass(frozen=True)
class Work:
    arguments: Sequence[str]
    process: subprocess.Popen[bytes]
    errors: IO[bytes]
    ended_before: frozenset[str]
    """The runs that were there when it began, apart from one that it resumes."""

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def made(self, runs: Sequence[Run]) -> bool:
        return any(run.id not in self.ended_before for run in runs)

    def complaint(self) -> str:
        """What it printed last, if it ended with an error."""
        if not self.process.poll():
            return ""
        self.errors.seek(0)
        return self.errors.read()[-_ERROR_BYTES:].decode(errors="replace").strip()


_latest: dict[tuple[Path, str], Work] = {}
_starting = threading.Lock()


def latest(subject: Subject) -> Work | None:
    """The last work that this server started for a skill."""
    return _latest.get((subject.project.root, subject.name))


def start(subject: Subject, verb: str, positions: Sequence[str], options: Sequence[str]) -> bool:
    """False if other work on the skill is under way. The same work, asked for twice, starts once."""
    arguments = [verb, *options, "--yes", "--", subject.name, *positions]
    with _starting:
        runs, last = subject.store.runs.all(subject.name), latest(subject)
        if last and last.alive:
            return last.arguments == arguments
        if any(run.state == "running" for run in runs):
            return False
        environment = {name: text for name, text in os.environ.items() if name != access.PASSWORD_VARIABLE}
        errors = tempfile.TemporaryFile()  # noqa: SIM115  It stays open until other work takes its place.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "skillgrow", *arguments],
            cwd=subject.project.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
        )
        if last:
            last.errors.close()
        earlier = frozenset(run.id for run in (runs[1:] if "--resume" in options else runs))
        _latest[subject.project.root, subject.name] = Work(arguments, process, errors, earlier)
    return True
