"""What was measured, in one shape whether it came from a report or from a live run."""

from typing import Literal

from pydantic import Field

from skillgrow.kit import Record, Sentence

Status = Literal["passed", "failed", "skipped"]
Metric = Literal["device", "latency", "primary"]
"""All kernels' time a call, the call's time on a clock, or one kernel's time; the most telling first."""


class PrecisionCase(Record):
    """One comparison with the reference, or a report's `summary` of many."""

    variant: str = ""
    """The implementation. Empty where a report does not say, and then it counts for every candidate."""
    name: str = ""
    dtype: str = ""
    shape: str = ""
    status: Status
    special: str = ""
    """The special value behind a failure, such as `NaN`."""
    detail: str = ""
    summary: bool = False
    source: str = ""
    timed_out: bool = False
    """A command was stopped at one of the sandbox's limits."""


class Timing(Record):
    variant: str
    case: str = ""
    metric: Metric = "latency"
    orders: tuple[tuple[float, ...], ...]
    """Microseconds a call: the samples of the forward and the reverse order, or of one unknown order."""
    kernels: float | None = None
    """Launched in one call."""


class Pair(Record):
    baseline: Timing
    candidate: Timing
    adjacent: bool = False
    """Each of the candidate's samples was taken next to the baseline's sample of the same index."""
    verified: bool = False
    """Every timed call had new inputs and its output was checked, so any speed-up is real."""


class Objection(Record):
    """Why a candidate's measurements cannot be trusted. Unless it `rejects`, it leaves them unproven."""

    text: Sentence
    rejects: bool = False


class Pipes(Record):
    """How busy each pipe of the working core was, from 0 to 1, the busiest first."""

    source: str
    kernel: str
    core: str
    ratios: dict[str, float]
    limiting: str | None
    suggestion: str


class Measured(Record):
    precision: list[PrecisionCase] = Field(default_factory=list)
    pairs: list[Pair] = Field(default_factory=list)
    timings: list[Timing] = Field(default_factory=list)
    """Those that their report does not pair."""
    pipes: list[Pipes] = Field(default_factory=list)
    objections: list[Objection] = Field(default_factory=list)

    def __add__(self, other: "Measured") -> "Measured":
        return Measured(**{name: items + getattr(other, name) for name, items in self})
