"""Footing: a subtotal that adds up in one year's column must add up in the others.

Which rows a subtotal covers is found by arithmetic alone. This catches a misread digit, sign or
column in figures that no identity reaches; it cannot tell that the wrong row was named.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact, Table
from skillgrow.scenarios.financial_pdf.quality.findings import Finding, cite

_MOST_TERMS = 40
_TELLING = 2000
"""A total of fewer last digits than this, for each term, may match in one year by chance."""
_ZERO = Decimal(0)


class _Line(NamedTuple):
    label: str
    values: dict[str, Decimal]
    """For every year of the table, without the scale. A blank is 0."""
    facts: list[Fact]

    def of(self, year: str) -> Decimal:
        return self.values.get(year, _ZERO)


def footing_findings(extraction: Extraction, identities: Sequence[Finding]) -> list[Finding]:
    """Figures that an identity has confirmed, or already doubts, are left out."""
    settled = {
        (figure.concept, figure.year)
        for each in identities
        if each.earns or each.open
        for figure in each.figures
    }
    statements: dict[str, list[_Line]] = {}
    for table in extraction.tables:
        if table.primary:
            statements.setdefault(table.continues or table.id, []).extend(_lines(table, extraction.facts))
    findings = []
    for lines in statements.values():
        for total, terms, year, gap in _subtotals(lines):
            named = [fact for line in (total, *terms) for fact in line.facts if fact.year == year]
            if facts := [fact for fact in named if (fact.concept, year) not in settled]:
                claim = f'{year}: "{total.label or "The total"}" follows from the rows above it'
                finding = Finding(
                    kind="consistency",
                    name=f"footing:{facts[0].concept}:{year}",
                    status="failed" if gap else "passed",
                    message=claim + (f" in another year, but here it is {abs(gap):,f} out." if gap else "."),
                    figures=cite(extraction, facts),
                    earns=None if gap else "footed",
                )
                findings.append(finding)
    return findings


def _lines(table: Table, facts: Sequence[Fact]) -> Iterator[_Line]:
    facts = [fact for fact in facts if fact.table == table.id]
    for row in table.rows:
        values = {
            column.year: cell.value or _ZERO if cell else _ZERO
            for column, cell in zip(table.columns, row.cells, strict=True)
            if column.role == "amount" and column.year
        }
        boxes = {cell.bbox for cell in row.cells if cell}
        named = [fact for fact in facts if fact.cell.bbox in boxes]
        if any(values.values()):
            yield _Line(row.label, values | {f.year: f.cell.value for f in named if f.cell.value}, named)


def _subtotals(lines: Sequence[_Line]) -> Iterator[tuple[_Line, list[_Line], str, Decimal]]:
    """Each subtotal with its terms, a year and that year's gap. It then stands for them in later totals."""
    uncovered: list[_Line] = []
    for total in lines:
        count, gaps = _best_run(uncovered, total)
        terms = uncovered[len(uncovered) - count :]
        uncovered[len(uncovered) - count :] = [total]
        for year, gap in gaps.items():
            # A gap the size of one row is an "of which" row that is blank in the other years.
            if not gap or all(abs(gap) != abs(line.of(year)) for line in terms):
                yield total, terms, year, gap


def _best_run(above: Sequence[_Line], total: _Line) -> tuple[int, dict[str, Decimal]]:
    """How many of the last rows make the total, and each year's gap beyond rounding. 0 if none do."""
    digit = min(Decimal(1).scaleb(int(value.as_tuple().exponent)) for value in total.values.values())
    if max(map(abs, total.values.values())) <= 100 * digit:
        return 0, {}
    rest = dict.fromkeys(total.values, _ZERO)
    in_some_years: tuple[int, dict[str, Decimal]] | None = None
    for count, first in enumerate(reversed(above[-_MOST_TERMS:]), 1):
        telling = [y for y in rest if rest[y] and first.of(y) and abs(total.of(y)) > _TELLING * digit * count]
        for sign in (1, -1):  # Either all the rows add, or the rest are costs that come off the first.
            gaps = {year: total.of(year) - first.of(year) - sign * rest[year] for year in rest}
            beyond = {year: gap if abs(gap) >= count * digit else _ZERO for year, gap in gaps.items()}
            if not any(beyond.values()):
                return count, beyond
            if total.facts and any(not gaps[year] for year in telling):
                in_some_years = in_some_years or (count, beyond)
        rest = {year: value + first.of(year) for year, value in rest.items()}
    return in_some_years or (0, {})
