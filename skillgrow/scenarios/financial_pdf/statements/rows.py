"""Lines to rows: wrapped labels are joined, and figures off their label's baseline find it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median
from typing import NamedTuple

from skillgrow.scenarios.financial_pdf.document import Word
from skillgrow.scenarios.financial_pdf.rules.labels import Wording, has_han
from skillgrow.scenarios.financial_pdf.rules.patterns import found, matches_whole
from skillgrow.scenarios.financial_pdf.statements.grid import Slot, slot_at
from skillgrow.scenarios.financial_pdf.statements.lines import DASH, TEXT, TextLine, joined, phrases, text_of

_MOST_LINES = 5


class _Zone(NamedTuple):
    """Where labels stand."""

    left: float
    right: float
    margin: float
    """Text that ends before this, and has a label after it, is not the table's."""


@dataclass(slots=True)
class Piece:
    """A row, or a part of one."""

    cells: dict[int, Word]
    """By slot."""
    top: float
    bottom: float
    """The heights of its first and last lines."""
    height: float
    lines: list[Word]
    """The label, a line at a time."""

    @property
    def label(self) -> str:
        return (self.lines[0].text if len(self.lines) == 1 else text_of(self.lines)).strip()


def read_rows(lines: Sequence[TextLine], slots: Sequence[Slot], edge: float, wording: Wording) -> list[Piece]:
    """`edge` is where the first column of amounts begins; labels begin to the left of it."""
    starts = sorted(line.words[0].x0 for line in lines)
    zone = _Zone(starts[0], edge, starts[len(starts) // 2] - 10)
    pieces = [piece for line in lines if (piece := _piece(line, slots, zone, wording))]
    labelled = [piece for piece in pieces if piece.lines]
    steps = [below.top - above.top for above, below in pairwise(labelled)]
    pitch = median(steps) if steps else 1000.0
    ends = [piece.lines[0].x1 for piece in labelled if piece.lines[0].x1 < edge]
    rows: list[Piece] = []
    for piece in _attach_figures(pieces, pitch):
        if rows and _wraps(rows[-1], piece, pitch, max(ends, default=edge), wording):
            _merge(rows[-1], piece)
        else:
            rows.append(piece)
    return rows


def _piece(line: TextLine, slots: Sequence[Slot], zone: _Zone, wording: Wording) -> Piece | None:
    cells: dict[int, Word] = {}
    words: list[Word] = []
    clear, edge = line.figures, zone.right
    for token in line.tokens:
        word, kind = token
        if kind == TEXT:
            index = None
        elif token in clear:
            index = slot_at(word, slots, 40 if kind == DASH and word.x0 > edge - 25 else 0)
        else:
            index = (
                _aligned(word, slots)
                if word.x0 >= edge - 1 and (line.has_amount or line.tokens[-1][1] != TEXT)
                else None
            )
        if index is not None:
            if index not in cells or len(word.text) > len(cells[index].text):
                cells[index] = word
        elif word[0] < edge or (words and not cells and word.x0 - words[-1].x1 < line.height):
            words.append(word)
    label = _label(words, zone, wording) if words else []
    return Piece(cells, line.y, line.y, line.height, label) if label or cells else None


def _aligned(word: Word, slots: Sequence[Slot]) -> int | None:
    """A label may run right up to its figure, which still keeps to its column's edge."""
    return next((index for index, slot in enumerate(slots) if 0 <= slot.x1 - word.x1 < 5), None)


def _label(words: list[Word], zone: _Zone, wording: Wording) -> list[Word]:
    """A line's label, without the row codes and note references that stand apart from it."""
    parts = phrases(words, 0.7) if len(words) > 1 else words
    if len(parts) == 1 and (len(words) > 1 or parts[0].x0 < zone.left + 25):
        return parts
    if len(parts) > 1 and parts[0].x1 < zone.margin < parts[1].x0 < zone.margin + 40:
        parts = parts[1:]
    kept = [
        part for part in parts if not matches_whole(wording.rules.references, wording.fold(part.text).strip())
    ]
    return [joined(kept)] if kept else []


def _attach_figures(pieces: list[Piece], pitch: float) -> list[Piece]:
    """Give a line of figures alone to the label beside it, or to the two that it lies between."""
    rows: list[Piece] = []
    waiting: Piece | None = None
    for piece, below in zip_longest(pieces, pieces[1:]):
        if waiting:
            _merge(waiting, piece)
            piece, waiting = waiting, None
        elif not piece.lines:
            reach = min(0.72 * pitch, 1.1 * piece.height) if pitch > 1.02 * piece.height else 0.72 * pitch
            reach = max(reach, 0.62 * piece.height)
            above = rows[-1] if rows else None
            up = piece.top - above.bottom if above and _can_take(above, piece) else None
            down = below.top - piece.top if below and below.lines and _can_take(piece, below) else None
            goes_down = down is not None and down < reach
            if (
                above
                and up is not None
                and (up < reach or (not above.cells and not goes_down and up < 1.6 * pitch))
            ):
                goes_down = goes_down and abs((down or 0) - up) < 0.3 * piece.height
                _merge(rows.pop(), piece)
                piece = above
            if goes_down:
                waiting = piece
                continue
        rows.append(piece)
    return rows


def _can_take(above: Piece, below: Piece) -> bool:
    """Whether two pieces fill different cells, or else a figure was broken where its cell ended."""
    return all(
        _is_broken(above.cells[index], below.cells[index])
        for index in above.cells.keys() & below.cells.keys()
    )


def _is_broken(first: Word, second: Word) -> bool:
    if not second.text[0].isdigit() and second.text[0] not in ".,":
        return False
    if second.y0 - first.y0 > 1.45 * (first.y1 - first.y0):
        return False
    if first.text == "-":
        return len(second.text) > 9
    tail = second.text.replace(".", "").replace(",", "")
    return len(first.text) > 10 and len(tail) <= 5 and not first.text[-3:].startswith(".")


def _merge(row: Piece, piece: Piece) -> None:
    row.lines += piece.lines
    row.bottom = piece.bottom
    for index, cell in piece.cells.items():
        first = row.cells.get(index)
        row.cells[index] = joined([first, cell])._replace(text=first.text + cell.text) if first else cell


def _wraps(row: Piece, piece: Piece, pitch: float, margin: float, wording: Wording) -> bool:
    """Whether a piece continues the label of the row above it."""
    step = piece.top - row.bottom
    if not row.lines or not piece.lines or step > 1.9 * row.height or len(row.lines) >= _MOST_LINES:
        return False
    last, following = row.lines[-1], piece.lines[0]
    is_full = last.x1 > margin - 1.3 * row.height
    if row.cells and piece.cells:
        return (
            is_full
            and step < 0.9 * pitch
            and row.cells.keys() == piece.cells.keys()
            and _can_take(row, piece)
        )
    text, start = wording.fold(row.label), wording.fold(following.text).strip()
    if text.count("(") > text.count(")") and ")" in start:
        return True
    return (
        not text.endswith(":")
        and (_reads_on(row, piece, pitch, is_full) or found(wording.rules.unfinished, text))
        and not found(wording.rules.new_row, start)
    )


def _reads_on(row: Piece, piece: Piece, pitch: float, is_full: bool) -> bool:
    """Whether the look of two lines says that they are one label."""
    last, following, step = row.lines[-1], piece.lines[0], piece.top - row.bottom
    if following.text[0].islower():
        return True
    if not row.cells and len(row.lines) > 1 and row.label.isupper() and abs(following.x0 - last.x0) < 1:
        return last.x0 > row.lines[0].x0 + 1  # A third line in capitals, indented as the second is
    if has_han(row.label) != has_han(following.text):  # The same label in a second language
        return step < 0.95 * pitch or (bool(piece.cells) and len(row.lines) == 1 and step < 1.3 * row.height)
    if has_han(following.text):
        return is_full and len(last.text) > 5 and (step < 0.9 * pitch or abs(following.x0 - last.x0) > 3)
    return is_full and bool(piece.cells) and len(last.text) > 45 and following.x0 > last.x0 + 1
