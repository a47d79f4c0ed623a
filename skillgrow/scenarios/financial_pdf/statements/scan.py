"""Walking a document's pages to gather its statements, each a run of tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from skillgrow.scenarios.financial_pdf.document import DocumentIR, Line, Page
from skillgrow.scenarios.financial_pdf.extraction import Span, Unit
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.blocks import Block, is_prose, split_blocks
from skillgrow.scenarios.financial_pdf.statements.lines import TextLine, text_of
from skillgrow.scenarios.financial_pdf.statements.panes import page_lines, split_panes
from skillgrow.scenarios.financial_pdf.statements.periods import years_in
from skillgrow.scenarios.financial_pdf.statements.tables import Layout, continued, read_layout
from skillgrow.scenarios.financial_pdf.statements.titles import NOTES, Title, Titles
from skillgrow.scenarios.financial_pdf.statements.units import Place, completed, read_unit

_ENOUGH_FRONT = 30
_MOST_TABLES = 8
"""A statement is no longer than this; what seems to continue it further is something else."""


@dataclass
class Run:
    """The tables of one statement, in order."""

    title: Title | None
    layouts: list[Layout]
    in_notes: bool = False

    @property
    def first_page(self) -> int:
        return self.layouts[0].lines[-1].page.number

    @property
    def last_page(self) -> int:
        return self.layouts[-1].lines[-1].page.number


@dataclass
class Scan:
    """What a walk through a document found."""

    runs: list[Run] = field(default_factory=list)
    year: int | None = None
    notes_pages: list[int] = field(default_factory=list)
    front: list[Line] = field(default_factory=list)
    """Lines that may say whose report it is and of what kind: running headers, and those around titles."""


def scan(document: DocumentIR, rules: Rules, *, untitled: bool = False) -> Scan:
    """Gather the tables under known titles; with `untitled`, every other table as well."""
    walk = _Walk(rules, untitled)
    for page in document.pages:
        walk.read(page)
    return walk.found


class _Walk:
    def __init__(self, rules: Rules, untitled: bool) -> None:
        self.rules, self.untitled = rules, untitled
        self.wording = wording(rules.labels)
        self.titles = Titles(rules)
        self.found = Scan()
        self.open: Run | None = None
        self.carried = Block()
        """A title, and perhaps headings, at the foot of the page before."""
        self.general = Unit()

    def read(self, page: Page) -> None:
        lines, furniture = page_lines(page, self.rules, self.wording)
        if len(self.found.front) < _ENOUGH_FRONT:
            self.found.front += furniture + (lines[:4] if page.number == 1 else [])
        if self.found.year is None:
            self.found.year = self._report_year(furniture + (lines[:8] if page.number <= 2 else []))
        titles = self.titles.among(lines, page)
        if self.open and self.open.last_page < page.number - 2:
            self.open = None
        if not lines or not (titles or self.open or self.carried.title or self.untitled):
            return
        if not self.untitled and _is_notes_page(titles):
            self.found.notes_pages.append(page.number)
            self.open, self.carried = None, Block()
            return
        suffixes = "".join(self.rules.units.suffixes)
        panes = split_panes([TextLine(words, page, suffixes) for words in lines], self.titles, self.wording)
        general = [(words, page) for words in furniture + lines[-4:] if self._is_general(words)]
        for pane in panes:
            if len(panes) > 1:
                titles = self.titles.among([line.words for line in pane], page)
            self._read_pane(pane, titles, general)

    def _report_year(self, lines: list[Line]) -> int | None:
        for words in lines:
            text = self.wording.fold(text_of(words))
            if (
                len(text) < 80
                and found(self.rules.periods.report, text)
                and (years := years_in(text, self.rules.periods))
            ):
                return max(years)
        return None

    def _read_pane(self, pane: list[TextLine], titles: dict[int, Title], general: Sequence[Place]) -> None:
        first, self.carried = self.carried, Block()
        was_carried = first.title is not None
        for block in split_blocks(pane, titles, self.rules, first):
            above = [(line.words, line.page) for line in block.before if self._is_general(line.words)]
            general = [*above, *general]
            self.general = (
                completed(read_unit(general, self.rules), self.general) if general else self.general
            )
            prose = sum(map(is_prose, block.head))
            if block.title and block.title.statement == NOTES:
                self.found.notes_pages.append(block.title.span.page)
                block.title, self.open = None, None
            if prose > (4 if block.title else 1):
                block.title, self.open = None, None
            if block.body:
                self._read_block(block)
            elif block.title and not (was_carried and block is first):
                self.carried = block

    def _is_general(self, words: Line) -> bool:
        return found(self.rules.units.general, self.wording.fold(text_of(words)))

    def _read_block(self, block: Block) -> None:
        if not (block.title or self.open or self.untitled):
            return
        layout = read_layout(block, self.rules, self.found.year)
        if layout is None:
            return
        if self.open and (following := self._continuation(self.open, block, layout)):
            self.open.layouts.append(following)
            return
        self.open = None
        if block.title or self.untitled:
            layout.unit = completed(layout.unit, self.general)
            self.open = Run(block.title, [layout], in_notes=bool(self.found.notes_pages))
            self.found.runs.append(self.open)
        if block.title:
            self.found.front += [
                line.words for line in block.before[-2:] + block.head[:3] if not line.figures
            ]
            if layout.years and (len(layout.years) > 1 or not self.found.year):
                self.found.year = int(max(layout.years))

    def _continuation(self, run: Run, block: Block, layout: Layout) -> Layout | None:
        """The layout as a run's next table, if it has the same title or none, and the same years."""
        last = run.layouts[-1]
        if len(run.layouts) >= _MOST_TABLES or (block.title and not _same_title(block.title, run.title)):
            return None
        if len(layout.years) > 1 or (layout.years and layout.years == last.years):
            if layout.years != last.years or (layout.months != last.months and layout.months and last.months):
                return None
            if not block.title and (not run.title or any(map(is_prose, block.head))):
                return None
            layout.unit = completed(layout.unit, last.unit)
            return layout
        return continued(layout, block, last) if _is_headless(layout) else None


def _is_notes_page(titles: dict[int, Title]) -> bool:
    return min(titles, default=99) < 5 and all(title.statement == NOTES for title in titles.values())


def _same_title(title: Title, earlier: Title | None) -> bool:
    return earlier is not None and title.statement == earlier.statement and title.scope == earlier.scope


def _is_headless(layout: Layout) -> bool:
    """Whether no more stands above the columns than a running header or the end of a long label."""
    headings: list[Span] = [column.heading for column in layout.columns if column.heading]
    return len({heading.bbox for heading in headings}) < 2
