"""What an agent did, in one shape whatever tool recorded it."""

from typing import Literal

from pydantic import JsonValue

from skillgrow.records.base import Record
from skillgrow.records.usage import Usage


class Step(Record):
    """A message, or one tool call together with its result. A step's number is its index."""

    kind: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    """The message, or the tool's result."""
    tool: str | None = None
    arguments: JsonValue = None
    failed: bool = False
    skill: str | None = None
    """The skill that was active."""


class Trajectory(Record):
    id: str
    format: str
    source: str = ""
    task: str = ""
    """The prompt, where the format records it."""
    steps: tuple[Step, ...] = ()
    skills: tuple[str, ...] = ()
    """The skills that the agent had to choose from."""
    outcome: Literal["passed", "failed", "unknown"] = "unknown"
    usage: Usage = Usage()
