"""The rows of a statement that have figures, in the forms in which rules see them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from skillgrow.scenarios.financial_pdf.extraction import Row, Table
from skillgrow.scenarios.financial_pdf.rules.labels import UNDER, Wording, has_han, wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found, matches_whole


@dataclass(slots=True, eq=False)
class Entry:
    """A row of a statement, with the forms in which rules see it."""

    table: Table
    row: Row
    keys: tuple[str, ...]
    """None for a total with no label of its own."""
    forms: tuple[str, ...]
    """The keys, and the label joined to a bare line beside it, in case the two are one wrapped label."""
    is_doubtful: bool = False
    """It stands among adjusted figures, or its label may have begun on the page before."""

    def headed(self, words: Wording) -> tuple[str, ...]:
        """As `heading > label`, in each language that both are printed in."""
        headings = words.keys(self.row.section)[:2] if self.row.section else ()
        return tuple(
            heading + UNDER + key
            for key in self.keys[:2]
            for heading in headings
            if has_han(heading) == has_han(key)
        )


def statement_entries(tables: Iterable[Table], rules: Rules) -> list[Entry]:
    """The rows with figures of one statement."""
    words = wording(rules.labels)
    entries: list[Entry] = []
    is_left_open = False
    for table in tables:
        for entry in entries_of(table, words):
            is_adjusted = found(rules.statements.supplement, words.fold(entry.row.section))
            entry.is_doubtful = is_adjusted or (is_left_open and entry.row is table.rows[0])
            entries.append(entry)
        is_left_open = any(not any(row.cells) and row.label[-1:] not in ":：" for row in table.rows[-1:])
    return entries


def entries_of(table: Table, words: Wording) -> Iterator[Entry]:
    amounts = [index for index, column in enumerate(table.columns) if column.role != "note"]
    filled = [any(map(row.cells.__getitem__, amounts)) for row in table.rows]
    for index, row in enumerate(table.rows):
        if not filled[index]:
            continue
        keys = words.keys(row.label)
        if keys and len(keys[0]) < 10 and matches_whole(words.rules.bare_totals, keys[0]):
            keys = ()
        longer: tuple[str, ...] = ()
        if has_han(row.label):
            if index and not filled[index - 1]:
                longer += words.keys(table.rows[index - 1].label + row.label)[:1]
            if index + 1 < len(filled) and not filled[index + 1]:
                longer += words.keys(row.label + table.rows[index + 1].label)[:1]
        yield Entry(table, row, keys, keys + longer)
