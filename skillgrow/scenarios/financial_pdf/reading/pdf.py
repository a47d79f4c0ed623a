"""Opening a PDF, with a plain reason when that cannot be done."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from skillgrow.kit import InputError, limits

if TYPE_CHECKING:
    import pymupdf

PYMUPDF = threading.Lock()
"""For callers with several threads, as the dashboard is. PyMuPDF is not thread-safe."""

MAX_PAGES = 2000
MAX_BYTES = 512 * limits.MB

_OTHER_FORMATS = {
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"<": "a web page or XML",
}
CUT_DOWN = "Save the pages of the statements as a smaller file."
FETCH_AGAIN = "Download or export it again."


def open_pdf(path: Path) -> "pymupdf.Document":
    check_file(path)
    import pymupdf

    pymupdf.TOOLS.mupdf_display_errors(False)  # They go to standard output, which may be holding JSON.
    try:
        document = pymupdf.open(path, filetype="pdf")
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise damaged(path) from error
    try:
        _check_document(document, path)
    except InputError:
        document.close()
        raise
    return document


def check_file(path: Path) -> None:
    try:
        size = path.stat().st_size
        with path.open("rb") as stream:
            head = stream.read(1024)
    except OSError as error:
        raise InputError(
            f"it cannot be read ({error.strerror}).", file=path, hint="Check the path."
        ) from error
    if not size:
        raise InputError("the file is empty.", file=path, hint=FETCH_AGAIN)
    if size > MAX_BYTES:
        raise InputError(
            f"it is {size // limits.MB:,} MB, and the limit is {MAX_BYTES // limits.MB} MB.",
            file=path,
            hint=CUT_DOWN,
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
        raise damaged(path) from error
    if not count:
        if document.is_repaired:
            raise damaged(path)
        raise InputError("this PDF is empty: it has no pages.", file=path, hint=FETCH_AGAIN)
    if count > MAX_PAGES:
        raise InputError(
            f"it has {count:,} pages, and the limit is {MAX_PAGES:,}.",
            file=path,
            hint=CUT_DOWN,
        )


def damaged(path: Path) -> InputError:
    return InputError("this PDF is damaged, and its pages cannot be read.", file=path, hint=FETCH_AGAIN)
