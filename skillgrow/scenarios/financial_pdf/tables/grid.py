"""A table as cells on a grid, with no knowledge of what it is about."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from skillgrow.kit import Box
from skillgrow.scenarios.financial_pdf.document import Word, group_lines

_FIGURE = re.compile(r"[-–−+(<>~$€£¥ ]*\.?\d[\d,. ]*[%)*万亿]*|[$€£¥ ]*[-–—†‡#]+|n/?a", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")


class GridCell(NamedTuple):
    """A cell with text in it. A merged cell has several rows or columns."""

    rows: range
    columns: range
    text: str
    box: Box
    """Round the text, on the upright page."""


@dataclass(frozen=True)
class Grid:
    page: int
    cells: tuple[GridCell, ...]
    """By row, then by column."""
    ruled: bool
    sure: bool = True
    """False where the columns were hard to tell apart and the second reader did not confirm them."""

    @property
    def box(self) -> Box:
        return around(cell.box for cell in self.cells)

    @property
    def height(self) -> int:
        return max((cell.rows.stop for cell in self.cells), default=0)

    @property
    def width(self) -> int:
        return max((cell.columns.stop for cell in self.cells), default=0)

    @property
    def header_rows(self) -> int:
        """The first row, and those under it that divide its headings or have no label of their own."""
        headings = [cell for cell in self.cells if cell.columns.start]
        if not headings or headings[0].rows.start:
            return 0
        labelled = {cell.rows.start for cell in self.cells if not cell.columns.start}
        end = 1
        for cell in self.cells:
            if cell.rows.start < end + (cell.rows.start not in labelled):
                end = max(end, cell.rows.stop + (len(cell.columns) > 1))
        return min(end, self.height - 1, *(cell.rows.start for cell in headings if is_amount(cell.text)))

    def headings(self) -> list[str]:
        """Each column's headings from the top down, joined: `Revenue / 2024`."""
        depth = self.header_rows
        stacks: list[list[str]] = [[] for _ in range(self.width)]
        for cell in (cell for cell in self.cells if cell.rows.start < depth):
            end = cell.columns.stop
            if self.ruled and cell.columns.start and cell.rows.stop < depth:
                # Empty boxes beside an upper heading are its own, left unmerged.
                beside = (c.columns.start for c in self.cells if cell.rows.start in c.rows)
                end = min((start for start in beside if start >= end), default=self.width)
            for column in range(cell.columns.start, end):
                stacks[column].append(cell.text)
        return [" / ".join(stack) for stack in stacks]

    def body(self) -> list[list[str]]:
        """The rows under the header. A merged cell's text is in its first column, in each of its rows."""
        rows = [[""] * self.width for _ in range(self.height)]
        for cell in self.cells:
            for row in cell.rows:
                rows[row][cell.columns.start] = cell.text
        return rows[self.header_rows :]

    def compacted(self) -> "Grid":
        """Without the rows and columns in which no cell begins, such as those that double rules leave."""
        rows = sorted({cell.rows.start for cell in self.cells})
        columns = sorted({cell.columns.start for cell in self.cells})

        def among(kept: list[int], span: range) -> range:
            return range(kept.index(span.start), sum(index < span.stop for index in kept))

        cells = (c._replace(rows=among(rows, c.rows), columns=among(columns, c.columns)) for c in self.cells)
        return replace(self, cells=tuple(sorted(cells, key=lambda c: (c.rows.start, c.columns.start))))


def make_cell(rows: range, columns: range, words: Sequence[Word]) -> GridCell:
    text = " ".join(word.text for line in group_lines(list(words)) for word in line)
    unspaced = re.sub(r"(?<=[\u3000-\u9fff]) (?=[\u3000-\u9fff])|(?<=\d) (?=[年月日])", "", text)
    return GridCell(rows, columns, unspaced, around(word[:4] for word in words))


def around(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def holds(box: Box, word: Word) -> bool:
    return box[0] <= (word.x0 + word.x1) / 2 <= box[2] and box[1] <= (word.y0 + word.y1) / 2 <= box[3]


def is_figure(text: str) -> bool:
    """A number, or a mark that stands in for one."""
    return bool(_FIGURE.fullmatch(text))


def is_amount(text: str) -> bool:
    """A figure that is not a year, so that it belongs to the body and not to the header."""
    return is_figure(text) and not _YEAR.fullmatch(text)
