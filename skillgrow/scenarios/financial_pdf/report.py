"""From a PDF file to its figures, with OCR only where it can add any."""

import gc
from pathlib import Path

from skillgrow.kit import InputError, SkillGrowError
from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.reading.file import PdfFile, Reader
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.scans import with_scans
from skillgrow.scenarios.financial_pdf.statements.extract import extract


def read_report(
    path: Path,
    rules: Rules,
    cache: Path | None = None,
    reader: Reader = "pymupdf",
    *,
    every_scan: bool = False,
) -> tuple[DocumentIR, Extraction]:
    """Read the text, and by OCR the statements that have none. `every_scan` reads the other scans too."""
    was_collecting = gc.isenabled()
    gc.disable()  # Reading makes small objects by the thousand and no cycles, so looking for those is waste.
    try:
        file = PdfFile(path, cache, reader)
        extraction = with_scans(file, extract(file.document, rules), rules, every_scan)
        file.save()
        return file.document, extraction
    except SkillGrowError:
        raise
    except Exception as error:  # Whatever one report does to the reader, the others must still be read.
        hint = "This is a fault in SkillGrow. Report it with the file, or try --backend pdfplumber."
        raise InputError(f"the reader failed on it ({error!r}).", file=path, hint=hint) from error
    finally:
        if was_collecting:
            gc.enable()
