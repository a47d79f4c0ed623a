"""What a quality check found, and what was decided."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, get_args

from skillgrow.kit import Evidence, Record, Sentence, joined, phrase
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact
from skillgrow.scenarios.financial_pdf.profile.evidence import real_box

Decision = Literal["accepted", "degraded", "needs_review", "rejected"]
Kind = Literal["contract", "reading", "identity", "consistency", "evidence", "truth", "judge"]
Status = Literal["passed", "failed", "unknown", "not_applicable"]
"""`unknown` should have been checked and could not be. `not_applicable` had nothing to check."""
Flag = Literal["unchecked", "footed", "confirmed", "suspect"]
"""What is known of one figure. Each outranks those before it."""


class Figure(Record):
    """A named figure that a finding is about."""

    concept: str
    year: str
    evidence: Evidence


class Finding(Record):
    kind: Kind
    name: str
    status: Status
    message: Sentence
    figures: tuple[Figure, ...] = ()
    earns: Flag | None = None
    """What a pass shows of its figures. A bound that holds shows nothing."""

    @property
    def open(self) -> bool:
        return self.status in ("failed", "unknown")


class Assessment(Record):
    decision: Decision
    reasons: tuple[Sentence, ...]
    policy_version: int
    findings: tuple[Finding, ...] = ()

    def flag(self, fact: Fact) -> Flag:
        return self._flags.get((fact.concept, fact.year), "unchecked")

    @cached_property
    def _flags(self) -> dict[tuple[str, str], Flag]:
        marks: list[tuple[Flag, Finding]] = [
            ("suspect" if each.open else each.earns or "unchecked", each) for each in self.findings
        ]
        marks.sort(key=lambda mark: get_args(Flag).index(mark[0]))
        return {(figure.concept, figure.year): flag for flag, finding in marks for figure in finding.figures}


def gravest(decisions: Iterable[Decision]) -> Decision:
    return max(decisions, key=get_args(Decision).index, default="accepted")


def cite(extraction: Extraction, facts: Iterable[Fact]) -> tuple[Figure, ...]:
    return tuple(
        Figure(
            concept=fact.concept,
            year=fact.year,
            evidence=Evidence(
                source=extraction.document,
                quote=f"{fact.label} {fact.cell.text}".strip(),
                page=fact.cell.page,
                bbox=real_box(extraction, fact.cell),
            ),
        )
        for fact in facts
    )


def some(texts: Iterable[str], limit: int = 5) -> str:
    """The first few, and how many more there are."""
    texts = list(texts)
    shown = joined(texts[:limit], "; ")
    return phrase("{some} and {n} more", some=shown, n=len(texts) - limit) if len(texts) > limit else shown
