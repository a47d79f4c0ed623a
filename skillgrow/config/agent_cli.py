"""Settings of an agent CLI that runs the skill."""

from pathlib import PurePosixPath
from typing import Literal

from pydantic import Field, field_validator

from skillgrow.records import Record


class AgentCliConfig(Record):
    type: Literal["claude-code", "codex", "openclaw", "msagent"]
    executable: str | None = None
    """The program, where it is not on PATH under its usual name."""
    arguments: tuple[str, ...] = ()
    """More options for its command line."""
    login: tuple[str, ...] = ()
    """Files of your home folder to copy into the agent's empty one, such as `~/.codex/auth.json`."""
    price: float | None = Field(default=None, ge=0)
    """US dollars for one execution, where you know better than the estimate."""
    agent: str = Field(default="Profiler", pattern=r"^[\w-]+$")
    """Which of msAgent's agents runs the skill."""

    @field_validator("login")
    @classmethod
    def _check_login(cls, files: tuple[str, ...]) -> tuple[str, ...]:
        if any(not name.startswith("~/") or ".." in PurePosixPath(name).parts for name in files):
            raise ValueError("give files under your home folder, such as ~/.codex/auth.json")
        return files
