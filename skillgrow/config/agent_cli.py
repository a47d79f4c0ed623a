"""Settings of an agent CLI that runs the skill."""

from pathlib import PurePosixPath
from typing import Literal

from pydantic import Field, field_validator

from skillgrow.records import Record


class AgentCliConfig(Record):
    type: Literal["claude-code", "codex", "openclaw", "msagent"]
    """`"claude-code"`, `"codex"`, `"openclaw"` or `"msagent"`."""
    executable: str | None = None
    """The program's path. Set it if PATH holds a version manager's shim."""
    arguments: tuple[str, ...] = ()
    """More options for its command line."""
    login: tuple[str, ...] = ()
    """Files of your home folder to copy into the agent's empty one."""
    price: float | None = Field(default=None, ge=0)
    """US dollars for one execution, in place of the estimate."""
    agent: str = Field(default="Profiler", pattern=r"^[\w-]+$")
    """Which of msAgent's agents runs the skill."""

    @field_validator("login")
    @classmethod
    def _check_login(cls, files: tuple[str, ...]) -> tuple[str, ...]:
        if any(not name.startswith("~/") or ".." in PurePosixPath(name).parts for name in files):
            raise ValueError("give files under your home folder, such as ~/.codex/auth.json")
        return files
