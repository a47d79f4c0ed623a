"""One PDF file, read no further than is asked of it: the text of every page, and the words of a few."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache as memoise
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from skillgrow.kit import InputError, digest, file_digest, source_digest
from skillgrow.scenarios.financial_pdf import ocr
from skillgrow.scenarios.financial_pdf.document import DocumentIR, LazyPages, Page, Skim
from skillgrow.scenarios.financial_pdf.ocr import glance, recognition
from skillgrow.scenarios.financial_pdf.reading import cache
from skillgrow.scenarios.financial_pdf.reading.glyphs import mended
from skillgrow.scenarios.financial_pdf.reading.legibility import has_hidden_text, is_picture, source_of
from skillgrow.scenarios.financial_pdf.reading.pdf import FETCH_AGAIN, check_file, damaged, open_pdf
from skillgrow.scenarios.financial_pdf.reading.upright import plain_text, text_page, upright_page

if TYPE_CHECKING:
    import pymupdf

Reader = Literal["pymupdf", "pdfplumber"]

_SHORT = 16
"""A file of up to this many pages is an excerpt. Nearly every page matters, so all are read at once."""


def read_pdf(path: Path, folder: Path | None = None, reader: Reader = "pymupdf") -> DocumentIR:
    """A PDF's text layer. With a `folder` to cache in, content that was read before is not opened again."""
    file = PdfFile(path, folder, reader)
    file.save()
    return file.document


@memoise
def reader_fingerprint() -> str:
    """Changes with anything that could change a document's words."""
    return digest(
        source_digest(Path(__file__).parent), _ocr_fingerprint(), version("pymupdf"), ocr.available()
    )


@memoise
def _ocr_fingerprint() -> str:
    return source_digest(Path(ocr.__file__).parent)


class _TextLayer:
    """Reads pages from the file, or from what an earlier reading kept."""

    def __init__(self, path: Path, reader: Reader, kept: dict[str, Any]) -> None:
        self.path, self.reader, self.kept = path, reader, kept

    @cached_property
    def pdf(self) -> "pymupdf.Document":
        return open_pdf(self.path)

    def pages(self) -> LazyPages:
        if self.kept:
            return LazyPages([Skim(*each) for each in self.kept["skims"]], self._page)
        pages = LazyPages([], self._page)
        with self._reading():
            for page in self.pdf.pages():
                text = text_page(page)
                plain = plain_text(text)
                source = source_of(clean := mended(plain), page)
                pages.skims.append(Skim(clean if source == "text" else "", source))
                if source == "text" and self.reader == "pymupdf" and self.pdf.page_count <= _SHORT:
                    pages.loaded[page.number + 1] = upright_page(page, text, plain)
        if not any(text.strip() or source != "text" for text, source in pages.skims):
            if self.pdf.is_repaired:
                raise damaged(self.path)
            raise InputError("this PDF is empty: its pages are blank.", file=self.path, hint=FETCH_AGAIN)
        self.kept = {"skims": list(pages.skims), "pages": {}}
        return pages

    def _page(self, number: int) -> Page:
        if known := self.kept["pages"].get(str(number)):
            return cache.decode(known)
        with self._reading():
            page = self.pdf[number - 1]
            if (source := self.kept["skims"][number - 1][1]) != "text":
                return Page(number, page.rect.width, page.rect.height, [], source)
            if self.reader == "pdfplumber":
                from skillgrow.scenarios.financial_pdf.tables.plumber import read_pages

                return next(
                    iter(read_pages(self.path, [number])), Page(number, page.rect.width, page.rect.height, [])
                )
            text = text_page(page)
            return upright_page(page, text, plain_text(text))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        import pymupdf

        pymupdf.TOOLS.set_icc(False)  # Exact colours are of no use here, and their profiles are slow to load.
        try:
            yield
        except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
            raise damaged(self.path) from error
        finally:
            pymupdf.TOOLS.set_icc(True)


class PdfFile:
    """A document, and the means to read its unread pages by OCR."""

    def __init__(self, path: Path, folder: Path | None = None, reader: Reader = "pymupdf") -> None:
        check_file(path)
        self.path, sha256 = path, file_digest(path)
        self._text_cache = folder and folder / f"{digest(sha256, reader, reader_fingerprint())}.json.gz"
        self._ocr_cache = folder and folder / f"{digest(sha256, _ocr_fingerprint())}.ocr.json.gz"
        kept = cache.load(self._text_cache) if self._text_cache else {}
        self._is_new = not kept
        self._layer = _TextLayer(path, reader, kept)
        self._pages = self._layer.pages()
        self.document = DocumentIR(path.name, sha256, self._pages)

    def recognise(self, number: int) -> None:
        """Put a page's words, as OCR reads them, into the document."""
        data = self._once("page", number, lambda page: cache.encode(recognition.read_page(page)))
        self._pages.replace(cache.decode(data))

    def shows_table(self, number: int) -> bool:
        return bool(self._once("table", number, glance.shows_table))

    def is_picture(self, number: int) -> bool:
        return bool(self._once("picture", number, is_picture))

    def has_hidden_text(self, number: int) -> bool:
        return bool(self._once("hidden", number, has_hidden_text))

    def head(self, number: int) -> Page:
        """The first few lines of an unread page. They cost a tenth of the whole."""
        return cache.decode(self._once("head", number, lambda page: cache.encode(glance.read_head(page))))

    def save(self) -> None:
        if not self._text_cache:
            return
        kept = self._layer.kept
        read = [page for page in self._pages.loaded.values() if page.source != "ocr"]
        new = {str(page.number): cache.encode(page) for page in read if str(page.number) not in kept["pages"]}
        if new or self._is_new:
            kept["pages"] |= new
            cache.save(self._text_cache, kept)

    @cached_property
    def _seen(self) -> dict[str, Any]:
        return cache.load(self._ocr_cache) if self._ocr_cache else {}

    def _once(self, kind: str, number: int, look: Callable[["pymupdf.Page"], Any]) -> Any:
        key = f"{kind} {number}"
        if key not in self._seen:
            self._seen[key] = look(self._layer.pdf[number - 1])
            if self._ocr_cache:
                cache.save(self._ocr_cache, self._seen)
        return self._seen[key]
