"""Telling by their figures alone which of several columns for one year holds the amounts."""

from collections.abc import Sequence
from decimal import Decimal

from skillgrow.scenarios.financial_pdf.statements.grid import Slot
from skillgrow.scenarios.financial_pdf.statements.numbers import decimal_mark, parse_number

_Column = dict[int, Decimal]
"""Figures by the height of their line."""


def whole_of(slots: Sequence[Slot]) -> int | None:
    """The column that the others add up to, are percentages of, or repeat. None if the figures do not say."""
    if len(slots) == 1:
        return 0
    mark = decimal_mark(word.text for slot in slots for word in slot.figures)
    columns = [
        {round(word.y1): value for word in slot.figures if (value := parse_number(word.text, mark))}
        for slot in slots
    ]
    for index, column in enumerate(columns):
        others = columns[:index] + columns[index + 1 :]
        if _is_sum(column, others) or all(other == column or _is_share(other, column) for other in others):
            return index
    return None


def _is_sum(column: _Column, parts: Sequence[_Column]) -> bool:
    sums = [abs(value - sum(part.get(y, 0) for part in parts)) <= len(parts) for y, value in column.items()]
    return len(parts) > 1 and sum(sums) > 0.75 * len(column)


def _is_share(column: _Column, whole: _Column) -> bool:
    """Percentages stay small, and a stray note or mark fills few lines."""
    largest, of_whole = (max(map(abs, each.values()), default=Decimal(0)) for each in (column, whole))
    return (largest < 400 and of_whole > 5 * largest) or 4 * len(column) < len(whole)
