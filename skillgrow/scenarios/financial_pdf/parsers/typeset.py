"""Text lines and tables set out as words on a page, so that the same rules read them as read a PDF."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate

from skillgrow.scenarios.financial_pdf.document import DocumentIR, Page, Word
from skillgrow.scenarios.financial_pdf.parsers.markup import Grid, GridCell, Part

_CHARACTER = 5
_HEIGHT = 10
_PITCH = 16
_GUTTER = 30
_MARGIN = 72

# Filings in HTML give these a cell of their own, on either side of the figure.
_OPENERS = re.compile(r"[$€£¥￥(（]{1,2}")
_CLOSERS = re.compile(r"[)）%]{1,2}")


def typeset(name: str, sha256: str, pages: Mapping[int, Sequence[Part]]) -> DocumentIR:
    """Pages keep their numbers. Their boxes are of our own making, and say nothing about the original."""
    shift = 1 if 0 in pages else 0
    last = max(pages, default=0) + shift
    return DocumentIR(name, sha256, [_page(n, pages.get(n - shift, ())) for n in range(1, last + 1)])


def _page(number: int, parts: Sequence[Part]) -> Page:
    words: list[Word] = []
    top = _MARGIN
    for part in parts:
        lines = [[(_MARGIN, part)]] if isinstance(part, str) else [*_place(part), []]
        for line in lines:
            words += [word for left, text in line for word in _words(text, left, top)]
            top += _PITCH
    width = max((word.x1 for word in words), default=0) + _MARGIN
    return Page(number, max(width, 595), max(top + _MARGIN, 842), words, source="markup")


def _words(text: str, left: float, top: float) -> list[Word]:
    """A space is narrower than a character, as in print, so that a phrase holds together."""
    words = []
    for token in text.split():
        right = left + len(token) * _CHARACTER
        words.append(Word(left, top, right, top + _HEIGHT, token))
        left = right + _CHARACTER / 2
    return words


def _width(text: str) -> float:
    return (len(text) - text.count(" ") / 2) * _CHARACTER


def _place(grid: Grid) -> list[list[tuple[float, str]]]:
    """Each cell's left edge and text. Labels go left, figures right, and spanning headings centre."""
    rows = [_join_fragments(row) for row in grid]
    count = max(cell.column + cell.span for row in grid for cell in row)
    widths = [0.0] * count
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: cell.span):
        columns = range(cell.column, cell.column + cell.span)
        lacking = _width(cell.text) + _GUTTER - sum(widths[column] for column in columns)
        if lacking > 0:
            used = [column for column in columns if widths[column]] or columns
            for column in used:
                widths[column] += lacking / len(used)
    edges = list(accumulate(widths, initial=float(_MARGIN)))

    def left(cell: GridCell) -> float:
        start, end = edges[cell.column], edges[cell.column + cell.span] - _GUTTER
        if cell.column == 0:
            return start
        spans_several = sum(map(bool, widths[cell.column : cell.column + cell.span])) > 1
        return (start + end - _width(cell.text)) / 2 if spans_several else end - _width(cell.text)

    return [[(left(cell), cell.text) for cell in row] for row in rows]


def _join_fragments(row: list[GridCell]) -> list[GridCell]:
    joined: list[GridCell] = []
    opening = ""
    for cell in row:
        if _OPENERS.fullmatch(cell.text):
            opening += cell.text
        elif _CLOSERS.fullmatch(cell.text) and joined and joined[-1].text[-1].isdigit():
            joined[-1] = GridCell(joined[-1].text + cell.text, joined[-1].column, joined[-1].span)
        elif cell.text:
            joined.append(GridCell(opening + cell.text, cell.column, cell.span))
            opening = ""
    return joined
