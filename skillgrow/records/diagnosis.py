"""Failures, and the judge's account of them."""

from typing import Literal

from pydantic import Field, JsonValue

from skillgrow.files.hashing import digest
from skillgrow.records.base import Record, Sentence
from skillgrow.records.result import CaseResult, Evidence
from skillgrow.records.trajectory import Trajectory

Fault = Literal["skill", "agent", "environment", "expectation"]


class Failure(Record):
    """A train case that scored below 1, or an imported trace.

    Traces of runs that passed are handed over too, since a judge learns by comparing with them.
    """

    result: CaseResult | None = None
    trace: Trajectory | None = None


class Diagnosis(Record):
    """One cause, with the failures that it explains."""

    category: str
    """The broad kind, such as `output_format` or `field_extraction`."""
    cause: str
    """The specific kind, such as `unknown_label`."""
    summary: Sentence = ""
    """What went wrong, in a sentence."""
    fault: Fault = "skill"
    """Only a fault of the skill leads to a patch."""
    cases: tuple[str, ...] = ()
    """Ids of the cases or traces that it explains."""
    evidence: tuple[Evidence, ...] = ()
    skill_lines: tuple[int, ...] = ()
    """The lines of SKILL.md concerned, counted from 1."""
    suggestion: Sentence = ""
    details: dict[str, JsonValue] = Field(default_factory=dict)
    """Whatever a judge wants to pass to its own proposer."""

    @property
    def id(self) -> str:
        return "d-" + digest(self.category, self.cause, self.summary, self.cases)[:8]
