"""One case as blocks: the decision, expected against actual, the pages with their evidence, the tables."""

from collections.abc import Iterator
from pathlib import Path

from skillgrow.kit import (
    Block,
    Box,
    CaseResult,
    ImageBlock,
    InputError,
    Mark,
    TableBlock,
    TextBlock,
    file_digest,
    joined,
    phrase,
)
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.profile.evidence import extraction_of, real_box
from skillgrow.scenarios.financial_pdf.profile.markdown import tables_markdown
from skillgrow.scenarios.financial_pdf.profile.tables import shown, title_of
from skillgrow.scenarios.financial_pdf.quality.decision import assess
from skillgrow.scenarios.financial_pdf.quality.findings import Assessment
from skillgrow.scenarios.financial_pdf.quality.gates import Gates
from skillgrow.scenarios.financial_pdf.quality.report import finding_rows
from skillgrow.scenarios.financial_pdf.quality.truth import truth_findings
from skillgrow.scenarios.financial_pdf.reading.pdf import PYMUPDF, open_pdf

_PAGES_SHOWN = 6
_TABLES_SHOWN = 12
_LONG_SIDE_PIXELS = 1400
_PADDING_POINTS = 1.5

_Marks = dict[Box, tuple[str, bool]]


def view_result(result: CaseResult, gates: Gates) -> list[Block]:
    extraction = extraction_of(result)
    if extraction is None:
        return []
    assessment = assess(extraction, gates, truth_findings(extraction, result.checks))
    tables = sorted(extraction.tables, key=lambda table: not table.primary)[:_TABLES_SHOWN]
    blocks: list[Block] = [
        TextBlock(
            title=phrase("Quality decision: {decision}", decision=assessment.decision),
            text=joined(assessment.reasons, "\n"),
        ),
        *_expected_against_actual(result),
        *_pages(result, extraction, assessment),
        TableBlock(
            title=phrase("Quality checks"),
            columns=(phrase("Status"), phrase("Check"), phrase("Page"), phrase("Finding")),
            rows=tuple(finding_rows(assessment)),
        ),
    ]
    for table in tables:
        title, cells = (
            phrase("{title} (page {page})", title=title_of(table) or phrase("Table"), page=str(table.page)),
            shown(table),
        )
        blocks.append(
            TableBlock(title=title, columns=tuple(cells.columns), rows=tuple(map(tuple, cells.rows)))
        )
    return [*blocks, TextBlock(title="Markdown", text=tables_markdown(tables))] if tables else blocks


def _expected_against_actual(result: CaseResult) -> Iterator[Block]:
    checks = sorted((c for c in result.checks if c.layer == "truth"), key=lambda check: check.passed)
    rows = tuple(
        (
            check.id,
            "" if check.expected is None else str(check.expected),
            "" if check.actual is None else str(check.actual),
            phrase("right")
            if check.passed
            else phrase("missing")
            if check.problem == "missing"
            else phrase("wrong"),
            next((evidence.page for evidence in check.evidence), None),
        )
        for check in checks
    )
    if rows:
        columns = (phrase("Figure"), phrase("Expected"), phrase("Actual"), phrase("Result"), phrase("Page"))
        yield TableBlock(title=phrase("Expected against actual"), columns=columns, rows=rows)


def _marks(result: CaseResult, extraction: Extraction, assessment: Assessment) -> dict[int, _Marks]:
    """Boxes by page. Failures come first, and a box keeps the first thing said of it."""
    pages: dict[int, _Marks] = {}

    def mark(page: int | None, box: Box | None, label: str, ok: bool) -> None:
        if page and box:
            pages.setdefault(page, {}).setdefault(box, (label, ok))

    for check in sorted(result.checks, key=lambda check: check.layer != "truth"):
        for evidence in () if check.passed else check.evidence:
            mark(evidence.page, evidence.bbox, check.id, False)
    for fact in extraction.facts:
        ok = assessment.flag(fact) != "suspect"
        mark(fact.cell.page, real_box(extraction, fact.cell), f"{fact.concept} {fact.year}", ok)
        for span, label in ((fact.heading, fact.year), (fact.unit.phrase, f"×{fact.unit.scale:,}")):
            if span:
                mark(span.page, real_box(extraction, span), label, True)
    return pages


def _pages(result: CaseResult, extraction: Extraction, assessment: Assessment) -> list[Block]:
    if all(source == "markup" for source in extraction.pages):
        return []
    marks = _marks(result, extraction, assessment) or {1: {}}
    numbers = sorted(marks, key=lambda page: (all(ok for _, ok in marks[page].values()), page))
    pdf = next((f for f in result.case.files if f.is_file() and file_digest(f) == extraction.sha256), None)
    if pdf is None:
        return [
            TextBlock(
                title=phrase("Pages"),
                text=phrase("{file} has moved or changed since this run.", file=extraction.document),
            )
        ]
    try:
        with PYMUPDF:
            return _render(pdf, {number: marks[number] for number in numbers[:_PAGES_SHOWN]})
    except InputError as error:
        return [TextBlock(title=phrase("Pages"), text=str(error))]


def _render(pdf: Path, pages: dict[int, _Marks]) -> list[Block]:
    """Every PyMuPDF object dies with this frame, and so under the caller's lock."""
    blocks: list[Block] = []
    with open_pdf(pdf) as document:
        for number, marks in pages.items():
            page = document[number - 1]
            zoom = _LONG_SIDE_PIXELS / max(page.rect.width, page.rect.height)
            png = page.get_pixmap(matrix=(zoom, 0, 0, zoom, 0, 0)).tobytes("png")
            boxes = tuple(
                Mark(box=_pixels(box, zoom), label=label, ok=ok) for box, (label, ok) in marks.items()
            )
            blocks.append(ImageBlock(title=phrase("Page {page}", page=str(number)), png=png, marks=boxes))
    return blocks


def _pixels(box: Box, zoom: float) -> Box:
    x0, y0, x1, y1 = box
    pad = _PADDING_POINTS
    return (x0 - pad) * zoom, (y0 - pad) * zoom, (x1 + pad) * zoom, (y1 + pad) * zoom
