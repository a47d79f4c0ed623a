"""Footing: a subtotal that adds up in one year's column must add up in the others.

Which rows a subtotal covers is found by arithmetic alone. This catches a misread digit, sign or
column in figures that no identity reaches; it cannot tell that the wrong row was named.
"""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import product
from operator import add, neg, sub
from typing import NamedTuple

from skillgrow.kit import phrase
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact, Table
from skillgrow.scenarios.financial_pdf.quality.findings import Finding, cite

_MOST_TERMS = 40
_MOST_MIXED = 3
_MOST_UNSEEN = 6
_TELLING = 2000
"""A total of fewer last digits than this, for each term, may match in one year by chance."""
_ZERO = Decimal(0)

_Years = tuple[Decimal, ...]
"""One amount for each year."""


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
    used = {fact.table for fact in extraction.facts}
    named_in = {table.statement for table in extraction.tables if table.id in used}
    statements: dict[str, list[_Line]] = {}
    for table in extraction.tables:
        if table.primary and table.statement in named_in:
            statements.setdefault(table.continues or table.id, []).extend(_lines(table, extraction.facts))
    findings = []
    for lines in statements.values():
        for total, terms, year, gap in _subtotals(lines):
            named = [fact for line in (total, *terms) for fact in line.facts if fact.year == year]
            if facts := [fact for fact in named if (fact.concept, year) not in settled]:
                finding = Finding(
                    kind="consistency",
                    name=f"footing:{facts[0].concept}:{year}",
                    status="failed" if gap else "passed",
                    message=_claim(year, total.label, gap),
                    figures=cite(extraction, facts),
                    earns=None if gap else "footed",
                )
                findings.append(finding)
    return findings


def _claim(year: str, label: str, gap: Decimal) -> str:
    named = {"year": year, "label": label or phrase("The total")}
    if gap:
        return phrase(
            '{year}: "{label}" follows from the rows above it in another year, but here it is {gap} out.',
            gap=f"{abs(gap):,f}",
            **named,
        )
    return phrase('{year}: "{label}" follows from the rows above it.', **named)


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
        footed = [year for year, gap in gaps.items() if not gap]
        for year, gap in gaps.items():
            unseen = [line.of(year) for line in terms if line.of(year) and not any(map(line.of, footed))]
            if not gap or not _may_explain(gap, unseen):
                yield total, terms, year, gap


def _may_explain(gap: Decimal, unseen: Sequence[Decimal]) -> bool:
    """Rows that are blank in the years that foot may have the other sign, or be no terms at all."""
    if len(unseen) > _MOST_UNSEEN:
        return True
    return any(
        abs(gap) == abs(sum(each)) for each in product(*((_ZERO, value, 2 * value) for value in unseen))
    )


def _best_run(above: Sequence[_Line], total: _Line) -> tuple[int, dict[str, Decimal]]:
    """How many of the last rows make the total, and each year's gap beyond rounding. 0 if none do."""
    digit = min(Decimal(1).scaleb(int(value.as_tuple().exponent)) for value in total.values.values())
    if max(map(abs, total.values.values())) <= 100 * digit:
        return 0, {}
    years, wanted = list(total.values), tuple(total.values.values())
    in_some_years: tuple[int, dict[str, Decimal]] | None = None
    rows = (tuple(map(line.of, years)) for line in reversed(above[-_MOST_TERMS:]))
    for count, (first, rests) in enumerate(_runs(rows, len(years)), 1):
        slack = count * digit
        lacking = tuple(map(sub, wanted, first))
        for rest in rests:
            if min(map(abs, map(sub, lacking, rest))) >= slack:
                continue
            gaps = list(map(sub, lacking, rest))
            beyond = {
                year: gap if abs(gap) >= slack else _ZERO for year, gap in zip(years, gaps, strict=True)
            }
            if not any(beyond.values()):
                return count, beyond
            exact = (i for i, gap in enumerate(gaps) if not gap and first[i] and rest[i])
            lost_a_sign = count > 1 and any(
                gap == 2 * whole != 0 for gap, whole in zip(gaps, wanted, strict=True)
            )
            if total.facts and any(lost_a_sign or abs(wanted[i]) > _TELLING * slack for i in exact):
                in_some_years = in_some_years or (count, beyond)
    return in_some_years or (0, {})


def _runs(rows: Iterable[_Years], width: int) -> Iterator[tuple[_Years, list[_Years]]]:
    """Each row, going up, with what the rows below it may come to.

    Either they all add, or they are all costs that come off. A few may also be of both kinds.
    """
    plain = (_ZERO,) * width
    rests = [plain]
    for count, row in enumerate(rows, 1):
        yield row, rests
        plain = tuple(map(add, plain, row))
        if count > _MOST_MIXED:
            rests = [plain, tuple(map(neg, plain))]
        else:
            mixed = [tuple(map(way, rest, row)) for rest in rests for way in (add, sub)]
            rests = list(dict.fromkeys([plain, tuple(map(neg, plain)), *mixed]))
