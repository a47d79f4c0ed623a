"""The `[skills.NAME.runner]` table. Its `type` says which of these it is."""

from typing import Annotated, Literal

from pydantic import Field

from skillgrow.config.agent import AgentConfig
from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.records import Record


class CommandConfig(Record):
    """A program, as a list of arguments. `{skill}`, `{input}` and `{project}` are filled in."""

    type: Literal["command"] = "command"
    command: tuple[str, ...] = Field(min_length=1)
    timeout: float | None = Field(default=None, gt=0)
    deterministic: bool = False


class PythonConfig(Record):
    """A function, as `module:name` or `path/to/file.py:name`."""

    type: Literal["python"] = "python"
    function: str
    deterministic: bool = False


RunnerConfig = Annotated[
    CommandConfig | PythonConfig | AgentConfig | AgentCliConfig, Field(discriminator="type")
]
