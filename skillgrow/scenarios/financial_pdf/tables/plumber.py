"""pdfplumber as a second reader. It shares no code with PyMuPDF, so the two rarely fail alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from skillgrow.kit import InputError
from skillgrow.scenarios.financial_pdf.document import Page, Word
from skillgrow.scenarios.financial_pdf.tables.grid import Grid, is_amount

if TYPE_CHECKING:
    from pdfplumber.page import Page as PlumberPage


def read_pages(path: Path, numbers: list[int] | None = None) -> list[Page]:
    """The level words of these pages, or of all, as a viewer shows them."""
    with _opened(path, numbers) as pages:
        return [_page(page) for page in pages]


def confirms(path: Path, grid: Grid) -> bool:
    """Whether pdfplumber, dividing the same area by its own method, also has each amount in a cell alone."""
    tables = []
    with suppress(InputError), _opened(path, [grid.page]) as pages:
        for page in pages:  # None, where it cannot find a page that PyMuPDF recovered.
            left, top = page.cropbox[:2]
            x0, y0, x1, y1 = grid.box
            area = page.crop((left + x0 - 1, top + y0, left + x1 + 1, top + y1), strict=False)
            tables = area.extract_tables({"vertical_strategy": "text", "horizontal_strategy": "text"})
    theirs = Counter(_digits(text or "") for table in tables for row in table for text in row)
    ours = Counter(_digits(cell.text) for cell in grid.cells if is_amount(cell.text))
    return bool(ours) and ours <= theirs


def _digits(text: str) -> str:
    return re.sub(r"[\s$€£¥()]", "", text)


@contextmanager
def _opened(path: Path, numbers: list[int] | None = None) -> Iterator[list["PlumberPage"]]:
    import pdfplumber
    from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

    try:
        with pdfplumber.open(path, pages=numbers) as pdf:
            yield pdf.pages
    except (PdfminerException, MalformedPDFException, OSError) as error:
        raise InputError(
            f"pdfplumber cannot read it ({error!r}).", file=path, hint="Use the default reader."
        ) from error


def _page(page: "PlumberPage") -> Page:
    left, top, right, bottom = page.cropbox
    level = page.filter(lambda item: item["object_type"] == "char" and _is_level(item["matrix"]))
    words = [
        Word(word["x0"] - left, word["top"] - top, word["x1"] - left, word["bottom"] - top, word["text"])
        for word in level.extract_words(x_tolerance_ratio=0.2)
    ]
    page.close()  # Frees its characters, which a long report would otherwise keep.
    return Page(page.page_number, right - left, bottom - top, words)


def _is_level(matrix: Sequence[float]) -> bool:
    """False for a slanted watermark or text up the margin."""
    return abs(matrix[1]) < 0.1 * matrix[0]
