"""From a PDF file to its figures, with OCR only where it can add any."""

import gc
from pathlib import Path

from skillgrow.scenarios.financial_pdf import ocr
from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.reading.pdf import Reader, read_pdf
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.extract import extract


def read_report(
    path: Path, rules: Rules, cache: Path | None = None, reader: Reader = "pymupdf"
) -> tuple[DocumentIR, Extraction]:
    """Read the text. Scanned pages are recognised if a statement is missing, or if one lies among them."""
    was_collecting = gc.isenabled()
    gc.disable()  # Reading makes small objects by the thousand and no cycles, so looking for those is waste.
    try:
        return _read(path, rules, cache, reader)
    finally:
        if was_collecting:
            gc.enable()


def _read(path: Path, rules: Rules, cache: Path | None, reader: Reader) -> tuple[DocumentIR, Extraction]:
    document = read_pdf(path, cache, reader)
    extraction = extract(document, rules)
    scans = [page.number for page in document.pages if page.source == "image"]
    if not scans or not _may_matter(scans, extraction, rules):
        return document, extraction
    if ocr.available() or not extraction.tables:  # With neither, reading gives the message about the extra.
        document = read_pdf(path, cache, reader, recognise=True)
        return document, extract(document, rules)
    warning = (
        f"Scanned pages were not read: {', '.join(map(str, scans))}. "
        'Install the ocr extra: pip install "skillgrow[ocr]".'
    )
    return document, extraction.model_copy(update={"warnings": (*extraction.warnings, warning)})


def _may_matter(scans: list[int], extraction: Extraction, rules: Rules) -> bool:
    primary = [table for table in extraction.tables if table.primary]
    required = {name for name, statement in rules.statements.statements.items() if statement.required}
    if not primary or required - {table.statement for table in primary}:
        return True
    pages = [table.page for table in primary]
    return any(min(pages) < number < max(pages) for number in scans)
