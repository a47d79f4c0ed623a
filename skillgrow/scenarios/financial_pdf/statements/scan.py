"""Walking a document's pages to gather its statements, each a run of tables."""

from dataclasses import dataclass, field

from skillgrow.scenarios.financial_pdf.document import DocumentIR, Page
from skillgrow.scenarios.financial_pdf.extraction import Span, Unit
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.blocks import Block, is_prose, split_blocks
from skillgrow.scenarios.financial_pdf.statements.lines import TextLine
from skillgrow.scenarios.financial_pdf.statements.panes import page_lines, split_panes
from skillgrow.scenarios.financial_pdf.statements.periods import years_in
from skillgrow.scenarios.financial_pdf.statements.tables import Layout, continued, read_layout
from skillgrow.scenarios.financial_pdf.statements.titles import NOTES, Title, Titles
from skillgrow.scenarios.financial_pdf.statements.units import completed, read_unit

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
    front: list[TextLine] = field(default_factory=list)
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
        self._note_front(furniture + (lines[:12] if page.number <= 2 else []))
        if not lines:
            return
        for pane in split_panes(lines, self.titles, self.wording):
            titles = self._titles(pane)
            if titles or self.open or self.carried.title or self.untitled:
                self._read_pane(pane, titles, furniture)

    def _titles(self, pane: list[TextLine]) -> dict[int, Title]:
        titles, index = {}, 0
        while index < len(pane):
            if title := self.titles.at(pane, index):
                titles[index] = title
            index += title.lines if title else 1
        return titles

    def _note_front(self, lines: list[TextLine]) -> None:
        self.found.front += lines[: 60 - len(self.found.front)]
        for line in lines if self.found.year is None else ():
            text = self.wording.fold(line.text)
            if not is_prose(line) and found(self.rules.periods.report, text):
                self.found.year = self.found.year or max(years_in(text, self.rules.periods), default=None)

    def _read_pane(self, pane: list[TextLine], titles: dict[int, Title], furniture: list[TextLine]) -> None:
        first, self.carried = self.carried, Block()
        was_carried = first.title is not None
        general = [line.span for line in furniture + pane[-4:] if self._is_general(line)]
        for block in split_blocks(pane, titles, self.rules, first):
            general += [line.span for line in block.before if self._is_general(line)]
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
        if self.open and self.open.last_page < pane[0].page.number - 1:
            self.open = None

    def _is_general(self, line: TextLine) -> bool:
        return found(self.rules.units.general, self.wording.fold(line.text))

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
            self.found.front += block.before + layout.caption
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


def _same_title(title: Title, earlier: Title | None) -> bool:
    return earlier is not None and title.statement == earlier.statement and title.scope == earlier.scope


def _is_headless(layout: Layout) -> bool:
    """Whether no more stands above the columns than a running header or the end of a long label."""
    headings: list[Span] = [column.heading for column in layout.columns if column.heading]
    return len({heading.bbox for heading in headings}) < 2
