"""Runners for the workers to import."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from skillgrow.errors import InputError
from skillgrow.records import Output


def describe(path):
    if path.is_dir():
        return {entry.name: describe(entry) for entry in path.iterdir()}
    return [path.read_text("utf-8"), bool(path.stat().st_mode & 0o100)]


@dataclass
class Echo:
    """Returns everything that it was given."""

    concurrency: str = "threads"
    deterministic = True
    fingerprint = "echo"

    def __call__(self, skill, task):
        for path in task.files:
            if not path.exists():
                raise InputError("no such file.", file=path, hint="Correct the case.")
        given = [[path.name, describe(path)] for path in (skill, *task.files, *task.companions)]
        return Output(value=[task.input, given, len(task.files)], files={"out.bin": b"\xff\x00"})


@dataclass
class Held(Echo):
    """Says in `signals` which process it runs in, and waits there until the test lets it go."""

    signals: Path = Path()

    def __call__(self, skill, task):
        (self.signals / str(os.getpid())).touch()
        while not (self.signals / "go").exists():
            time.sleep(0.02)
        return super().__call__(skill, task)


class Timed(Echo):
    def __call__(self, skill, task):
        start = time.monotonic()
        time.sleep(0.05)
        return Output(value=[start, time.monotonic(), os.getpid()])
