"""Text lines and tables set out as words on a page, so that the same rules read them as read a PDF."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, zip_longest
from unicodedata import east_asian_width

from skillgrow.scenarios.financial_pdf.document import DocumentIR, Page, Word
from skillgrow.scenarios.financial_pdf.parsers.markup import Grid, GridCell, Part

_CHARACTER = 5
_SPACE = 2.5
_HEIGHT = 10
_PITCH = 16
_GUTTER = 30
_MARGIN = 72
_TEXT_WIDTH = 450
_HEADING_WIDTH = 110

# Filings in HTML give these a cell of their own, on either side of the figure.
_OPENERS = re.compile(r"[$€£¥￥(（]{1,2}")
_CLOSERS = re.compile(r"[)）%]{1,2}")
_STRAY_SYMBOL = re.compile(r"(?<=[\d)]) ?[$€£¥￥]$")
"""The next column's currency sign, which a parser has left with the figure before it."""

_Line = list[tuple[float, str]]
"""Pieces of text, each with its left edge."""


def typeset(name: str, sha256: str, pages: Mapping[int, Sequence[Part]]) -> DocumentIR:
    """Pages keep their numbers. Their boxes are of our own making, and say nothing about the original."""
    shift = 1 if 0 in pages else 0
    last = max(pages, default=0) + shift
    return DocumentIR(name, sha256, [_page(n, pages.get(n - shift, ())) for n in range(1, last + 1)])


def _page(number: int, parts: Sequence[Part]) -> Page:
    """Paragraphs fill the page's width, which is how the rules tell them from captions."""
    tables = _place_tables(parts)
    edges = (left + _width(text) for table in tables.values() for line in table for left, text in line)
    right = max([_MARGIN + _TEXT_WIDTH, *edges])
    lines: list[_Line] = []
    for index, part in enumerate(parts):
        if isinstance(part, str):
            lines += [[(_MARGIN, text)] for text in _wrap(part, right - _MARGIN)]
        else:
            lines += [*tables[index], []]
    words = [
        word
        for index, line in enumerate(lines)
        for left, text in line
        for word in _words(text, left, _MARGIN + index * _PITCH)
    ]
    return Page(number, right + _MARGIN, max(2 * _MARGIN + len(lines) * _PITCH, 842), words, source="markup")


def _words(text: str, left: float, top: float) -> Iterator[Word]:
    for token in text.split():
        right = left + _width(token)
        yield Word(left, top, right, top + _HEIGHT, token)
        left = right + _SPACE


def _width(text: str) -> float:
    wide = 0 if text.isascii() else sum(east_asian_width(character) in "WF" for character in text)
    return (len(text) + wide) * _CHARACTER - text.count(" ") * (_CHARACTER - _SPACE)


def _wrap(text: str, width: float) -> list[str]:
    """Break at spaces only. textwrap counts characters, and Chinese ones are twice as wide."""
    lines: list[str] = []
    for token in text.split():
        if lines and _width(f"{lines[-1]} {token}") <= width:
            lines[-1] += f" {token}"
        else:
            lines.append(token)
    return lines


def _place_tables(parts: Sequence[Part]) -> dict[int, list[_Line]]:
    """Neighbours with equally many columns line up, since one may continue the other."""
    grids, counts = {}, {}
    for index, part in enumerate(parts):
        if not isinstance(part, str):
            grids[index] = [line for row in part for line in _wrap_headings(_join_fragments(row))]
            counts[index] = max(cell.column + cell.span for row in part for cell in row)
    placed: dict[int, list[_Line]] = {}
    for count, group in groupby(grids, key=counts.__getitem__):
        indexes = list(group)
        widths = _column_widths([row for index in indexes for row in grids[index]], count)
        placed |= {index: _place(grids[index], widths) for index in indexes}
    return placed


def _column_widths(rows: Grid, count: int) -> list[float]:
    widths = [0.0] * count
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: cell.span):
        columns = range(cell.column, cell.column + cell.span)
        lacking = _width(cell.text) + _GUTTER - sum(widths[column] for column in columns)
        used = [column for column in columns if widths[column]] or columns
        for column in used:
            widths[column] += max(lacking, 0) / len(used)
    return widths


def _place(rows: Grid, widths: list[float]) -> list[_Line]:
    """Labels go left, figures right, and a heading that spans columns is centred over them."""
    edges = list(accumulate(widths, initial=float(_MARGIN)))

    def left(cell: GridCell) -> float:
        start, end = edges[cell.column], edges[cell.column + cell.span] - _GUTTER
        if cell.column == 0:
            return start
        spans_several = sum(map(bool, widths[cell.column : cell.column + cell.span])) > 1
        return (start + end - _width(cell.text)) / 2 if spans_several else end - _width(cell.text)

    return [[(left(cell), cell.text) for cell in row] for row in rows]


def _wrap_headings(row: list[GridCell]) -> list[list[GridCell]]:
    """A long column heading takes several lines, as in print, and ends on the row's last."""
    if not all(any(map(str.isalpha, cell.text)) for cell in row):
        return [row]
    stacks = [
        [replace(cell, text=text) for text in reversed(_wrap(cell.text, _HEADING_WIDTH * cell.span))]
        if cell.column
        else [cell]
        for cell in row
    ]
    return [[cell for cell in line if cell] for line in zip_longest(*stacks)][::-1]


def _join_fragments(row: list[GridCell]) -> list[GridCell]:
    joined: list[GridCell] = []
    opening = ""
    for cell in row:
        if _OPENERS.fullmatch(cell.text):
            opening += cell.text
        elif _CLOSERS.fullmatch(cell.text) and joined and joined[-1].text[-1].isdigit():
            joined[-1] = replace(joined[-1], text=joined[-1].text + cell.text)
        elif cell.text:
            joined.append(replace(cell, text=opening + _STRAY_SYMBOL.sub("", cell.text)))
            opening = ""
    return joined
