"""An evidence table as checks, one for each stage."""

from pathlib import Path

from pydantic import Field

from skillgrow.errors import InputError
from skillgrow.files.hashing import digest, source_digest
from skillgrow.files.validation import suggest, validate
from skillgrow.records import Case, CaseResult, Check, Evidence, Output, Record
from skillgrow.wording import joined, phrase
from skillgrow.workflow.spec import Workflow
from skillgrow.workflow.table import SKIPPED_STAGE, EvidenceTable, StageRow, build_table

_PREFIX = "stage:"


class _Expected(Record):
    gaps: dict[str, str] = Field(default_factory=dict)
    """The stages that should not pass on this case's input, each with the cause."""


class WorkflowScorer:
    """Checks the files that any runner's skill wrote. Give it the baseline's workflow."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self.fingerprint = digest(source_digest(Path(__file__).parent), workflow.model_dump())

    def __call__(self, case: Case, output: Output) -> list[Check]:
        return stage_checks(case, build_table(self._workflow, output.files))


def expected_gaps(case: Case) -> dict[str, str]:
    return validate(_Expected, case.expected or {}, f"case {case.id}", "expected").gaps


def stage_checks(case: Case, table: EvidenceTable) -> list[Check]:
    """Every stage should pass, but for the gaps that the case expects and what they rightly block."""
    source, expected = f"case {case.id}", expected_gaps(case)
    stages = [row.stage for row in table.rows]
    for name in expected:
        if name not in stages:
            raise InputError(f'the workflow has no stage "{name}".', file=source, hint=suggest(name, stages))
    return [_check(row, expected) for row in table.rows]


def _check(row: StageRow, expected: dict[str, str]) -> Check:
    wanted = expected.get(row.stage)
    wrong = row.refuted or any(not gap.missing for gap in row.gaps)
    message = joined((gap.message for gap in row.gaps), "; ")
    if wanted:
        passed = _has_only(row, wanted)
        wrong = wrong or row.status == "passed"
        message = (
            message
            if passed
            else phrase(
                "expected it to stop at {cause}, but found: {found}",
                cause=wanted,
                found=message or phrase("no gap"),
            )
        )
    elif row.status == "blocked":
        passed = not row.concluded and set(row.blocked_by) <= expected.keys()
        wrong = row.concluded
        message = (
            message if row.concluded else phrase("blocked by {stages}", stages=", ".join(row.blocked_by))
        )
    else:
        passed = row.status == "passed"
    return Check(
        id=_PREFIX + row.stage,
        score=passed,
        problem=None if passed else "wrong" if wrong else "missing",
        expected=wanted,
        actual=row.status,
        details=row.model_dump(mode="json"),
        message=message,
        evidence=tuple(Evidence(source=name, quote=f"sha256 {sha}") for name, sha in row.evidence.items()),
    )


def _has_only(row: StageRow, cause: str) -> bool:
    """An expected gap excuses nothing else: no other wrong value, and no conclusion drawn across it."""
    if not any(gap.cause == cause for gap in row.gaps):
        return False
    faults = {gap.cause for gap in row.gaps if not gap.missing}
    return cause == SKIPPED_STAGE or faults == {cause} or not (faults or row.concluded)


def checked_rows(result: CaseResult) -> list[tuple[Check, StageRow]]:
    """A result's stage checks, each with the row that it was made from."""
    return [(c, StageRow.model_validate(c.details)) for c in result.checks if c.id.startswith(_PREFIX)]
