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
    failed = (profile.meta.status or "").lower() in _FAILED
    metrics = profile.summary.metrics
    misread = [f"{m.item} {m.value} as {m.normalized_value}" for m in metrics if _misread(m)]
    parsed = f"{profile.markdown} {[table.rows for table in profile.tables]}"
    return [
        Finding(
            kind="contract",
            name="files",
            status="failed" if missing else "passed",
            message=f"The profile lacks {some(missing)}."
            if missing
            else "The five standard files are there.",
        ),
        Finding(
            kind="contract",
            name="status",
            status="failed" if failed else "passed",
            message=f"The tool that wrote it reports {'that it failed' if failed else 'no failure'}.",
        ),
        Finding(
            kind="contract",
            name="normalized_values",
            status="failed" if misread else "passed",
            message=f"Normalized wrongly: {some(misread)}."
            if misread
            else "Each number equals its printed value.",
        ),
        _occur(
            extraction,
            (metric.value for metric in metrics),
            parsed,
            "parsed_text",
            "its own Markdown or tables",
        ),
    ]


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
