"""Grades a kernel: precision and fair play are required, and speed is measured against the case's target."""

from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from pydantic import Field

from skillgrow.kit import Case, Check, Evidence, Output, Record, joined, phrase, source_digest, validate
from skillgrow.scenarios.operator_tuning.comparison import TuningReport


class Target(Record):
    """A case's `expected`."""

    speedup: float = Field(default=2, gt=0)
    """Over the baseline. It earns the full score, and less earns its share."""


def target_of(case: Case) -> Target:
    return validate(Target, case.expected or {}, f"case {case.id}", "expected")


class KernelScorer:
    fingerprint = source_digest(Path(__file__).parent)

    def __call__(self, case: Case, output: Output) -> Sequence[Check]:
        report = TuningReport.model_validate(output.value)
        return [_precision(case, report), _speed(report, target_of(case).speedup), _referee(report)]


def _precision(case: Case, report: TuningReport) -> Check:
    precision = report.candidates[0].precision
    return Check(
        id="precision",
        score=precision.status == "passed",
        weight=0,
        required=True,
        message=joined(fault.sentence() for fault in report.diagnoses) or precision.note,
        evidence=tuple(Evidence(source=case.id, quote=fault.evidence) for fault in report.diagnoses),
    )


def _referee(report: TuningReport) -> Check:
    objections = report.candidates[0].objections
    message = joined(objection.text for objection in objections)
    return Check(id="referee", score=not objections, weight=0, required=True, message=message)


def _speed(report: TuningReport, target: float) -> Check:
    """Each timed case counts by its worse order."""
    timings = report.candidates[0].timings
    if not timings:
        return Check(
            id="speed", score=0, problem="missing", expected=target, message=phrase("It was not timed.")
        )
    speedup = geometric_mean(
        min(old / new for old, new in zip(timing.baseline_us, timing.candidate_us, strict=True))
        for timing in timings
    )
    return Check(
        id="speed",
        score=min(speedup / target, 1),
        measurement=speedup,
        expected=target,
        actual=round(speedup, 2),
        message=phrase(
            "{speedup:.2f} times the baseline's speed, against a target of {target:g}",
            speedup=speedup,
            target=float(target),
        ),
    )
