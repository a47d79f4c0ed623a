"""What the rules read from a document. As JSON, an Extraction is the runner's `Output.value`."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from hashlib import sha256
from typing import Literal, NamedTuple

from skillgrow.kit import Box, Record
from skillgrow.scenarios.financial_pdf.document import Source

Scope = Literal["consolidated", "parent", "unstated"]
Role = Literal[
    "amount", "note", "percent", "parent", "translation", "quarter", "opening", "change", "other", "undecided"
]
"""What a column holds. Only an `amount` column with a year feeds facts."""


class Span(Record):
    """Printed text and its place on the page as a viewer shows it."""

    text: str
    page: int
    bbox: Box

    @property
    def id(self) -> str:
        return _span_id(self.text, self.page, self.bbox)


@lru_cache(maxsize=4096)  # A profile cites each cell in several of its files.
def _span_id(text: str, page: int, box: Box) -> str:
    return "s-" + sha256(f"{text}|{page}|{box}".encode(errors="replace")).hexdigest()[:12]


class Cell(Span):
    value: Decimal | None = None
    """With its printed sign and no scale. None for a dash, or for text."""


class Unit(Record):
    scale: int = 1
    currency: str | None = None
    phrase: Span | None = None
    """The words that state the unit. None where none is printed, and the scale is taken to be 1."""


class Column(Record):
    heading: Span | None = None
    """Every level of the heading, from the top down. A continued table repeats its first page's."""
    role: Role = "amount"
    year: str | None = None
    date: str | None = None
    """The period's end as YYYY-MM-DD, where the page gives it."""
    months: int | None = None
    """The period's length. None for a balance, and where the report does not tell."""
    dated_by: Span | None = None
    """The line that gives the date, where the heading gives only the year."""
    group: str = ""
    """The heading of a column that has no period, such as `Net profit` in a table of segments."""


class Row(Record):
    label: str
    """As printed, with wrapped lines joined. Empty for a total that has no label."""
    page: int
    bbox: Box
    section: str = ""
    """The heading that the row stands under, such as `Current assets`."""
    cells: tuple[Cell | None, ...] = ()
    """One for each of the table's columns. None is a blank."""


class Table(Record):
    """Rows under one set of column headings on one page. A longer statement is several tables."""

    id: str
    page: int
    statement: str | None = None
    """A key of the rules' statements, such as `balance_sheet`. None where the title is unknown."""
    title: Span | None = None
    caption: tuple[Span, ...] = ()
    """The last few lines above the rows, column headings included."""
    scope: Scope = "unstated"
    entity: Span | None = None
    """The name of the company that stands by the title."""
    refers_to_notes: bool = False
    """It points to the notes, or they follow it. A summary of a statement does neither."""
    resembles: str | None = None
    """For a table with no known title, the statement whose rows it has."""
    primary: bool = False
    """Part of the one statement of its kind from which facts are taken."""
    continues: str | None = None
    """The id of the statement's first table."""
    unit: Unit = Unit()
    columns: tuple[Column, ...] = ()
    rows: tuple[Row, ...] = ()

    @property
    def years(self) -> list[str]:
        return [column.year for column in self.columns if column.role == "amount" and column.year]

    @property
    def has_unread_cells(self) -> bool:
        """Whether a cell has digits that make no number."""
        return any(
            cell and cell.value is None and column.role == "amount" and any(map(str.isdigit, cell.text))
            for row in self.rows
            for column, cell in zip(self.columns, row.cells, strict=True)
        )


class Metric(NamedTuple):
    """One printed figure, with all that surrounds it."""

    table: Table
    row: Row
    column: Column
    cell: Cell
    value: Decimal


class Fact(Record):
    """A figure that the rules name."""

    concept: str
    year: str
    amount: Decimal
    """With its printed sign, and the scale applied."""
    currency: str | None = None
    label: str
    table: str
    """The id of its table."""
    cell: Cell
    heading: Span | None = None
    unit: Unit = Unit()
    rule: str = ""
    """The label, pattern or section in the rules that named it."""
    entity: Span | None = None
    """Whose figure it is: the name by the statement's title, or else the report's own."""
    period_end: str | None = None
    months: int | None = None
    dated_by: Span | None = None


class Doubt(Record):
    """Something that the page leaves open, for which figures were left out or should be looked at."""

    cause: Literal[
        "two_columns",
        "two_statements",
        "stray_statement",
        "summary",
        "parent_only",
        "two_units",
        "among_notes",
        "longer_period",
    ]
    statement: str
    pages: tuple[int, ...]


class Extraction(Record):
    document: str
    sha256: str
    pages: tuple[Source, ...]
    """Where each page's words came from."""
    company: str | None = None
    document_type: Literal["annual_report", "interim_report", "unknown"] = "unknown"
    period: str | None = None
    """The year that the document reports on."""
    tables: tuple[Table, ...] = ()
    facts: tuple[Fact, ...] = ()
    """At most one for each concept and year."""
    warnings: tuple[str, ...] = ()
    """What could not be read, such as a scanned page without OCR."""
    doubts: tuple[Doubt, ...] = ()

    def metrics(self) -> Iterator[Metric]:
        """Every figure of every table, but for note numbers."""
        for table in self.tables:
            for row in table.rows:
                for column, cell in zip(table.columns, row.cells, strict=True):
                    if cell and cell.value is not None and column.role != "note":
                        yield Metric(table, row, column, cell, cell.value)
