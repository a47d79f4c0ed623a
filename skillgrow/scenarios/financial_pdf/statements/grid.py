"""Where a table's columns of figures are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from skillgrow.scenarios.financial_pdf.document import Word
from skillgrow.scenarios.financial_pdf.statements.lines import AMOUNT, DASH, TEXT, TextLine

YEAR_LIKE = re.compile(r"(19|20)\d\d")
_SMALL = re.compile(r"\(?\d{1,2}([.,]\d{1,2})?[.,]?\)?")


@dataclass
class Slot:
    """The strip of the page that one column's figures fill."""

    x0: float
    x1: float
    figures: list[Word]
    amounts: int
    """How many of the figures cannot be a note number or a year."""

    @property
    def small(self) -> bool:
        """Whether every figure could be the number of a note."""
        return all(_SMALL.fullmatch(word.text) for word in self.figures)


def find_slots(lines: Sequence[TextLine]) -> list[Slot]:
    """Figures that overlap from line to line form a column. Row codes and strays form none."""
    figures = [figure for line in lines for figure in line.figures if figure[1] != DASH]
    figures.sort(key=lambda figure: figure[0].x0)
    slots: list[Slot] = []
    for word, kind in figures:
        if not slots or word.x0 >= slots[-1].x1 - 1:
            slots.append(Slot(word.x0, word.x1, [], 0))
        slot = slots[-1]
        if word.x1 > slot.x1:
            slot.x1 = word.x1
        slot.figures.append(word)
        slot.amounts += kind == AMOUNT
    slots = [part for slot in slots for part in _unbridged(slot)]
    labels = labels_start(lines)
    slots = [slot for slot in slots if slot.x0 > labels or _is_before_labels(slot)]
    fullest = max((len(slot.figures) for slot in slots), default=0)
    return [slot for slot in slots if _is_column(slot, fullest, lines)]


def slot_at(word: Word, slots: Sequence[Slot], reach: float) -> int | None:
    """The slot that a word overlaps most, or else the nearest within reach."""
    left, right = word.x0, word.x1
    best, most = None, -reach
    for index, slot in enumerate(slots):
        if slot.x0 <= left and right <= slot.x1:
            return index
        if slot.x1 + reach > left and (overlap := min(right, slot.x1) - max(left, slot.x0)) > most:
            best, most = index, overlap
    return best


def labels_start(lines: Sequence[TextLine]) -> float:
    """Where the labels usually begin. Row codes, or another entity's figures, may stand to their left."""
    return median([x for line in lines if (x := _label_start(line)) is not None] or [0])


def _label_start(line: TextLine) -> float | None:
    for word, kind in line.tokens if line.figures else ():
        if kind == TEXT:
            return word.x0 if word.x0 < line.figures[-1][0].x0 else None
    return None


def _is_before_labels(slot: Slot) -> bool:
    """Whether figures to the left of the labels are amounts, and not the rows' codes."""
    codes = sum(len(word.text) > 4 and word.text.isdecimal() for word in slot.figures)
    return (slot.amounts - codes) * 2 > len(slot.figures) > 2


def _is_column(slot: Slot, fullest: int, lines: Sequence[TextLine]) -> bool:
    if not slot.amounts and all(YEAR_LIKE.fullmatch(word.text) for word in slot.figures):
        return False
    if len(slot.figures) > 2 or fullest <= 2:
        return True
    # A figure or two may be the end of a label or a footnote mark: then text or a fuller column runs into it.
    crossing = sum(
        kind == TEXT and word.x0 < slot.x1 and word.x1 > slot.x0
        for line in lines
        for word, kind in line.tokens
    )
    return crossing < 3 and slot.amounts > 0


def _unbridged(slot: Slot) -> list[Slot]:
    """Part two columns that a wide figure or a stray one joins: their figures share lines."""
    levels = {int(word.y0 + 0.5) for word in slot.figures}
    if len(slot.figures) - len(levels) < max(2, len(levels) // 3):
        return [slot]
    figures = sorted(slot.figures, key=lambda word: word.x1)
    cut = max(
        range(1, len(figures)), key=lambda i: (figures[i].x1 - figures[i - 1].x1) * min(i, len(figures) - i)
    )
    left, right = figures[:cut], figures[cut:]
    edge = median(word.x1 for word in left)
    if edge >= median(word.x0 for word in right):
        return [slot]
    return [
        *_unbridged(Slot(slot.x0, edge, left, min(slot.amounts, len(left)))),
        *_unbridged(Slot(edge, slot.x1, right, min(slot.amounts, len(right)))),
    ]
