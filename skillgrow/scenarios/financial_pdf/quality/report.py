"""What a check leaves beside a profile: a manifest, a report and, where a person must look, a request."""

from pathlib import Path

from pydantic_core import to_json

from skillgrow.kit import phrase, write_atomic
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.profile import layout
from skillgrow.scenarios.financial_pdf.profile.markdown import escape, pipe_table
from skillgrow.scenarios.financial_pdf.quality.findings import Assessment
from skillgrow.scenarios.financial_pdf.quality.gates import Gates
from skillgrow.scenarios.financial_pdf.quality.manifest import Manifest, new_manifest, write_manifest

_STATUSES = {
    "failed": phrase("failed"),
    "unknown": phrase("unknown"),
    "passed": phrase("passed"),
    "not_applicable": phrase("not applicable"),
}


def write_review(folder: Path, extraction: Extraction, assessment: Assessment, gates: Gates) -> Manifest:
    """The manifest goes last: a run that is cut short is never taken for a whole one."""
    manifest = new_manifest(folder, assessment, gates.digest, extraction.sha256 or None)
    write_atomic(folder / layout.REPORT, _report(extraction, assessment, manifest), durable=False)
    if assessment.decision == "accepted":
        (folder / layout.REQUEST).unlink(missing_ok=True)
    else:
        request = {
            "run": manifest.run,
            "document": extraction.document,
            "decision": assessment.decision,
            "items": [f.model_dump(exclude={"earns"}) for f in assessment.findings if f.open],
        }
        write_atomic(folder / layout.REQUEST, to_json(request, indent=2))
    write_manifest(folder, manifest)
    return manifest


def finding_rows(assessment: Assessment) -> list[tuple[str, ...]]:
    """Status, check, pages and message, with failures first."""
    return [
        (
            _STATUSES[finding.status],
            f"{finding.kind}: {finding.name}",
            ", ".join(dict.fromkeys(str(figure.evidence.page) for figure in finding.figures)),
            finding.message,
        )
        for finding in sorted(assessment.findings, key=lambda finding: list(_STATUSES).index(finding.status))
    ]


def _report(extraction: Extraction, assessment: Assessment, manifest: Manifest) -> str:
    figures = [
        (
            f.concept,
            f.period_end or f.year,
            f"{f.amount:,f}",
            f.currency or "",
            f.label,
            str(f.cell.page),
            assessment.flag(f),
        )
        for f in extraction.facts
    ]
    after = f", after {manifest.parent_run}" if manifest.parent_run else ""
    sections = [
        f"# {escape(extraction.document)}: {assessment.decision}",
        "\n".join(f"- {escape(reason)}" for reason in assessment.reasons),
        f"Run {manifest.run}{after}, at {manifest.created}, policy version {manifest.policy_version}.",
        "## Figures",
        pipe_table(("Concept", "Period", "Amount", "Currency", "Row", "Page", "Quality"), figures),
        "## Checks",
        pipe_table(("Status", "Check", "Page", "Finding"), finding_rows(assessment)),
    ]
    return "\n\n".join(sections) + "\n"
