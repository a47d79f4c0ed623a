"""What differs from one agent CLI to the next."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from skillgrow.records import Completed, Trajectory
from skillgrow.runners.agent_cli.launch import Launch


@dataclass(frozen=True)
class Ending:
    completed: Completed
    trace: str
    """The transcript, in the agent's own format."""
    answer: str | None = None
    """None if the agent never finished."""
    error: str | None = None
    """Why it stopped, in its own words."""


class Preset(ABC):
    program: ClassVar[str]
    skills_folder: ClassVar[str]
    """Where it looks for a project's skills."""
    mention: ClassVar[str]
    """How a prompt tells it to use a skill."""
    inlines_mention: ClassVar[bool] = False
    """A mention loads the skill without a tool call."""
    needs_model: ClassVar[bool] = False

    @abstractmethod
    def run(self, launch: Launch, prompt: str) -> Ending: ...

    def found(self, launch: Launch, name: str, trajectory: Trajectory) -> bool:
        """Whether it offered the skill to its model."""
        return name in trajectory.skills


def events(text: str) -> Iterator[dict[str, Any]]:
    """The JSON objects among lines that may be mixed with a log, or cut off."""
    for line in text.split("\n"):
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(event, dict):
            yield event
