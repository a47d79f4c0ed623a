"""The `[skills.NAME.sandbox]` table."""

from typing import Literal

from pydantic import Field

from skillgrow.records import Record


class SandboxConfig(Record):
    type: Literal["process", "bubblewrap", "docker"] = "process"
    timeout: float = Field(default=300, gt=0)
    env: tuple[str, ...] = ()
    """Names of the environment variables to pass in."""
    allow_unsandboxed: tuple[Literal["scripts", "shell"], ...] = ()
    """What may run without isolation: a candidate's changed `scripts`, or a model's `shell`."""
