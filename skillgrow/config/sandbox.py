"""The `[skills.NAME.sandbox]` table."""

from typing import Literal

from pydantic import Field

from skillgrow.records import Record


class SandboxConfig(Record):
    type: Literal["process", "bubblewrap", "docker"] = "process"
    """Or `"bubblewrap"` or `"docker"`."""
    timeout: float = Field(default=300, gt=0)
    """Seconds for one command."""
    memory_mb: int = Field(default=4096, ge=16)
    """For a command and everything that it starts."""
    processes: int = Field(default=1024, ge=8)
    """Processes and threads at one time."""
    output_mb: int = Field(default=64, gt=0)
    """For standard output, and again for standard error."""
    disk_mb: int = Field(default=2048, gt=0)
    """For the execution's folder, inputs included."""
    env: tuple[str, ...] = ()
    """Names of the environment variables to pass in. No other gets in."""
    network: bool = False
    """Share the machine's network, loopback included. `process` always does."""
    readable: tuple[str, ...] = ()
    """More files and folders to show read-only. Absolute, or starting with `~`."""
    hidden: tuple[str, ...] = ()
    """Files and folders to hide, even under a readable one."""
    devices: tuple[str, ...] = ()
    """Devices to pass in. Under bubblewrap this also shows `/sys`, read-only."""
    image: str = "python:3.13-slim"
    """The image that `docker` runs. It is never pulled for you."""
    allow_unsandboxed: tuple[Literal["scripts", "shell"], ...] = ()
    """What may run without isolation: a candidate's changed `scripts`, or a model's `shell`."""
