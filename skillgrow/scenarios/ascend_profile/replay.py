"""Running one analysis as a case, and grading it. A case expects a part of what the command prints."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveInt, model_validator

from skillgrow.kit import (
    Case,
    Check,
    Concurrency,
    Evidence,
    InputError,
    Output,
    Record,
    Task,
    phrase,
    source_digest,
    validate,
)
from skillgrow.scenarios.ascend_profile.flops import Attention
from skillgrow.scenarios.ascend_profile.mfu import mfu
from skillgrow.scenarios.ascend_profile.ranks import ranks
from skillgrow.scenarios.ascend_profile.rules import ProfileRules, load_rules
from skillgrow.scenarios.ascend_profile.stragglers import Cause
from skillgrow.scenarios.ascend_profile.tables import MissingColumn
from skillgrow.scenarios.ascend_profile.totals import totals
from skillgrow.scenarios.ascend_profile.validation import Status, validate_profiles

_ENGINE = source_digest(Path(__file__).parent)
TOTAL_TOLERANCE_US = 0.01
"""The vendor's own totals are rounded by up to this much."""
_MFU_TOLERANCE = 0.002


class AnalysisRequest(Attention):
    """A case's `input`: the command, and its options."""

    analysis: Literal["totals", "mfu", "ranks", "validate"]
    chip: str = Field(default="", coerce_numbers_to_str=True)
    stages: PositiveInt | None = None

    @model_validator(mode="after")
    def _mfu_needs_a_chip(self) -> "AnalysisRequest":
        if self.analysis == "mfu" and not self.chip:
            raise ValueError("mfu needs a chip, since a profile does not record it")
        return self


class ExpectedTotal(Record):
    op_type: str
    core: str | None = None
    count: int | None = None
    total_us: float


class Expected(Record):
    """A case's `expected`."""

    totals: tuple[ExpectedTotal, ...] = ()
    mfu: float | None = Field(default=None, gt=0, le=1)
    slow_ranks: dict[int, Cause] | list[int] | None = None
    slow_links: list[str] | None = None
    status: Status | None = None


def request_of(task: Task | Case) -> AnalysisRequest:
    return validate(AnalysisRequest, task.input, f"case {task.id}", "input")


def expected_of(case: Case) -> Expected:
    return validate(Expected, case.expected or {}, f"case {case.id}", "expected")


class ProfileRunner:
    deterministic = True
    concurrency: Concurrency = "threads"
    fingerprint = _ENGINE

    def __call__(self, skill: Path, task: Task) -> Output:
        request = request_of(task)
        if not task.files:
            raise InputError("it names no profile.", file=f"case {task.id}", hint="List one under `files`.")
        try:
            rules = load_rules(skill)
        except InputError as error:
            return Output(failure=str(error))
        try:
            return Output(value=_analyse(request, task.files, rules).model_dump(mode="json"))
        except MissingColumn as error:
            return Output(value={"refused": str(error)})


def _analyse(request: AnalysisRequest, files: Sequence[Path], rules: ProfileRules) -> Record:
    if request.analysis == "totals":
        return totals(files, rules)
    if request.analysis == "mfu":
        return mfu(files, rules, request.chip, request)
    if request.analysis == "ranks":
        return ranks(files, rules, request.stages)
    return validate_profiles(files[0], rules)


class ProfileScorer:
    fingerprint = _ENGINE

    def __call__(self, case: Case, output: Output) -> Sequence[Check]:
        report: dict[str, Any] = output.value if isinstance(output.value, dict) else {}
        evidence = tuple(Evidence(source=file.name) for file in case.files[:1])
        return [
            Check(
                id=name,
                score=right,
                problem=None if right else "missing" if actual is None else "wrong",
                expected=wanted,
                actual=actual,
                message=""
                if right
                else report.get(
                    "refused",
                    phrase("expected {wanted}, got {actual}", wanted=str(wanted), actual=str(actual)),
                ),
                evidence=evidence,
            )
            for name, wanted, actual, right in _comparisons(expected_of(case), report)
        ]


def _comparisons(expected: Expected, report: dict[str, Any]) -> Iterator[tuple[str, Any, Any, bool]]:
    """Each check's id, the expected and the actual value, and whether they agree."""
    for total in expected.totals:
        yield _compare_total(total, report.get("totals", []))
    if expected.mfu is not None:
        share = report.get("mfu")
        yield "mfu", expected.mfu, share, share is not None and abs(share - expected.mfu) <= _MFU_TOLERANCE
    if isinstance(expected.slow_ranks, dict):
        wanted = {str(rank): cause for rank, cause in expected.slow_ranks.items()}
        slow = {str(row["rank"]): row["cause"] for row in report.get("ranks", []) if row["cause"]}
        yield "slow_ranks", wanted, slow if "ranks" in report else None, "ranks" in report and slow == wanted
    for name, items in (("slow_ranks", expected.slow_ranks), ("slow_links", expected.slow_links)):
        if isinstance(items, list):
            yield name, items, report.get(name), name in report and set(report[name]) == set(items)
    if expected.status:
        yield "status", expected.status, report.get("status"), report.get("status") == expected.status


def _compare_total(total: ExpectedTotal, rows: Sequence[dict[str, Any]]) -> tuple[str, Any, Any, bool]:
    name = "/".join(filter(None, ("total", total.op_type, total.core)))
    wanted = total.model_dump(include={"count", "total_us"}, exclude_none=True)
    found = [row for row in rows if row["op_type"] == total.op_type and total.core in (None, row["core"])]
    if not found:
        return name, wanted, None, False
    actual = {key: round(sum(row[key] for row in found), 6) for key in wanted}
    return (
        name,
        wanted,
        actual,
        all(math.isclose(actual[k], wanted[k], abs_tol=TOTAL_TOLERANCE_US) for k in wanted),
    )
