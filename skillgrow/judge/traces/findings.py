"""What a detector is given, and what it reports."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillgrow.judge.traces.recovery import Recovery
from skillgrow.records import Fault, Trajectory
from skillgrow.skill import Skill


@dataclass(frozen=True)
class Run:
    """One trajectory, seen from the skill that is being diagnosed."""

    name: str
    """The id of the trace, or of the case that was replayed."""
    trace: Trajectory
    skill: Skill
    folder: Path

    def is_ours(self, skill_name: str | None) -> bool:
        return skill_name in (self.skill.name, self.skill.folder_name)

    @cached_property
    def task(self) -> str:
        """The same for all runs of one task, and empty where nothing says which task it was."""
        return self.trace.task_id or " ".join(self.trace.task.split())

    @cached_property
    def skills_used(self) -> list[str]:
        return list(dict.fromkeys(step.skill for step in self.trace.steps if step.skill))

    @cached_property
    def calls(self) -> list[int]:
        return [index for index, step in enumerate(self.trace.steps) if step.kind == "tool"]

    def fault_at(self, index: int) -> Fault:
        """Where a trace names no skill at all, the user's word that it is this skill's is taken."""
        active = self.trace.steps[index].skill
        if self.is_ours(active) or not self.skills_used:
            return "skill"
        return "environment" if active else "agent"

    @property
    def last_word(self) -> int:
        """The agent's last message or, failing that, the last step."""
        spoken = [index for index, step in enumerate(self.trace.steps) if step.kind == "assistant"]
        return spoken[-1] if spoken else len(self.trace.steps) - 1


@dataclass(frozen=True)
class Finding:
    """One sighting of a cause. Those that agree in cause, key and fault become one diagnosis."""

    category: str
    cause: str
    summary: str
    suggestion: str
    steps: tuple[int, ...]
    """The decisive one first."""
    fault: Fault
    key: str = ""
    terms: tuple[str, ...] = ()
    """Names that the lines of SKILL.md concerned would hold, the most telling first."""
    about: str = ""
    """Prose that those lines would share words with, where no name is known."""
    lines: tuple[int, ...] = ()
    """The lines concerned, where the detector knows them."""
    recovery: Recovery | None = None
