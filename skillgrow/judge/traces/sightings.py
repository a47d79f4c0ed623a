"""What a detector is given, and what it reports."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from skillgrow.judge.traces.recovery import Recovery
from skillgrow.records import Fault, Step, Trajectory
from skillgrow.skill import Skill
from skillgrow.traces.run import SUB_AGENT


@dataclass(frozen=True)
class TracedRun:
    """One trajectory, seen from the skill that is being diagnosed."""

    name: str
    """The id of the trace, or of the case that was replayed."""
    trace: Trajectory
    skill: Skill
    folder: Path

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.trace.steps

    def is_ours(self, skill_name: str | None) -> bool:
        return skill_name in (self.skill.name, self.skill.folder_name)

    @cached_property
    def task(self) -> str:
        """The same for all runs of one task, and empty where nothing says which task it was."""
        return self.trace.task_id or " ".join(self.trace.task.split())

    @cached_property
    def skills_used(self) -> list[str]:
        return list(dict.fromkeys(step.skill for step in self.steps if step.skill))

    @cached_property
    def calls(self) -> list[int]:
        return [index for index, step in enumerate(self.steps) if step.kind == "tool"]

    @cached_property
    def lacked_skill(self) -> bool:
        """The agent had a list of skills, and this one was not on it."""
        offered = self.trace.skills
        return bool(offered) and not any(map(self.is_ours, (*offered, *self.skills_used)))

    def fault_at(self, index: int) -> Fault:
        """Where a trace names no skill at all, the user's word that it is this skill's is taken."""
        active = self.steps[index].skill
        if self.is_ours(active) or not (self.skills_used or self.lacked_skill):
            return "skill"
        return "environment" if active else "agent"

    @property
    def last_word(self) -> int:
        """The agent's last message or, failing that, the last step."""
        spoken = [
            i for i, step in enumerate(self.steps) if step.kind == "assistant" and step.speaker != SUB_AGENT
        ]
        return spoken[-1] if spoken else len(self.steps) - 1


@dataclass(frozen=True)
class Sighting:
    """A cause, seen once. Those that agree in cause, key and fault become one diagnosis."""

    category: str
    cause: str
    summary: str
    suggestion: str
    steps: tuple[int, ...]
    """The decisive one first."""
    fault: Fault
    key: str = ""
    lines: tuple[int, ...] = ()
    """The lines of SKILL.md concerned."""
    recovery: Recovery | None = None
    tells: Literal["always", "if_repeated"] = "always"
    """Whether one run is enough for it to tell the author something."""
