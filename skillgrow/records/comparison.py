"""What a run of `compare` found."""

from typing import Literal

from skillgrow.records.base import Record, Sentence
from skillgrow.records.case import Unreadable
from skillgrow.records.run import Change, Scores, Settle
from skillgrow.records.usage import Usage

ComparisonOutcome = Literal["better", "worse", "undecided"]


class CaseScores(Record):
    """One case's mean score on each arm."""

    case: str
    a: float
    b: float
    repeats: int


class Comparison(Record):
    """B measured against A."""

    run: str
    skill: str
    a: str
    b: str
    outcome: ComparisonOutcome
    reason: Sentence
    gain: float | None = None
    """B's mean score less A's."""
    scores: Scores = Scores()
    cases: tuple[CaseScores, ...] = ()
    changes: tuple[Change, ...] = ()
    worse: tuple[str, ...] = ()
    """The cases in which B surely breaks a check."""
    uninformative: tuple[str, ...] = ()
    """Where one arm is no skill: the cases that always passed without it."""
    usage_a: Usage = Usage()
    usage_b: Usage = Usage()
    """What each arm used, over the same executions."""
    executions: int = 0
    """New ones. Earlier observations count, and cost nothing."""
    budget: int = 0
    usage: Usage = Usage()
    settle: Settle | None = None
    next: str = ""
    """The command that would settle it."""
    drafted: int = 0
    cautions: tuple[Sentence, ...] = ()
    unreadable: tuple[Unreadable, ...] = ()
