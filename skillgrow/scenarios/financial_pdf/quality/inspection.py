"""The deterministic findings other than sums: what was read, in what unit, and on what evidence."""

from collections.abc import Iterator
from itertools import combinations
from math import log10

from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact
from skillgrow.scenarios.financial_pdf.profile.evidence import is_grounded, real_box
from skillgrow.scenarios.financial_pdf.quality.findings import Finding, Status, cite, some
from skillgrow.scenarios.financial_pdf.quality.gates import Gates


def inspect(extraction: Extraction, gates: Gates) -> list[Finding]:
    return [
        *_reading(extraction),
        *_completeness(extraction, gates),
        *_unit_phrases(extraction),
        *_scales(extraction),
        *_coverage(extraction, gates),
    ]


def _reading(extraction: Extraction) -> Iterator[Finding]:
    def finding(name: str, status: Status, message: str) -> Finding:
        return Finding(kind="reading", name=name, status=status, message=message)

    if count := sum(1 for _ in extraction.metrics()) or len(extraction.facts):
        yield finding("figures", "passed", f"{count:,} figures were read.")
    else:
        yield finding("figures", "failed", "No table of figures was found.")
    # A statement that was not found is simply not printed, unless something is left that might be it.
    untitled = [
        str(table.page)
        for table in extraction.tables
        if not table.statement and any(column.year for column in table.columns)
    ]
    for warning in extraction.warnings:
        if "image" in extraction.pages:
            yield finding("statements", "unknown", warning)
        elif untitled:
            pages = some(dict.fromkeys(untitled))
            yield finding("statements", "unknown", f"{warning} Pages with tables of unknown title: {pages}.")
        else:
            yield finding("statements", "not_applicable", warning)


def _completeness(extraction: Extraction, gates: Gates) -> Iterator[Finding]:
    def unknown(name: str, message: str) -> Finding:
        return Finding(kind="identity", name=name, status="unknown", message=message)

    if not extraction.facts:
        yield unknown("named_figures", "The rules name none of the figures, so no identity can be tested.")
        return
    read = {fact.concept for fact in extraction.facts}
    pages = {table.statement: table.page for table in reversed(extraction.tables) if table.primary}
    for statement, concepts in gates.identities.always_printed.items():
        if statement in pages and (missing := [concept for concept in concepts if concept not in read]):
            yield unknown(
                f"{statement}_totals",
                f"The {statement} on page {pages[statement]} gave no {', '.join(missing)}.",
            )


def _in_table_unit(extraction: Extraction) -> list[Fact]:
    """The facts of a table, but for those that are per share and so ignore the unit that it states."""
    silent = {table.id for table in extraction.tables if not table.unit.phrase}
    return [fact for fact in extraction.facts if fact.unit.phrase or fact.table in silent]


def _unit_phrases(extraction: Extraction) -> Iterator[Finding]:
    """With no unit phrase the scale is taken to be 1. Large figures with cents bear that out."""
    guessed = [f for f in _in_table_unit(extraction) if not f.unit.phrase and real_box(extraction, f.cell)]
    if guessed and not any(abs(f.amount) >= 1000 and f.amount.as_tuple().exponent == -2 for f in guessed):
        pages = some(dict.fromkeys(str(fact.cell.page) for fact in guessed))
        yield Finding(
            kind="consistency",
            name="unit_phrase",
            status="unknown",
            message=f"No unit was recognised, so figures may be in thousands or millions. Pages: {pages}.",
            figures=cite(extraction, guessed),
        )


def _scales(extraction: Extraction) -> Iterator[Finding]:
    """Statements may differ in scale, but then scaling should bring their figures closer together."""
    groups: dict[int, list[Fact]] = {}
    for fact in _in_table_unit(extraction):
        if fact.amount:
            groups.setdefault(fact.unit.scale, []).append(fact)
    for low, high in combinations(sorted(groups), 2):
        scaled = log10(max(abs(f.amount) for f in groups[high]) / max(abs(f.amount) for f in groups[low]))
        agree = abs(scaled) <= abs(scaled - log10(high / low))
        yield Finding(
            kind="consistency",
            name="scales",
            status="passed" if agree else "failed",
            message=f"Some statements were read at ×{low:,} and some at ×{high:,}, "
            + ("and their sizes agree." if agree else "but they look like one scale."),
            figures=cite(extraction, groups[low] + groups[high]),
        )


def _coverage(extraction: Extraction, gates: Gates) -> Iterator[Finding]:
    if not (facts := extraction.facts):
        return
    loose = [fact for fact in facts if not is_grounded(fact)]
    tied = len(facts) - len(loose)
    enough = tied / len(facts) >= gates.policy.evidence_coverage
    yield Finding(
        kind="evidence",
        name="coverage",
        status="passed" if enough else "failed",
        message=f"{tied} of {len(facts)} named figures follow from a cell, a heading and a unit phrase.",
        figures=cite(extraction, loose),
    )
