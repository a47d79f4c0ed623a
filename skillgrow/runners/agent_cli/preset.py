"""What differs from one agent CLI to the next."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from skillgrow.records import Completed, Trajectory, Usage
from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.skill import Skill


@dataclass(frozen=True)
class Ending:
    """How one run of the agent ended."""

    completed: Completed
    trace: str
    """The transcript, in the agent's own format."""
    answer: str | None = None
    """None if the agent never finished."""
    error: str | None = None
    """Why it stopped, in its own words."""
    cached_tokens: int = 0
    """The input tokens that the provider read from its cache."""
    unlisted: Usage = field(default_factory=Usage)
    """Sub-agents' tokens that the transcript leaves out."""


class Placed(NamedTuple):
    """A skill, copied to where the agent looks."""

    skill: Skill
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name


class SkillMention(NamedTuple):
    """The start of a prompt that tells the agent to use a skill."""

    text: str = ""
    loads: bool = False
    """The agent puts the skill's body into the prompt, so its transcript shows no call that loads it."""


class Preset(ABC):
    program: ClassVar[str]
    skills_folder: ClassVar[str]
    """Where it looks for a project's skills."""
    needs_model: ClassVar[bool] = False

    @abstractmethod
    def run(self, launch: Launch, prompt: str) -> Ending: ...

    @abstractmethod
    def mention(self, placed: Placed) -> SkillMention: ...

    def folder_name(self, skill: Skill) -> str:
        return skill.name

    def found(self, launch: Launch, placed: Placed, trajectory: Trajectory) -> bool:
        """Whether it offered the skill to its model."""
        return placed.name in trajectory.skills


def events(text: str) -> Iterator[dict[str, Any]]:
    """The JSON objects among lines that may be mixed with a log, or cut off."""
    for line in text.split("\n"):
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(event, dict):
            yield event
