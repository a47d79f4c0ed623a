"""A document as Markdown. Its text is escaped, so that it cannot become a link, an image or HTML."""

import re
from collections.abc import Iterable, Sequence

from skillgrow.records import Box
from skillgrow.scenarios.financial_pdf.document import DocumentIR, Page
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Span, Table

_MARKUP = re.compile(r"[\\`*\[\]<|]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|^[#>~=-]")


def escape(text: str) -> str:
    flat = " ".join(text.split())
    return flat if re.fullmatch(r"-[\d,.%]*", flat) else _MARKUP.sub(r"\\\g<0>", flat)


def pipe_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [map(escape, columns), ["---"] * len(columns), *(map(escape, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def grid(table: Table) -> tuple[list[str], list[list[str]]]:
    """A table's column names, each different from the others, and its rows as printed."""
    names = ["item"]
    for number, column in enumerate(table.columns, 2):
        name = column.heading.text if column.heading else ""
        names.append(name if name and name not in names else f"{name} (column {number})".strip())
    return names, [[row.label, *(cell.text if cell else "" for cell in row.cells)] for row in table.rows]


def tables_markdown(tables: Iterable[Table]) -> str:
    """Tables alone, each under its title and unit."""
    parts = []
    for table in tables:
        parts.append(f"## {escape(table.title.text) if table.title else 'Untitled'} (page {table.page})")
        parts += [escape(table.unit.phrase.text)] if table.unit.phrase else []
        parts.append(pipe_table(*grid(table)))
    return "\n\n".join(parts)


def document_markdown(document: DocumentIR, extraction: Extraction) -> str:
    """Every page, with its tables in their places among the other lines."""
    tables: dict[int, list[Table]] = {}
    for table in extraction.tables:
        tables.setdefault(table.page, []).append(table)
    return "\n\n".join(_page(page, tables.get(page.number, [])) for page in document.pages) + "\n"


def _page(page: Page, tables: list[Table]) -> str:
    bodies = [_body(table) for table in tables]
    headings = _boxes(page, [column.heading for table in tables for column in table.columns])
    units = _boxes(page, [table.unit.phrase for table in tables])
    parts = [f"<!-- page {page.number} -->"]
    written: set[int] = set()
    for line in page.lines:
        text, reached = [], []
        for word in line:
            box = page.shown((word.x0, word.y0, word.x1, word.y1))
            if inside := [index for index, body in enumerate(bodies) if _within(box, [body])]:
                reached += inside
            elif not _within(box, headings) or _within(box, units):
                text.append(word.text)
        if text:
            parts.append(escape(" ".join(text)))
        parts += [pipe_table(*grid(tables[i])) for i in dict.fromkeys(reached) if i not in written]
        written.update(reached)
    return "\n\n".join(parts)


def _boxes(page: Page, spans: Iterable[Span | None]) -> list[Box]:
    return [span.bbox for span in spans if span and span.page == page.number]


def _within(box: Box, regions: Iterable[Box]) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in regions)


def _body(table: Table) -> Box:
    """The box round a table's rows."""
    rows = [row for row in table.rows if row.page == table.page]
    boxes = [row.bbox for row in rows] + [cell.bbox for row in rows for cell in row.cells if cell]
    left, top, right, bottom = zip(*boxes or [(0, 0, 0, 0)], strict=True)
    return min(left), min(top), max(right), max(bottom)
