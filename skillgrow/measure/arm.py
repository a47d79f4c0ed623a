"""An arm is what gets measured. An observation is one execution of an arm on a case."""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from skillgrow.protocols import Runner
from skillgrow.records import Case, CaseResult, Output
from skillgrow.skill import Tree

NO_SKILL = Tree({})

# An arm's observations of a case are numbered within a series. A job names its number, so whatever was
# observed before is found again for free, and more budget goes on from there.
CACHE = ""
"""A deterministic arm's one answer."""
SEARCH = "search"
"""What a search chose its patches by. It flatters them, so it is never evidence."""
EVIDENCE = "evidence"
"""What gates and comparisons decide on."""


@dataclass(frozen=True)
class Arm:
    """A skill's files, or none, with the runner that executes them."""

    tree: Tree
    runner: Runner
    engine: str
    """The hash of the runner and all that it depends on."""
    noisy: bool
    """Whether the runner or the grader can give another result on a repeat."""


class Job(NamedTuple):
    arm: Arm
    case: Case
    series: str = CACHE
    sample: int | None = 0
    """None asks for a new observation at the end of the series."""


class Observation(CaseResult):
    id: int | None = Field(default=None, exclude=True)
    """Its row in the store. An input that could not be read has none."""

    def slim(self) -> "Observation":
        """Without the output, which can be far larger than its checks. `Harness.whole` brings it back."""
        return self.model_copy(update={"output": Output(usage=self.output.usage)})
