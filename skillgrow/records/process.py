"""A subprocess to start in a sandbox, and how it ended."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from skillgrow.records.base import Record

Limit = Literal["time", "memory", "output", "processes", "disk"]


class Command(Record):
    """Every path is absolute, and is the same inside the sandbox as outside."""

    argv: tuple[str, ...]
    workdir: Path
    """The current folder, and the only one that may be written."""
    readable: tuple[Path, ...] = ()
    """Files and folders that the command may read, beside the system's programs."""
    env: dict[str, str] = Field(default_factory=dict)
    """Added to a clean environment."""
    stdin: str = ""
    timeout: float | None = None
    """Seconds. The sandbox's own setting applies where this is None."""


class Completed(Record):
    exit_code: int
    stdout: str
    stderr: str
    seconds: float
    limit: Limit | None = None
    """The limit that ended the command, if one did."""
