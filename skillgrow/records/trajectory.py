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
    """The call is marked as failed. On a system step: the agent's runtime reported an error."""
    skill: str | None = None
    """The skill that was active."""
    speaker: str | None = None
    """The sub-agent or named participant, where there are several."""
    position: int | None = None
    """Where it is in the source, counted from 1: the line, or the item in a document's list."""
    event: str | None = None
    """The agent's own id for the record. A forked session repeats it, and the step then counts once."""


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
    reward: float | None = None
    feedback: tuple[str, ...] = ()
    """What a verifier or a person said was wrong, such as the names of failed tests."""
    task_id: str = ""
    """Shared by the runs of one task."""
    session: str = ""
    """The agent's own id for the run. Two formats of one run have the same."""
    digest: str = ""
    """The hash of an imported run's content, whatever its file is called."""
    unparseable_lines: int = 0
    """Lines that were not JSON objects: cut off, or another program's output."""
    foreign_lines: int = 0
    """JSON objects that do not belong to the format."""

    @property
    def tool_calls(self) -> int:
        return sum(step.kind == "tool" for step in self.steps)

    @property
    def failed_calls(self) -> int:
        return sum(step.kind == "tool" and step.failed for step in self.steps)
