"""What a run of `evolve` found."""

from typing import Literal

from pydantic import Field, JsonValue

from skillgrow.records.base import Record, Sentence
from skillgrow.records.case import Split, Unreadable
from skillgrow.records.diagnosis import Diagnosis
from skillgrow.records.patch import Patch
from skillgrow.records.usage import Usage

Verdict = Literal["accepted", "needs_review", "rejected", "no_change"]
Goal = Literal["better", "shorter"]


class Scores(Record):
    """Both versions' mean score on one set of cases. None is a figure that was not measured."""

    cases: int = 0
    baseline: float | None = None
    candidate: float | None = None
    gain: float | None = None
    low: float | None = None
    high: float | None = None
    """The gain's 95% interval, with the group as the unit."""
    p: float | None = None
    repeats: int = 1


class Change(Record):
    """A check whose result differs between two versions. With repeats, the scores are means."""

    case: str
    split: Split
    check: str
    kind: Literal["broken", "now_wrong", "fixed"]
    """`now_wrong` was missing and is now wrong."""
    before: float
    after: float
    vital: bool = False
    """The case is critical or the check is required."""
    expected: JsonValue = None
    was: JsonValue = None
    now: JsonValue = None


class Settle(Record):
    """What would settle an open question: more executions or, where they cannot, more cases."""

    executions: int = 0
    dollars: float | None = None
    """The rough price of those executions, where it is known."""
    cases: int = 0
    """New held-out cases."""


class TurnedDown(Record):
    """A person's earlier decision against a change."""

    version: str
    action: Literal["rejected", "rolled_back", "dropped"]
    note: str = ""


class Decision(Record):
    """The gate's word on a finalist."""

    verdict: Verdict
    reason: Sentence
    gate: Literal["deterministic", "noisy", "few_cases", "none"] = "none"
    holdout: Scores = Scores()
    train: Scores = Scores()
    changes: tuple[Change, ...] = ()
    """Harm first."""
    worse: tuple[str, ...] = ()
    """The cases that got reliably worse."""
    settle: Settle | None = None
    doubts: tuple[Sentence, ...] = ()
    """Reasons why a person must look, which more executions would not remove."""


class Trial(Record):
    """What became of one proposed patch."""

    patch: Patch
    outcome: Literal["kept", "dropped", "refused", "undecided"]
    why: Sentence
    mends: tuple[str, ...] = ()
    """The train cases that need it. Where `worth` is None, only some that it was seen to mend."""
    worth: float | None = None
    """The score that it adds on the train cases, as the search estimated it. That is no proof."""


class Report(Decision):
    """The whole account of one run."""

    run: str
    skill: str
    baseline: str
    """The version that the run started from."""
    version: str | None = None
    executions: int = 0
    budget: int = 0
    usage: Usage = Usage()
    seed: int = 0
    stopped: Sentence = ""
    """Why the search ended."""
    failing: int = 0
    """How many train cases failed on the baseline."""
    diagnoses: tuple[Diagnosis, ...] = ()
    trials: tuple[Trial, ...] = ()
    diff: str = ""
    cautions: tuple[Sentence, ...] = ()
    unreadable: tuple[Unreadable, ...] = ()
    seconds: dict[str, float] = Field(default_factory=dict)
    """Time spent, by stage."""
    goal: Goal = "better"
    title: Sentence = ""
    """What the finalist does as a whole."""
    next: str = ""
    """The command to run next."""
    model_flags: str = ""
    """The model's options, if the command line gave them. Suggested commands repeat them."""
    source: str | None = None
    """The version whose edits were revised or proved further."""
    dropped: tuple[Patch, ...] = ()
    """The edits of `source` that a reviewer dropped."""
    turned_down: tuple[TurnedDown, ...] = ()
    """Earlier decisions that kept a patch out of this run."""
    suite: str = ""
    """The hash of the cases as they were."""
    drafted: int = 0
    """How many of the cases a model drafted."""
    grades_reviewed: int = 0
    grades_agreed: int = 0
    """Of a model's grades that a person has checked, those that the person agreed with."""

    @property
    def edits(self) -> list[Trial]:
        """The finalist's patches. `show` and `revise` number them from 1."""
        return [trial for trial in self.trials if trial.outcome == "kept"]
