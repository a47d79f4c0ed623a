"""A report as PDF pages."""

from itertools import groupby

import pymupdf

from tools.make_financial_cases.issuers import Trait
from tools.make_financial_cases.pen import Align, Pen
from tools.make_financial_cases.report import Report, Row, Statement

_MARGIN, _TOP, _SIZE, _LEADING, _PADDING, _NOTE_WIDTH = 54, 78, 9, 11.5, 4, 46


def draw(report: Report) -> bytes:
    with pymupdf.open() as document:
        _Typesetter(document, report).set()
        document.set_metadata({"title": report.issuer.name, "subject": "A fictional issuer; synthetic data"})
        document.subset_fonts()
        return bytes(document.tobytes(garbage=4, deflate=True, use_objstms=True, no_new_id=True))


class _Typesetter:
    def __init__(self, document: pymupdf.Document, report: Report) -> None:
        self.document, self.report, self.words = document, report, report.convention
        self.traits = report.issuer.traits
        self.width, self.height = (842, 595) if Trait.LANDSCAPE in self.traits else (595, 842)
        self.right = self.width - _MARGIN
        self.label_end = 0.0
        self.edges: list[float] = []
        """Where each column of figures begins, and the last one ends."""
        self._open_page()

    def set(self) -> None:
        for index, statement in enumerate(self.report.statements):
            if index and (Trait.ACROSS_PAGES not in self.traits or self.y > self.height - 220):
                self._turn_page()
            self._place_columns(statement)
            self._title(statement)
            self._headings(statement)
            first = next(row for row in statement.rows if row.values)
            for row in statement.rows:
                self._row(row, with_symbol=row is first or row is statement.rows[-1])
            self.pen.write(_MARGIN, self.y + 20, self.words.footnote, 8)
            self.y += 50
        self.pen.finish()

    def _open_page(self) -> None:
        issuer = self.report.issuer
        page = self.document.new_page(width=self.width, height=self.height)
        self.pen, self.y = Pen(page, serif=issuer.convention == "us"), float(_TOP)
        if Trait.WATERMARK in self.traits:
            self.pen.watermark(self.words.watermark)
        self.pen.write(
            self.right, 40, self.words.header.format(name=issuer.name, year=issuer.year), 8, "right"
        )
        number = self.report.first_page + self.document.page_count
        self.pen.write(self.width / 2, self.height - 28, str(number), 8, "centre")
        if Trait.NOISE in self.traits:
            above, below = self.words.noise
            below = below.format(number=self.report.file_number, next_year=issuer.year + 1)
            self.pen.write(_MARGIN, 40, above, 7)
            self.pen.line(_MARGIN, 46, self.right, 46)
            self.pen.write(_MARGIN, self.height - 40, below, 7)

    def _turn_page(self) -> None:
        self.pen.finish()
        self._open_page()

    def _languages(self, text: str) -> list[str]:
        versions = text.split(" // ")
        return versions if Trait.BILINGUAL in self.traits else versions[-1:]

    def _place_columns(self, statement: Statement) -> None:
        count = len(statement.columns)
        width = 104 if self.words.decimals else 62 if count > 3 or Trait.BILINGUAL in self.traits else 72
        self.edges = [self.right - width * (count - index) for index in range(count + 1)]
        self.label_end = self.edges[0] - (_NOTE_WIDTH if Trait.NOTES in self.traits else 0)

    def _title(self, statement: Statement) -> None:
        align: Align = "left" if self.words.unit_in_columns else "centre"
        x = _MARGIN if align == "left" else self.width / 2
        for text, size in ((statement.title, 13), (statement.subtitle, _SIZE)):
            for version in filter(None, self._languages(text)):
                self.pen.write(x, self.y, version, size, align, bold=size > _SIZE)
                self.y += size + 5
        if self.words.corner:
            self.pen.write(self.right, self.y, statement.unit, _SIZE, "right")
        elif not self.words.unit_in_columns:
            self.pen.write(x, self.y, statement.unit, _SIZE, align)
        self.y += 8

    def _headings(self, statement: Statement) -> None:
        top = self.y
        if statement.columns[0].over:
            self._spanning_headings(statement)
        lower = self.y
        unit = self._languages(statement.unit) if self.words.unit_in_columns else []
        stacks = [self._languages(column.heading) + unit for column in statement.columns]
        for stack, end in zip(stacks, self.edges[1:], strict=True):
            for index, text in enumerate(stack, 1):
                self.pen.write(end - 7, lower + index * _LEADING, text, _SIZE, "right", bold=True)
        self.y += len(stacks[0]) * _LEADING + _PADDING
        self.pen.write(_MARGIN + _PADDING, self.y - _PADDING, self.words.corner, _SIZE)
        if Trait.NOTES in self.traits:
            for index, text in enumerate(reversed(self._languages(self.words.notes))):
                self._note(text, self.y - _PADDING - index * _LEADING)
        self.pen.line(_MARGIN, self.y, self.right, self.y)
        if Trait.RULED in self.traits:
            self._box(top, [self.edges[0]])
            for x in self.edges[1:-1]:
                self.pen.line(x, lower, x, self.y)

    def _spanning_headings(self, statement: Statement) -> None:
        start, bottom = 0, self.y + _LEADING + _PADDING
        for text, columns in groupby(column.over for column in statement.columns):
            end = start + len(list(columns))
            left, right = self.edges[start], self.edges[end]
            self.pen.write((left + right) / 2, bottom - _PADDING, text, _SIZE, "centre", bold=True)
            if Trait.RULED in self.traits:
                self.pen.line(left, self.y, left, bottom)
            self.pen.line(left + (0 if Trait.RULED in self.traits else 8), bottom, right, bottom)
            start = end
        self.y = bottom

    def _row(self, row: Row, *, with_symbol: bool) -> None:
        versions = self._languages(row.label)
        left = _MARGIN + _PADDING + 10 * row.indented
        room = (self.label_end - _MARGIN) / len(versions)
        blocks = [self.pen.wrap(text, _SIZE, room - 24) for text in versions]
        height = max(map(len, blocks)) * _LEADING + _PADDING + 2 * (Trait.RULED in self.traits)
        if self.y + height > self.height - _TOP:
            self._turn_page()
        top, bold = self.y, row.total or not row.key
        self.y += height
        baseline = self.y - _PADDING - (Trait.RULED in self.traits)
        for place, lines in enumerate(blocks):
            for index, text in enumerate(reversed(lines)):
                self.pen.write(left + place * room, baseline - index * _LEADING, text, _SIZE, bold=bold)
        if Trait.NOTES in self.traits:
            self._note(row.note, baseline)
        self._figures(row, baseline, with_symbol=with_symbol)
        if Trait.RULED in self.traits:
            self._box(top, self.edges[:-1])
        elif row.total:
            for start, end in zip(self.edges, self.edges[1:], strict=False):
                self.pen.line(start + 8, top + 1, end, top + 1)

    def _figures(self, row: Row, baseline: float, *, with_symbol: bool) -> None:
        for value, start, end in zip(row.values, self.edges, self.edges[1:], strict=False):
            text = self.words.negative.format(f"{-value:,}") if value < 0 else f"{value:,}"
            self.pen.write(
                end - (4 if text.endswith(")") else 7), baseline, text, _SIZE, "right", bold=row.total
            )
            if with_symbol:
                self.pen.write(start + 9, baseline, self.words.symbol, _SIZE)

    def _note(self, text: str, baseline: float) -> None:
        self.pen.write(self.label_end + _NOTE_WIDTH / 2, baseline, text, _SIZE, "centre")

    def _box(self, top: float, dividers: list[float]) -> None:
        """Rule the band from `top` to the current height."""
        for y in (top, self.y):
            self.pen.line(_MARGIN, y, self.right, y)
        for x in sorted({_MARGIN, self.label_end, *dividers, self.right}):
            self.pen.line(x, top, x, self.y)
