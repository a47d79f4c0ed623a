"""An arm is what gets measured. An observation is one execution of an arm on a case."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import Field

from skillgrow.protocols import Runner
from skillgrow.records import Case, CaseResult, Check, Output
from skillgrow.skill import Tree
from skillgrow.store.rulings import is_model_graded

NO_SKILL = Tree({})

# An arm's observations of a case are numbered within a series. A job names its number, so whatever was
# observed before is found again for free, and more budget goes on from there.
CACHE = ""
"""A deterministic arm's one answer."""
SEARCH = "search"
"""What a search chose its patches by. It flatters them, so it is never evidence."""
EVIDENCE = "evidence"
"""What gates and comparisons decide on."""

_NO_FIELDS: set[str] = set()
"""Shared by all slim checks. A record's own set of the fields that it was given is half of its size."""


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
        """Only what a search or a gate counts: no output, and no check's message, evidence or details.

        `Harness.whole` brings them back from the store.
        """
        checks = self.checks if self.id is None else tuple(map(_slim_check, self.checks))
        return self.model_copy(update={"output": Output(usage=self.output.usage), "checks": checks})

    def restored(self, output: Output, stored: Sequence[Check]) -> "Observation":
        """A slim observation with its output and its stored checks."""
        both = zip(self.checks, stored, strict=True)
        checks = tuple(held if is_model_graded(held) else full for held, full in both)
        return self.model_copy(update={"output": output, "checks": checks})


def _slim_check(check: Check) -> Check:
    """A model's grade stays whole, since it may hold a person's ruling that the stored one lacks."""
    if is_model_graded(check) or not (check.message or check.evidence or check.details):
        return check
    fields: dict[str, Any] = vars(check) | {"message": "", "evidence": (), "details": {}}
    return Check.model_construct(_NO_FIELDS, **fields)
