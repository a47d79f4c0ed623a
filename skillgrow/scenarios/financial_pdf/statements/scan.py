"""Walking a document's pages to gather its statements, each a run of tables."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from skillgrow.scenarios.financial_pdf.document import DocumentIR, Line, Page
from skillgrow.scenarios.financial_pdf.extraction import Span, Unit
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.blocks import Block, is_prose, split_blocks
from skillgrow.scenarios.financial_pdf.statements.company import named_entity
from skillgrow.scenarios.financial_pdf.statements.lines import TextLine, text_of
from skillgrow.scenarios.financial_pdf.statements.panes import page_lines, split_panes
from skillgrow.scenarios.financial_pdf.statements.periods import years_in
from skillgrow.scenarios.financial_pdf.statements.screening import MAYBE, has_figures, screen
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
    entity: Span | None = None
    is_supplement: bool = False
    """The lines above it speak of adjusted or partial figures."""

    @property
    def first_page(self) -> int:
        return self.layouts[0].lines[-1].page.number

    @property
    def last_page(self) -> int:
        return self.layouts[-1].lines[-1].page.number

    @property
    def head(self) -> Layout:
        return self.layouts[0]


@dataclass
class Scan:
    """What a walk through a document found."""

    runs: list[Run] = field(default_factory=list)
    year: int | None = None
    notes_pages: list[int] = field(default_factory=list)
    front: list[Place] = field(default_factory=list)
    """Lines that may say whose report it is and of what kind: running headers, and those around titles."""


def scan(document: DocumentIR, rules: Rules, untitled: Collection[int] = (), longest: int = 12) -> Scan:
    """Gather the tables under known titles, and every other table on the `untitled` pages."""
    walk = _Walk(rules, longest)
    screened = screen(document, walk.titles, walk.wording)
    for number in range(1, len(document.pages) + 1):
        if walk.open and walk.open.last_page < number - 2:
            walk.open = None
        walk.untitled = number in untitled
        may_go_on = walk.open and (
            number == walk.open.last_page + 1 or has_figures(document.skims[number - 1].text)
        )
        if walk.untitled or may_go_on or walk.carried.title or screened.get(number) == MAYBE:
            walk.read(document.page(number))
        elif number in screened:
            walk.found.notes_pages.append(number)
    return walk.found


class _Walk:
    def __init__(self, rules: Rules, longest: int) -> None:
        self.rules, self.longest = rules, longest
        self.untitled = False
        """Whether tables with no known title are read on the page at hand."""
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
            self.found.front += [
                (line, page) for line in furniture + (lines[:12] if page.number == 1 else [])
            ]
        if self.found.year is None:
            self.found.year = self._report_year(furniture + (lines[:8] if page.number <= 2 else []))
        titles = self.titles.among(lines, page)
        may_wrap = page.width > page.height and not titles  # In one half of a spread
        if not lines or not (titles or may_wrap or self.open or self.carried.title or self.untitled):
            return
        if not self.untitled and _is_notes_page(titles) and page.width < page.height:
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
        layout = read_layout(block, self.rules, self.found.year, self.longest)
        if layout is None:
            return
        if block.title and found(self.rules.statements.parent_caption, self._caption(block, layout)):
            block.title = block.title._replace(scope="parent")
        around = [
            (line.words, line.page) for line in block.before[:-3:-1] + block.head[:3] if not line.figures
        ]
        run = Run(block.title, [layout], named_entity(around, self.rules) if block.title else None)
        run.is_supplement = found(self.rules.statements.supplement, self._caption(block, layout))
        if self.open and (following := _continuation(self.open, run, block)):
            self.open.layouts.append(following)
            return
        self.open = None
        if block.title or self.untitled:
            layout.unit = completed(layout.unit, self.general)
            self.open = run
            self.found.runs.append(run)
        if block.title:
            self.found.front += around
            if layout.years and (len(layout.years) > 1 or not self.found.year):
                self.found.year = int(max(layout.years))

    def _caption(self, block: Block, layout: Layout) -> str:
        """The short lines by a table's title, without its column headings."""
        headings = [column.heading.bbox[1] for column in layout.columns if column.heading]
        top = min(headings, default=layout.lines[0].y)
        near = [
            line
            for line in block.before[-1:]
            if block.head and 0 < block.head[0].y - line.y < 3 * line.height
        ]
        lines = near + [line for line in block.head if line.y < top or line.page is not layout.lines[0].page]
        return "\n".join(self.wording.fold(line.text) for line in lines[-5:] if not is_prose(line))


def _continuation(run: Run, new: Run, block: Block) -> Layout | None:
    """A new table as a run's next, if it has the same title or none, the same years, and rows of its own."""
    last, layout = run.layouts[-1], new.head
    if len(run.layouts) >= _MOST_TABLES or (new.title and not _same_title(new.title, run.title)):
        return None
    if (new.is_supplement and not run.is_supplement) or _repeats(run, layout):
        return None
    if len(layout.years) > 1 or (layout.years and layout.years == last.years):
        if layout.years != last.years or (layout.months != last.months and layout.months and last.months):
            return None
        if not new.title and not run.title and layout.lines[0].page is last.lines[0].page:
            return None
        if not new.title and (any(map(is_prose, block.head)) or (not run.title and len(block.head) > 6)):
            return None
        layout.unit, layout.months = completed(layout.unit, last.unit), layout.months or last.months
        return layout
    return (
        continued(layout, block, last)
        if _is_headless(layout) and not (new.title and layout.is_dated)
        else None
    )


def _repeats(run: Run, layout: Layout) -> bool:
    """Whether a table has the rows that the run has, and so is another company's or another period's."""
    shared = sum(any(label in earlier.labels for earlier in run.layouts) for label in layout.labels)
    return shared >= 4 and 5 * shared > 3 * len(layout.labels)


def _is_notes_page(titles: dict[int, Title]) -> bool:
    return min(titles, default=99) < 5 and all(title.statement == NOTES for title in titles.values())


def _same_title(title: Title, earlier: Title | None) -> bool:
    return earlier is not None and title.statement == earlier.statement and title.scope == earlier.scope


def _is_headless(layout: Layout) -> bool:
    """Whether no more stands above the columns than a running header or the end of a long label."""
    headings: list[Span] = [column.heading for column in layout.columns if column.heading]
    return len({heading.bbox for heading in headings}) < 2
