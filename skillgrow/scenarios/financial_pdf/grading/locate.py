"""Finding expected values among a report's tables, knowing only their item, year and amount."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from skillgrow.scenarios.financial_pdf.extraction import Cell, Column, Row, Table
from skillgrow.scenarios.financial_pdf.truth import Entry, Truth, item_key

_SCALES = tuple(10**power for power in range(10))
_TELLING_DIGITS = 4
"""One figure with fewer digits than this may equal an expected value by chance."""


@dataclass(frozen=True, eq=False)
class Hit:
    """A row that holds an item's expected values."""

    table: Table
    row: Row
    scale: int
    """At which they do. It differs from the table's where the unit was misread."""
    cells: tuple[tuple[Entry, Column, Cell], ...]

    @property
    def in_place(self) -> bool:
        """Whether each value is in the column that the rules take for its year."""
        return all(column.role == "amount" and column.year == entry.period for entry, column, _ in self.cells)

    @property
    def flipped(self) -> bool:
        return not all(
            entry.matches((cell.value or 0) * Decimal(self.scale)) for entry, _, cell in self.cells
        )

    @property
    def per_share(self) -> bool:
        """Whether it stands unscaled, and with more decimals than the table's largest amount."""
        if self.scale != 1 or self.table.unit.scale == 1:
            return False
        values = [cell.value for row in self.table.rows for cell in row.cells if cell and cell.value]
        return all(_places(cell.value or Decimal()) > _places(max(values)) for _, _, cell in self.cells)

    @property
    def in_scale(self) -> bool:
        return self.scale == self.table.unit.scale or self.per_share

    @property
    def readable(self) -> bool:
        """Whether a concept's own rules are all that it takes to extract it."""
        return self.table.primary and self.in_place and self.in_scale


def by_item(truth: Truth) -> dict[str, list[Entry]]:
    items = defaultdict(list)
    for entry in truth.entries if truth.keyed_by == "item" else ():
        items[item_key(entry.item)].append(entry)
    return dict(items)


def locate(entries: Sequence[Entry], tables: Sequence[Table]) -> list[Hit]:
    """The rows that hold most of one item's values, in order. The years vote, so a chance match loses."""
    entries = [entry for entry in entries if entry.expected]
    hits = [hit for table in tables for hit in _hits(entries, table, table.unit.scale)]
    if not any(len(hit.cells) == len(entries) for hit in hits):
        hits += [
            hit
            for table in tables
            for scale in _SCALES
            if scale != table.unit.scale
            for hit in _hits(entries, table, scale)
        ]
    hits = [hit for hit in hits if _is_telling(hit, len(entries))]

    def merit(hit: Hit) -> tuple[int, ...]:
        return (
            len(hit.cells),
            hit.readable,
            hit.table.primary,
            hit.in_scale,
            hit.in_place,
        )

    best = max(map(merit, hits), default=())
    return [hit for hit in hits if merit(hit) == best]


def _hits(entries: Sequence[Entry], table: Table, scale: int) -> Iterator[Hit]:
    bounds = [
        (
            entry,
            (abs(entry.expected) - entry.tolerance) / scale,
            (abs(entry.expected) + entry.tolerance) / scale,
        )
        for entry in entries
    ]
    columns = [
        (index, column)
        for index, column in enumerate(table.columns)
        if column.role not in ("note", "percent")
    ]
    for row in table.rows:
        found: dict[int, tuple[Entry, Column, Cell]] = {}
        for index, column in columns:
            cell = row.cells[index]
            if cell is None or not cell.value:
                continue
            size = abs(cell.value)
            for number, (entry, low, high) in enumerate(bounds):
                is_its_column = column.year == entry.period and column.role == "amount"
                if low <= size <= high and (number not in found or is_its_column):
                    found[number] = entry, column, cell
        if found:
            yield Hit(table, row, scale, tuple(found.values()))


def _places(value: Decimal) -> int:
    return -int(value.as_tuple().exponent)


def _is_telling(hit: Hit, wanted: int) -> bool:
    if hit.readable and len(hit.cells) == wanted:
        return True
    digits = sum(
        len(str(int(abs(entry.expected) / (2 * entry.tolerance or 1))).rstrip("0"))
        for entry, _, _ in hit.cells
    )
    return digits >= _TELLING_DIGITS
