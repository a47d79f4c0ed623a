"""A scorer's checks against truth, as findings."""

from collections.abc import Sequence

from skillgrow.kit import Check, joined, phrase
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.quality.findings import Finding, Status, cite, some


def truth_findings(extraction: Extraction, checks: Sequence[Check]) -> list[Finding]:
    """A wrong value fails. A value that was not read is unknown: what is there may still be right."""
    checks = [check for check in checks if check.layer == "truth"]

    def finding(name: str, status: Status, group: list[Check], message: str) -> list[Finding]:
        places = {(evidence.page, evidence.bbox) for check in group for evidence in check.evidence}
        facts = [fact for fact in extraction.facts if (fact.cell.page, fact.cell.bbox) in places]
        found = Finding(
            kind="truth",
            name=name,
            status=status,
            message=message,
            figures=() if status == "unknown" else cite(extraction, facts),
            earns="confirmed" if status == "passed" else None,
        )
        return [found] if group else []

    wrong = [check for check in checks if check.wrong]
    missing = [check for check in checks if not check.passed and not check.wrong]
    right, total = [check for check in checks if check.passed], len(checks)
    errors, absent = joined(check.message for check in wrong[:5]), some(map(_figure, missing))
    return [
        *finding(
            "wrong",
            "failed",
            wrong,
            phrase(
                "{n} of {total} expected values are wrong: {errors}", n=len(wrong), total=total, errors=errors
            ),
        ),
        *finding(
            "missing",
            "unknown",
            missing,
            phrase(
                "{n} of {total} expected values are missing: {names}.",
                n=len(missing),
                total=total,
                names=absent,
            ),
        ),
        *finding(
            "right",
            "passed",
            right,
            phrase("{n} of {total} expected values are right.", n=len(right), total=total),
        ),
    ] or [Finding(kind="truth", name="none", status="not_applicable", message=phrase("There is no truth."))]


def _figure(check: Check) -> str:
    """`revenue 2024`, from `truth:revenue:2024`."""
    return " ".join(check.id.split(":")[1:])
