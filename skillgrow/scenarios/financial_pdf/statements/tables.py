"""One block as a table, under its own column headings or those of the table that it continues."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain

from skillgrow.scenarios.financial_pdf.document import Page, Word
from skillgrow.scenarios.financial_pdf.extraction import Cell, Column, Row, Span, Unit
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found, matches_whole
from skillgrow.scenarios.financial_pdf.statements.blocks import Block, is_prose
from skillgrow.scenarios.financial_pdf.statements.columns import Draft, read_columns
from skillgrow.scenarios.financial_pdf.statements.grid import Slot, find_slots, labels_start
from skillgrow.scenarios.financial_pdf.statements.headings import heading_phrases, over_columns, territories
from skillgrow.scenarios.financial_pdf.statements.lines import TextLine, joined, shown, span_of, text_of
from skillgrow.scenarios.financial_pdf.statements.numbers import Mark, decimal_mark, parse_number
from skillgrow.scenarios.financial_pdf.statements.periods import mentions, months_covered, years_in
from skillgrow.scenarios.financial_pdf.statements.rows import read_rows
from skillgrow.scenarios.financial_pdf.statements.totals import sections
from skillgrow.scenarios.financial_pdf.statements.units import read_unit

_MOST_LEVELS = 8
_NOT_LETTERS = re.compile(r"[\W\d]+")
_FIELD = re.compile(r"[:：] ?\S")
"""A caption's `name: value`."""


@dataclass
class Layout:
    """A block's columns, and what stands above them."""

    slots: list[Slot]
    columns: list[Column]
    months: int | None
    unit: Unit
    caption: list[Span]
    """The last lines above the rows, down to the column headings."""
    lines: list[TextLine]
    """Those of the rows."""

    @property
    def years(self) -> list[str]:
        return [column.year for column in self.columns if column.role == "amount" and column.year]

    @property
    def is_dated(self) -> bool:
        return any(column.year for column in self.columns)

    @cached_property
    def labels(self) -> set[str]:
        """The letters of each line that has figures."""
        texts = ("".join([word.text for word in line.words]) for line in self.lines if line.figures)
        return {_NOT_LETTERS.sub("", text).lower() for text in texts} - {""}


def read_layout(block: Block, rules: Rules, report_year: int | None, longest: int) -> Layout | None:
    """None for a block with no column of figures."""
    body = _without_footnotes(block.body)
    slots = find_slots(body)
    if not slots:
        return None
    caption, band, leading = _split_head(block, slots, rules)
    levels = [heading_phrases(line, rules) for line in band]
    drafts = read_columns(
        levels, slots, rules, _own_year(caption[-6:] + band, levels, rules) or report_year, longest
    )
    page = body[0].page
    heading_page = band[0].page if band else page
    columns = [_column(draft, heading_page) for draft in drafts]
    amounts = [draft for draft in drafts if draft.role == "amount"]
    aside = {
        phrase for draft in drafts if draft.role in ("translation", "other") for phrase in draft.heading.own
    }
    places = chain(
        ((_above(draft), heading_page) for draft in amounts),
        (([each], heading_page) for level in levels for each in level if each not in aside),
        (
            (line.words, line.page)
            for line in caption[-8:] + leading[:2] + block.before[::-1]
            if line in caption[:4] or not is_prose(line)
        ),
    )
    months = max((draft.months or 0 for draft in amounts), default=0) or None
    if not any(draft.months for draft in drafts):
        months = _stated_months(caption, band, rules)
    above = [line.span for line in (caption + band)[-8:]]
    rows = [line for line in leading if line.page is page] + body
    return Layout(slots, columns, months, read_unit(places, rules), above, rows)


def continued(layout: Layout, block: Block, earlier: Layout) -> Layout | None:
    """A layout with no headings of its own, under an earlier one's. None where the columns do not line up."""
    mine = [slot for slot in layout.slots if not slot.small] or layout.slots
    theirs = [
        slot for slot, column in zip(earlier.slots, earlier.columns, strict=True) if column.role != "note"
    ]
    shift = mine[-1].x1 - theirs[-1].x1 if theirs and len(mine) == len(theirs) else 0
    slots = [replace(slot, x0=slot.x0 + shift, x1=slot.x1 + shift) for slot in earlier.slots]
    for slot in mine:
        index = min(range(len(slots)), key=lambda i: abs(slots[i].x1 - slot.x1))
        if abs(slots[index].x1 - slot.x1) < 25:
            slots[index] = slot
        elif slot.amounts > 2 and not slot.small:
            return None
    lines = [line for line in block.head if line.page is block.body[0].page] + _without_footnotes(block.body)
    return replace(earlier, slots=slots, caption=[], lines=lines)


def table_rows(layout: Layout, rules: Rules) -> tuple[Row, ...]:
    words = wording(rules.labels)
    page = layout.lines[-1].page
    amounts = [index for index, column in enumerate(layout.columns) if column.role != "note"] or [0]
    pieces = read_rows(layout.lines, layout.slots, _labels_end(layout, amounts), words)
    mark = decimal_mark(word.text for index in amounts for word in layout.slots[index].figures)
    cells: list[list[Cell | None]] = [[None] * len(layout.slots) for _ in pieces]
    for piece, row in zip(pieces, cells, strict=True):
        for index, word in piece.cells.items():
            row[index] = _cell(word, page, mark, rules)
    labels = [piece.label for piece in pieces]
    fullest = max(amounts, key=lambda index: layout.slots[index].amounts)
    lead = layout.columns[fullest]
    # In Britain, a year may have an inner column for the items and an outer one for their totals.
    twins = [
        i
        for i in amounts
        if lead.year and (layout.columns[i].year, layout.columns[i].role) == (lead.year, lead.role)
    ]
    values = [_summand(row, [fullest, *twins], amounts) for row in cells]
    bare = [
        len(label) < 10 and (not (key := words.key(label)) or matches_whole(rules.labels.bare_totals, key))
        for label in labels
    ]
    headings = sections(labels, values, bare, lambda label: found(rules.labels.riders, words.key(label)))
    return tuple(
        Row(
            label=label,
            page=page.number,
            bbox=shown(joined(piece.lines or list(piece.cells.values())), page),
            section=section,
            cells=tuple(row),
        )
        for piece, label, row, section in zip(pieces, labels, cells, headings, strict=True)
    )


