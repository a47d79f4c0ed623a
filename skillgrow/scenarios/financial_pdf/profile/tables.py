"""The tables that a profile shows: the statements, and tables of any other kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skillgrow.kit import Box
from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Table
from skillgrow.scenarios.financial_pdf.tables.grid import around


@dataclass(frozen=True)
class ShownTable:
    page: int
    box: Box
    """Round the rows, on the page as a viewer shows it."""
    columns: list[str]
    rows: list[list[str]]
    fields: dict[str, Any]
    """What normalized_tables.json says of it beside the above."""

    def as_json(self) -> dict[str, Any]:
        rows = [dict(zip(self.columns, row, strict=True)) for row in self.rows]
        return self.fields | {"page": self.page, "columns": self.columns, "rows": rows}


def title_of(table: Table) -> str:
    """The title that the rules know, else the line in the largest type above the table."""
    if table.title:
        return table.title.text
    largest = max(table.caption, key=lambda line: round(line.bbox[3] - line.bbox[1]), default=None)
    return largest.text if largest else ""


def shown(table: Table) -> ShownTable:
    rows = [row for row in table.rows if row.page == table.page]
    boxes = [row.bbox for row in rows] + [cell.bbox for row in rows for cell in row.cells if cell]
    return ShownTable(
        page=table.page,
        box=around(boxes or [(0, 0, 0, 0)]),
        columns=_distinct(
            ["item", *(column.heading.text if column.heading else "" for column in table.columns)]
        ),
        rows=[[row.label, *(cell.text if cell else "" for cell in row.cells)] for row in table.rows],
        fields={
            "table_id": table.id,
            "statement": title_of(table),
            "table_type": table.statement or "other",
            "scope": table.scope,
            "continues": table.continues,
            "scale": table.unit.scale,
            "currency": table.unit.currency,
        },
    )


def with_general_tables(pdf: Path, document: DocumentIR, extraction: Extraction) -> list[ShownTable]:
    """Search the pages that hold no statement. A find replaces the tables of figures that it covers."""
    from skillgrow.scenarios.financial_pdf.tables.find import find_tables

    taken = {table.page for table in extraction.tables if table.statement}
    pages = {page.number: page for page in document.pages if page.words and page.number not in taken}
    tables = [shown(table) for table in extraction.tables]
    general = []
    for number, grid in enumerate(find_tables(pdf, list(pages.values()), cross_check=True), 1):
        box = pages[grid.page].shown(grid.box)
        covered = [table for table in tables if table.page == grid.page and within(table.box, [box])]
        tables = [table for table in tables if table not in covered]
        fields = {"table_id": f"p{grid.page}-g{number}", "statement": ""}
        fields |= covered[0].fields if covered else {}
        general.append(
            ShownTable(
                grid.page,
                box,
                _distinct(grid.headings()),
                grid.body(),
                fields | {"table_type": "general", "columns_sure": grid.sure},
            )
        )
    return sorted(tables + general, key=lambda table: table.page)


def within(box: Box, regions: Iterable[Box]) -> bool:
    """Whether the box's centre lies in one of the regions."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in regions)


def _distinct(headings: Sequence[str]) -> list[str]:
    """Rows are keyed by column, so a heading that is blank or repeated gets its column's number."""
    names: list[str] = []
    for number, name in enumerate(headings, 1):
        names.append(name if name and name not in names else f"{name} (column {number})".strip())
    return names
