"""Findings about figures that another parser read: are they well formed, and are they really printed?"""

import re
from collections.abc import Iterable
from pathlib import Path

from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.parsers.foreign import normalized
from skillgrow.scenarios.financial_pdf.profile import layout
from skillgrow.scenarios.financial_pdf.profile.read import PrintedFigure, Profile
from skillgrow.scenarios.financial_pdf.quality.findings import Finding, cite, some
from skillgrow.scenarios.financial_pdf.reading.pdf import open_pdf
from skillgrow.scenarios.financial_pdf.statements.numbers import parse_number

_NUMBER = re.compile(r"\d+(?:[,.'’]\d+)*")
_FAILED = {"failed", "failure", "error", "timeout"}


def profile_findings(folder: Path, profile: Profile, extraction: Extraction) -> list[Finding]:
    missing = [name for name in layout.STANDARD if not (folder / name).is_file()]
    failed = [status for status in _FAILED if status == (profile.meta.status or "").lower()]
    metrics = profile.summary.metrics
    misread = [f"{m.item} {m.value} as {m.normalized_value}" for m in metrics if _misread(m)]
    parsed = f"{profile.markdown} {[table.rows for table in profile.tables]}"
    values = (metric.value for metric in metrics)
    return [
        _contract("files", missing, "The profile lacks {}.", "The five standard files are there."),
        _contract("status", failed, 'Its own status is "{}".', "Its own status reports no failure."),
        _contract("numbers", misread, "Normalized wrongly: {}.", "Each number equals its printed value."),
        _occur(extraction, values, parsed, "parsed_text", "its own Markdown or tables"),
    ]


def _contract(name: str, faults: list[str], if_failed: str, if_passed: str) -> Finding:
    message = if_failed.format(some(faults)) if faults else if_passed
    return Finding(kind="contract", name=name, status="failed" if faults else "passed", message=message)


def printed_in_pdf(extraction: Extraction, pdf: Path) -> Finding:
    """Compare with the PDF's own text, which catches a figure that a parser misread or made up."""
    texts = []
    with open_pdf(pdf) as document:
        for page in document.pages():
            texts.append(page.get_text())
            if not texts[-1].strip() and page.get_images():
                message = "The PDF has scanned pages, and so no text to compare with."
                return Finding(kind="evidence", name="pdf_text", status="not_applicable", message=message)
    figures = (metric.cell.text for metric in extraction.metrics())
    return _occur(extraction, figures, "\n".join(texts), "pdf_text", "the PDF's text")


def _misread(metric: PrintedFigure) -> bool:
    """Only a plain number is compared: tools differ on what to do with % and 万."""
    stated = normalized(metric)
    if stated is None or re.search(r"[^\W\d]|[%％]", metric.value):
        return False
    readings = {parse_number(metric.value, "."), parse_number(metric.value, ",")} - {None}
    return bool(readings) and stated not in readings


def _occur(extraction: Extraction, figures: Iterable[str], text: str, name: str, where: str) -> Finding:
    known = _digits(text)
    absent = [figure for figure in dict.fromkeys(figures) if not _digits(figure) <= known]
    return Finding(
        kind="evidence",
        name=name,
        status="failed" if absent else "passed",
        message=f"Figures that are not in {where}: {some(absent)}."
        if absent
        else f"Every figure is in {where}.",
        figures=cite(extraction, (fact for fact in extraction.facts if not _digits(fact.cell.text) <= known)),
    )


def _digits(text: str) -> set[str]:
    return {re.sub(r"\D", "", number) for number in _NUMBER.findall(text)}
