"""Settings of the built-in agent."""

from typing import Literal

from pydantic import Field

from skillgrow.records import Record


class AgentConfig(Record):
    """`agent` has tools and loads the skill on demand. `chat` is one turn, with the skill as its prompt."""

    type: Literal["agent", "chat"] = "agent"
    """Or `"chat"`."""
    max_steps: int = Field(default=30, gt=0)
    """Replies of the model for one task. More fails the case."""
    tools: tuple[Literal["read", "write", "shell"], ...] | None = None
    """Some of `read`, `write` and `shell`. Unset: all, but replay has a shell only in a real sandbox."""
    mcp: str | None = None
    """A JSON file with an `mcpServers` object, relative to the project."""
    allow: tuple[str, ...] = ()
    """What `skillgrow run` may do without asking."""
