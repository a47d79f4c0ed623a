"""Accounting identities: the checks that need no truth."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, product

from skillgrow.kit import Check, phrase, search_pattern
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact
from skillgrow.scenarios.financial_pdf.quality.findings import Finding, cite
from skillgrow.scenarios.financial_pdf.quality.gates import Bound, Gates, Sum
from skillgrow.scenarios.financial_pdf.truth import Truth, item_key

# The more rows may be combined to close a gap, the likelier it is that some do so by chance.
_ROWS_SEARCHED = 8
_ROWS_COMBINED = 3

_Term = tuple[str, Decimal]


def identity_findings(extraction: Extraction, gates: Gates) -> list[Finding]:
    """One finding for each identity and year. An identity that lacks a figure is not applicable."""
    years: dict[str, dict[str, Fact]] = {}
    for fact in sorted(extraction.facts, key=lambda fact: fact.year, reverse=True):
        years.setdefault(fact.year, {})[fact.concept] = fact
    findings = []
    for identity in gates.identities.sums:
        needed = {identity.total, *identity.parts}
        found = [_test_sum(identity, facts, extraction) for facts in years.values() if needed <= facts.keys()]
        message = phrase("No year has all of {names}.", names=", ".join(sorted(needed)))
        findings += found or [
            Finding(kind="identity", name=identity.name, status="not_applicable", message=message)
        ]
    for bound, facts in product(gates.identities.bounds, years.values()):
        if {bound.part, bound.whole} <= facts.keys():
            findings.append(_test_bound(bound, facts, extraction))
    return findings


def identity_checks(extraction: Extraction, gates: Gates, truth: Truth) -> list[Check]:
    """The identities that apply, for a scorer. Truth outranks them, and takes their weight."""
    amounts = {(item_key(fact.concept), fact.year): fact.amount for fact in extraction.facts}
    right = {
        key
        for entry in truth.entries
        if (key := (item_key(entry.item), entry.period)) in amounts and entry.matches(amounts[key])
    }
    checks = []
    for finding in identity_findings(extraction, gates):
        if finding.status == "not_applicable":
            continue
        holds = not finding.open or all((item_key(f.concept), f.year) in right for f in finding.figures)
        checks.append(
            Check(
                id=f"identity:{finding.name}",
                score=float(holds),
                layer="structure",
                problem=None if holds else "wrong",
                weight=0 if truth.entries else 1,
                message=finding.message,
                evidence=tuple(figure.evidence for figure in finding.figures),
            )
        )
    return checks


def _test_sum(identity: Sum, facts: dict[str, Fact], extraction: Extraction) -> Finding:
    total, parts = facts[identity.total], [facts[name] for name in identity.parts]
    figures = [total, *parts]
    signs = [(1, -1) if part.concept in identity.either_sign else (1,) for part in parts]
    gaps = [
        total.amount - sum(sign * part.amount for sign, part in zip(choice, parts, strict=True))
        for choice in product(*signs)
    ]
    others = [(name, facts[name].amount) for name in identity.optional if name in facts]
    digit = max(map(_last_digit, figures))
    if identity.between and _close(gaps, [], len(parts), digit) is None:
        subtotals = [
            abs(total.amount - gap) for gap in gaps
        ]  # Such a row would cancel the parts, not add to them.
        others += [
            (f'"{label}"', amount)
            for label, amount in _rows_between(figures, extraction)
            if search_pattern(f"(?i){identity.between}", label)
            and amount not in dict(others).values()
            and abs(amount) not in subtotals
        ][-_ROWS_SEARCHED:]
    closers = _close(gaps, others, len(parts), digit)
    claim = f"{total.year}: {_shown(total)} {'≠' if closers is None else '='} "
    claim += "".join(f" {'±' if p.concept in identity.either_sign else '+'} {_shown(p)}" for p in parts)[3:]
    if closers is None:
        message: str = phrase("{sum}; the gap is {gap}.", sum=claim, gap=f"{min(map(abs, gaps)):,f}")
    else:
        message = " ± ".join([claim, *closers]) + "."
    return Finding(
        kind="identity",
        name=f"{identity.name}:{total.year}",
        status="failed" if closers is None else "passed",
        message=message,
        figures=cite(extraction, figures),
        earns=None if closers is None else "confirmed",
    )


def _close(gaps: list[Decimal], others: list[_Term], parts: int, digit: Decimal) -> list[str] | None:
    """The fewest other rows that close one of the gaps. Each term may be a last digit out."""
    for count in range(_ROWS_COMBINED + 1):
        slack = (parts + count) * digit
        for chosen in combinations(others, count):
            for signed in product(*((amount, -amount) for _, amount in chosen)):
                if any(abs(gap - sum(signed)) <= slack for gap in gaps):
                    return [name for name, _ in chosen]
    return None


def _rows_between(facts: Sequence[Fact], extraction: Extraction) -> Iterator[_Term]:
    """The other figures of the same year that are printed between the first and the last of these."""
    column = [
        (row.label, cell)
        for table in extraction.tables
        if table.primary
        for row in table.rows
        for heading, cell in zip(table.columns, row.cells, strict=True)
        if cell and heading.year == facts[0].year and heading.role == "amount"
    ]
    named = {(fact.cell.page, fact.cell.bbox) for fact in facts}
    places = [index for index, (_, cell) in enumerate(column) if (cell.page, cell.bbox) in named]
    for index in range(min(places, default=0), max(places, default=0)):
        label, cell = column[index]
        if index not in places and cell.value:
            yield label, cell.value * facts[0].unit.scale


def _last_digit(fact: Fact) -> Decimal:
    """What one in the figure's last printed place is worth."""
    exponent = 0 if fact.cell.value is None else int(fact.cell.value.as_tuple().exponent)
    return Decimal(fact.unit.scale).scaleb(exponent)


def _test_bound(bound: Bound, facts: dict[str, Fact], extraction: Extraction) -> Finding:
    part, whole = facts[bound.part], facts[bound.whole]
    holds = abs(part.amount) <= abs(whole.amount) and part.amount * whole.amount >= 0
    named = {"year": part.year, "part": _shown(part), "whole": _shown(whole)}
    return Finding(
        kind="identity",
        name=f"{bound.part}_in_{bound.whole}:{part.year}",
        status="passed" if holds else "failed",
        message=phrase("{year}: {part} fits in {whole}.", **named)
        if holds
        else phrase("{year}: {part} cannot be part of {whole}.", **named),
        figures=cite(extraction, [part, whole]),
    )


def _shown(fact: Fact) -> str:
    return f"{fact.concept} {fact.amount:,f}"
