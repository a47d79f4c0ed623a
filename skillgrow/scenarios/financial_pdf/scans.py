"""Which scanned or garbled pages to read by OCR. A page takes seconds, so the statements are sought first."""

from collections.abc import Sequence

from skillgrow.kit import InputError
from skillgrow.scenarios.financial_pdf import ocr
from skillgrow.scenarios.financial_pdf.document import UNREAD
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.reading.file import PdfFile
from skillgrow.scenarios.financial_pdf.reading.pdf import CUT_DOWN
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.extract import extract, missing_statements
from skillgrow.scenarios.financial_pdf.statements.titles import NOTES, Titles

MAX_SCANNED_PAGES = 400

_FEW = 4
"""So few pages are read without a look at their titles."""
_LONGEST_STATEMENT = 4
_MOST_UNTITLED = 10
_MOST_BEFORE = 7
"""The cash flows come last, and the other statements may fill so many pages before them."""
_INSTALL = 'Install the ocr extra: pip install "skillgrow[ocr]".'


def with_scans(file: PdfFile, extraction: Extraction, rules: Rules, every_scan: bool) -> Extraction:
    """The extraction, read again if pages without usable text may hold the statements."""
    unread = [number for number, source in enumerate(extraction.pages, 1) if source in UNREAD]
    wanted = unread if every_scan else _that_matter(unread, extraction, rules)
    if not ocr.available():
        return _without_ocr(file, extraction, wanted) if wanted else extraction
    pages = sorted({*wanted, *_poorly_recognised(file, extraction, rules)})
    if not pages:
        return extraction
    if len(pages) > MAX_SCANNED_PAGES:
        cause = f"it has {len(pages):,} scanned pages, and the limit is {MAX_SCANNED_PAGES}."
        raise InputError(cause, file=file.path, hint=CUT_DOWN)
    if every_scan or len(pages) == len(extraction.pages) <= _FEW:
        for number in pages:
            file.recognise(number)
    else:
        _read_statements(file, [number for number in pages if file.shows_table(number)], rules)
    is_changed = any(skim.source == "ocr" for skim in file.document.skims)
    return extract(file.document, rules) if is_changed else extraction


def _is_settled(extraction: Extraction, rules: Rules) -> bool:
    """Whether every statement was found under its title, and none may be a summary of one that is scanned."""
    firsts = [table for table in extraction.tables if table.primary and not table.continues]
    return not missing_statements([table.statement for table in firsts if table.title], rules) and any(
        table.refers_to_notes for table in firsts
    )


def _that_matter(unread: Sequence[int], extraction: Extraction, rules: Rules) -> list[int]:
    pages = [table.page for table in extraction.tables if table.primary]
    if not pages or missing_statements(
        [table.statement for table in extraction.tables if table.primary], rules
    ):
        return list(unread)
    among = [number for number in unread if min(pages) < number < max(pages)]
    if _is_settled(extraction, rules):
        return among
    return [n for n in unread if n in among or {n - 1, n + 1} <= set(unread) or {n + 1, n + 2} <= set(unread)]


def _poorly_recognised(file: PdfFile, extraction: Extraction, rules: Rules) -> list[int]:
    """Scans that another program has recognised, where its text gave no statements or broken figures."""
    primary = [table for table in extraction.tables if table.primary]
    texts = [number for number, source in enumerate(extraction.pages, 1) if source == "text"]
    if not missing_statements([table.statement for table in primary if table.title], rules):
        broken = {table.page for table in primary if table.has_unread_cells}
        return [number for number in texts if number in broken and file.is_picture(number)]
    by_unread = {
        n for n in texts if any(source in UNREAD for source in extraction.pages[max(n - 4, 0) : n + 3])
    }
    return [n for n in texts if (file.is_picture(n) if n in by_unread else file.has_hidden_text(n))]


def _without_ocr(file: PdfFile, extraction: Extraction, numbers: Sequence[int]) -> Extraction:
    is_garbled = any(extraction.pages[number - 1] == "garbled" for number in numbers)
    if not extraction.tables:
        cause = "its text is garbled" if is_garbled else "this page is an image"
        raise InputError(
            f"{cause}, and OCR is not installed.", file=file.path, place=f"page {numbers[0]}", hint=_INSTALL
        )
    kind = "Pages with garbled text" if is_garbled else "Scanned pages"
    warning = f"{kind} were not read: {_ranges(numbers)}. {_INSTALL}"
    return extraction.model_copy(update={"warnings": (*extraction.warnings, warning)})


def _read_statements(file: PdfFile, tables: Sequence[int], rules: Rules) -> None:
    """Read the pages whose first lines name a statement, and those that go on from them."""
    if len(tables) <= _FEW:
        for number in tables:
            file.recognise(number)
        return
    titles, kinds = Titles(rules), rules.statements.statements
    useful = {concept.statement for concept in rules.concepts.concepts.values()}
    useful |= {name for name, kind in kinds.items() if kind.required}
    found: dict[str, int] = {}
    untitled: list[int] = []
    start = last = 0
    for number in tables:
        is_complete = not missing_statements(list(found), rules)
        if is_complete and found and number > last + 2:
            break
        head = file.head(number)
        title = next(iter(titles.among(head.lines, head).values()), None)
        if title is None:
            if start and number == last + 1 and number < start + _LONGEST_STATEMENT:
                file.recognise(last := number)
            else:
                untitled.append(number)
            continue
        start = 0
        if title.statement == NOTES or titles.is_summary(title) or (title.scope == "parent" and found):
            continue
        statement, last = title.statement, number
        if statement not in useful and (other := kinds[statement].stands_in_for):
            statement = statement if number - found.get(other, -9) <= 3 else other
        if statement in useful:
            file.recognise(start := number)
            found = {name: page for name, page in found.items() if number - page < 12} | {statement: number}
    if missing_statements(list(found), rules):  # A seal may hide a title, or a page may lie on its side.
        for number in _likeliest(untitled, list(found.values())):
            file.recognise(number)


def _likeliest(untitled: Sequence[int], titled: Sequence[int]) -> list[int]:
    """Pages near a statement; with none, the first stretch of tables that is long enough to be a set."""
    if titled:
        return [n for n in untitled if min(titled) - _MOST_BEFORE <= n <= max(titled) + 4]
    first = next((n for n in untitled if {n + 1, n + 2} <= set(untitled)), 0)
    return [n for n in untitled if n >= first][:_MOST_UNTITLED]


def _ranges(numbers: Sequence[int]) -> str:
    """`3-5, 9`."""
    starts = [n for n in numbers if n - 1 not in numbers]
    ends = [n for n in numbers if n + 1 not in numbers]
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
