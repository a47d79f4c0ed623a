"""Opening a PDF, with a plain reason when that cannot be done, and reading it once."""

from dataclasses import replace
from functools import cache as memoise
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.hashing import digest, file_digest, source_digest
from skillgrow.scenarios.financial_pdf import ocr
from skillgrow.scenarios.financial_pdf.document import DocumentIR, Page
from skillgrow.scenarios.financial_pdf.reading.cache import load_pages, save_pages
from skillgrow.scenarios.financial_pdf.reading.upright import upright_page

if TYPE_CHECKING:
    import pymupdf

Reader = Literal["pymupdf", "pdfplumber"]

MAX_PAGES = 2000
MAX_BYTES = 512 * limits.MB
MAX_SCANNED_PAGES = 400

_SPARSE = 25
"""A page with fewer words than this may be a scan that bears only a running header or a stamp."""
_OUTLINE_BYTES = 20_000
_OTHER_FORMATS = {
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"<": "a web page or XML",
}
_CUT_DOWN = "Save the pages of the statements as a smaller file."
_FETCH_AGAIN = "Download or export it again."


def read_pdf(
    path: Path, cache: Path | None = None, reader: Reader = "pymupdf", *, recognise: bool = False
) -> DocumentIR:
    """Read a PDF's words. With a `cache` folder, content that was read before is not opened again.

    OCR takes seconds a page, so scans among pages of text are left as `image` unless `recognise` is set.
    """
    _check_file(path)
    sha256 = file_digest(path)
    file = cache / f"{digest(sha256, reader, recognise, reader_fingerprint())}.json.gz" if cache else None
    pages = load_pages(file) if file else None
    if pages is None:
        with open_pdf(path) as document:
            pages = _text_pages(document, path, reader)
            if recognise or not any(page.words for page in pages):
                pages = _recognised(document, path, pages)
        if file:
            save_pages(file, pages)
    return DocumentIR(path.name, sha256, pages)


@memoise
def reader_fingerprint() -> str:
    """Changes with anything that could change a document's words."""
    code = source_digest(Path(__file__).parent), file_digest(Path(ocr.__file__))
    return digest(code, version("pymupdf"), ocr.available())


def open_pdf(path: Path) -> "pymupdf.Document":
    _check_file(path)
    import pymupdf

    pymupdf.TOOLS.mupdf_display_errors(False)  # They go to standard output, which may be holding JSON.
    try:
        document = pymupdf.open(path, filetype="pdf")
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise _damaged(path) from error
    try:
        _check_document(document, path)
    except InputError:
        document.close()
        raise
    return document


def _check_file(path: Path) -> None:
    try:
        size = path.stat().st_size
        with path.open("rb") as stream:
            head = stream.read(1024)
    except OSError as error:
        raise InputError(
            f"it cannot be read ({error.strerror}).", file=path, hint="Check the path."
        ) from error
    if not size:
        raise InputError("the file is empty.", file=path, hint=_FETCH_AGAIN)
    if size > MAX_BYTES:
        raise InputError(
            f"it is {size // limits.MB:,} MB, and the limit is {MAX_BYTES // limits.MB} MB.",
            file=path,
            hint=_CUT_DOWN,
        )
    kind = next((name for magic, name in _OTHER_FORMATS.items() if head.lstrip().startswith(magic)), None)
    if b"%PDF-" not in head:
        cause = f"this is not a PDF; it looks like {kind}." if kind else "this is not a PDF."
        raise InputError(cause, file=path, hint="Export it as a PDF, or download it again.")


def _check_document(document: "pymupdf.Document", path: Path) -> None:
    if document.needs_pass:
        raise InputError("this PDF is encrypted.", file=path, hint="Save a copy without the password.")
    try:
        count = document.page_count
    except Exception as error:  # MuPDF's errors have no common base but this.
        raise _damaged(path) from error
    if not count:
        if document.is_repaired:
            raise _damaged(path)
        raise InputError("this PDF is empty: it has no pages.", file=path, hint=_FETCH_AGAIN)
    if count > MAX_PAGES:
        raise InputError(
            f"it has {count:,} pages, and the limit is {MAX_PAGES:,}.",
            file=path,
            hint=_CUT_DOWN,
        )


def _damaged(path: Path) -> InputError:
    return InputError("this PDF is damaged, and its pages cannot be read.", file=path, hint=_FETCH_AGAIN)


def _text_pages(document: "pymupdf.Document", path: Path, reader: Reader) -> list[Page]:
    import pymupdf

    try:
        if reader == "pdfplumber":
            from skillgrow.scenarios.financial_pdf.tables.plumber import read_pages

            pages = read_pages(path)
        else:
            pages = [upright_page(page) for page in document.pages()]
        pages = [
            replace(page, words=[], source="image") if _is_scan(page, document) else page for page in pages
        ]
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
        raise _damaged(path) from error
    if not any(page.words or page.source == "image" for page in pages):
        if document.is_repaired:
            raise _damaged(path)
        raise InputError("this PDF is empty: its pages are blank.", file=path, hint=_FETCH_AGAIN)
    return pages


def _is_scan(page: Page, document: "pymupdf.Document") -> bool:
    """Whether a page shows more than its text holds: an image, outlined letters, or a font with no map."""
    sample = page.words[:_SPARSE]
    if 2 * sum("\ufffd" in word.text for word in sample) > len(sample):
        return True
    if len(page.words) >= _SPARSE or sum(word.text[-1].isdigit() for word in sample) > 4:
        return False
    source = document[page.number - 1]
    boxes = [image["bbox"] for image in source.get_image_info()]
    pictured = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in boxes) / (page.width * page.height)
    if page.words:
        return bool(pictured > 0.5)
    return bool(pictured > 0.05) or len(source.read_contents()) > _OUTLINE_BYTES


def _recognised(document: "pymupdf.Document", path: Path, pages: list[Page]) -> list[Page]:
    if (count := sum(page.source == "image" for page in pages)) > MAX_SCANNED_PAGES:
        raise InputError(
            f"it has {count:,} scanned pages, and the limit is {MAX_SCANNED_PAGES}.",
            file=path,
            hint=_CUT_DOWN,
        )
    return [ocr.read_page(document[page.number - 1]) if page.source == "image" else page for page in pages]
