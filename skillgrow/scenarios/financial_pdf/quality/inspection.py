"""The deterministic findings other than sums: what was read, in what unit, and on what evidence."""

from collections.abc import Iterator
from itertools import combinations
from math import log10

from skillgrow.kit import joined, phrase
from skillgrow.scenarios.financial_pdf.document import UNREAD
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
        yield finding("figures", "passed", phrase("{n} figures were read.", n=count))
    else:
        yield finding("figures", "failed", phrase("No table of figures was found."))
    # A statement that was not found is simply not printed, unless something is left that might be it.
    unknown = [
        t for t in extraction.tables if t.resembles or (t.years and not t.statement and not extraction.facts)
    ]
    is_unread = not set(UNREAD).isdisjoint(extraction.pages) and any(
        "ocr" in each for each in extraction.warnings
    )
    for warning in extraction.warnings:
        if is_unread:
            yield finding("statements", "unknown", warning)
        elif unknown:
            pages = some(dict.fromkeys(str(table.page) for table in unknown))
            more = phrase("Pages with tables of unknown title: {pages}.", pages=pages)
            yield finding("statements", "unknown", joined([warning, more]))
        else:
            yield finding("statements", "not_applicable", warning)


def _completeness(extraction: Extraction, gates: Gates) -> Iterator[Finding]:
    def unknown(name: str, message: str) -> Finding:
        return Finding(kind="identity", name=name, status="unknown", message=message)

    if not extraction.facts:
        yield unknown(
            "named_figures", phrase("The rules name none of the figures, so no identity can be tested.")
        )
        return
    read = {fact.concept for fact in extraction.facts}
    pages = {table.statement: table.page for table in reversed(extraction.tables) if table.primary}
    for statement, concepts in gates.identities.always_printed.items():
        if statement in pages and (missing := [concept for concept in concepts if concept not in read]):
            yield unknown(
                f"{statement}_totals",
                phrase(
                    "The {statement} on page {page} gave no {names}.",
                    statement=statement,
                    page=str(pages[statement]),
                    names=", ".join(missing),
                ),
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
            message=phrase(
                "No unit was recognised, so figures may be in thousands or millions. Pages: {pages}.",
                pages=pages,
            ),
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
            message=phrase(
                "Some statements were read at ×{low} and some at ×{high}, and their sizes agree.",
                low=low,
                high=high,
            )
            if agree
            else phrase(
                "Some statements were read at ×{low} and some at ×{high}, but they look like one scale.",
                low=low,
                high=high,
            ),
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
        message=phrase(
            "{tied} of {n} named figures follow from a cell, a heading and a unit phrase.",
            tied=tied,
            n=len(facts),
        ),
        figures=cite(extraction, loose),
    )