def _stated_months(caption: Sequence[TextLine], band: Sequence[TextLine], rules: Rules) -> int | None:
    """The length of period that the nearest line above the columns names."""
    fold = wording(rules.labels).fold
    texts = [fold(line.text) for line in reversed([*caption[-6:], *band]) if not is_prose(line)]
    return next(filter(None, (months_covered(text, rules.periods) for text in texts)), None)


def _own_year(head: Sequence[TextLine], levels: Sequence[Sequence[Word]], rules: Rules) -> int | None:
    """The latest year above a table, which tells what a heading such as `this year` means."""
    fold = wording(rules.labels).fold
    named = [each for level in levels for word in level for each in mentions(fold(word.text), rules.periods)]
    if named and all(mention.year for mention in named):
        return None
    texts = [fold(line.text) for line in head if not is_prose(line)]
    return max((year for text in texts for year in years_in(text, rules.periods)), default=None)


def _labels_end(layout: Layout, amounts: Sequence[int]) -> float:
    """Where the first column of amounts to the right of the labels begins."""
    most, start = max(len(layout.slots[index].figures) for index in amounts), labels_start(layout.lines[:12])
    edges = [
        layout.slots[index].x0
        for index in amounts
        if layout.columns[index].year or 4 * len(layout.slots[index].figures) >= most
    ]
    return next((edge for edge in edges if edge > start), edges[0])


def _without_footnotes(body: list[TextLine]) -> list[TextLine]:
    """Up to the last row of figures, and the line after it if that may be the end of its label."""
    rows = [index for index, line in enumerate(body) if line.has_amount or len(line.figures) > 1]
    end = rows[-1] + 1 if rows else len(body)
    following = body[end] if end < len(body) else None
    if following is None:
        return body
    pitch = body[end - 1].y - body[end - 2].y if end > 1 and end + 1 == len(body) else 0
    return body[: end + (following.y - body[end - 1].y < max(1.4 * following.height, 1.05 * pitch))]


def _split_head(
    block: Block, slots: Sequence[Slot], rules: Rules
) -> tuple[list[TextLine], list[TextLine], list[TextLine]]:
    """The caption, the lines of the column headings, and the rows without figures that follow those."""
    areas, head = territories(slots), block.head
    first = block.title.lines if block.title else 0
    fold = wording(rules.labels).fold

    over = {
        index: [phrase for phrase in heading_phrases(line, rules) if over_columns(phrase, areas)]
        for index, line in enumerate(head)
        if index >= first and line.words[-1].x1 > areas[0][0]
    }
    placed = [index for index in over if over[index]]
    if not placed:
        return head[:first], [], head[first:]
    dates = {i: sum(bool(mentions(fold(each.text), rules.periods)) for each in over[i]) for i in placed}
    dated = last = max((i for i in placed if dates[i]), default=placed[-1])
    while following := next(
        (i for i in placed if last < i <= last + 2 and _close(head[last], head[i])), None
    ):
        last = following
    top = last
    while top > first and last - top < _MOST_LEVELS and _close(head[top - 1], head[top]):
        above = head[top - 1]
        fewer_dates = (
            0 < dates.get(top - 1, 0) < dates[dated] and head[dated].y - above.y > 1.15 * above.height
        )
        if top <= dated and (fewer_dates or is_prose(above) or _FIELD.search(above.text)):
            break
        top -= 1
    return head[:top], head[top : last + 1], head[last + 1 :]


def _close(above: TextLine, below: TextLine) -> bool:
    return above.page is below.page and below.y - above.y < 2.7 * below.height


def _above(draft: Draft) -> list[Word]:
    return draft.heading.all if draft.period else draft.heading.sure


def _column(draft: Draft, page: Page) -> Column:
    period, above = draft.period, _above(draft)
    return Column(
        heading=span_of(above, page) if above else None,
        role=draft.role,
        year=str(period.year) if period else None,
        date=period.date.isoformat() if period and period.date else None,
        months=draft.months,
        group="" if period else text_of(above),
    )


def _cell(word: Word, page: Page, mark: Mark, rules: Rules) -> Cell:
    text = word.text.strip()
    value = parse_number(text, mark)
    if value is None and len(text) > 1:
        for suffix, multiplier in rules.units.suffixes.items():
            if (
                text.endswith(suffix)
                and (number := parse_number(text.removesuffix(suffix), mark)) is not None
            ):
                value = number * multiplier
    return Cell(text=text, page=page.number, bbox=shown(word, page), value=value)


def _summand(cells: Sequence[Cell | None], columns: Sequence[int], amounts: Sequence[int]) -> Decimal | None:
    """What a row adds to a total. None for a row with no figures at all."""
    if cell := next(filter(None, (cells[index] for index in columns)), None):
        return cell.value or Decimal(0)
    return Decimal(0) if any(cells[index] for index in amounts) else None
