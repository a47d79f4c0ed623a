"""Settings of the built-in agent."""

from typing import Literal

from pydantic import Field

from skillgrow.records import Record


class AgentConfig(Record):
    """`agent` has tools and loads the skill on demand. `chat` is one turn, with the skill as its prompt."""

    type: Literal["agent", "chat"] = "agent"
    max_steps: int = Field(default=30, gt=0)
