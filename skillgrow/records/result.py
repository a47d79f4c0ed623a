"""What an execution produced, and how it scored."""

from typing import Literal

from pydantic import Field, JsonValue

from skillgrow.files.hashing import digest
from skillgrow.records.base import Record, Sentence
from skillgrow.records.case import Case, Split
from skillgrow.records.trajectory import Trajectory
from skillgrow.records.usage import Usage

Box = tuple[float, float, float, float]


class Output(Record):
    """The product of one execution."""

    value: JsonValue = None
    files: dict[str, bytes] = Field(default_factory=dict)
    """The files that the skill wrote, by relative POSIX path."""
    exit_code: int | None = None
    log: str = ""
    """The end of standard error. It is shown with a failure, and never graded."""
    failure: Sentence | None = None
    """Why the skill did not finish: its own crash or timeout. Such an output scores 0."""
    timed_out: bool = False
    """It was stopped at a limit on time or resources, so a less busy machine may give another result."""
    triggered: bool | None = None
    """Whether the agent loaded the skill, where the runner can tell."""
    trajectory: Trajectory | None = None
    usage: Usage = Usage()


class Evidence(Record):
    """A place that a reader can go and look at."""

    source: str
    """A file's name, a case id or a trajectory id."""
    quote: str = ""
    page: int | None = None
    """Counted from 1."""
    bbox: Box | None = None
    """Left, top, right and bottom, in points from the page's top left corner."""
    row: int | None = None
    step: int | None = None
    """An index into the trajectory's steps."""

    @property
    def id(self) -> str:
        return "e-" + digest(self.model_dump(exclude_defaults=True))[:10]


class Check(Record):
    """One graded fact about an output. Its id is the same on every version of the skill."""

    id: str
    score: float = Field(ge=0, le=1)
    layer: Literal["contract", "structure", "truth"] = "truth"
    problem: Literal["missing", "wrong"] | None = None
    """How a score below 1 came about. Wrong is worse than missing; None counts as wrong."""
    weight: float = Field(default=1, ge=0)
    """A check of weight 0 leaves the case's score alone, but it can still fail or be broken."""
    required: bool = False
    measurement: float | None = None
    expected: JsonValue = None
    actual: JsonValue = None
    message: Sentence = ""
    evidence: tuple[Evidence, ...] = ()
    details: dict[str, JsonValue] = Field(default_factory=dict)
    """Whatever a scorer wants to pass to its own judge and view."""

    @property
    def passed(self) -> bool:
        return self.score >= 1

    @property
    def wrong(self) -> bool:
        return not self.passed and self.problem != "missing"


class CaseResult(Record):
    """One case, executed once and scored."""

    case: Case
    output: Output = Output()
    checks: tuple[Check, ...] = ()
    error: str | None = None
    """Why the case's input could not be read. It is then left out of every score."""

    @property
    def split(self) -> Split:
        return self.case.split or "train"

    @property
    def score(self) -> float | None:
        """The weighted mean of the checks, or 0 when a required one failed. None for an error."""
        if self.error is not None:
            return None
        if any(check.required and not check.passed for check in self.checks):
            return 0.0
        total = sum(check.weight for check in self.checks)
        if not total:
            return float(all(check.passed for check in self.checks))
        return sum(check.weight * check.score for check in self.checks) / total

    @property
    def status(self) -> Literal["passed", "failed", "error"]:
        if self.error is not None:
            return "error"
        return "passed" if all(check.passed for check in self.checks) else "failed"
