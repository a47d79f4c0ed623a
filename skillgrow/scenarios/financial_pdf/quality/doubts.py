"""Findings about whose figures they are and for what period, and about figures that nothing bears out."""

from collections.abc import Iterator, Sequence
from statistics import median

from skillgrow.kit import phrase
from skillgrow.scenarios.financial_pdf.extraction import Doubt, Extraction, Table
from skillgrow.scenarios.financial_pdf.names import statement_name
from skillgrow.scenarios.financial_pdf.quality.findings import Finding, cite, some


def doubt_findings(extraction: Extraction) -> list[Finding]:
    doubts = [_unknown(doubt.cause, _explained(doubt)) for doubt in extraction.doubts]
    return [*doubts, *_periods(extraction)]


def unsupported_findings(extraction: Extraction, findings: Sequence[Finding]) -> Iterator[Finding]:
    """OCR may misread any digit, so a figure that it read counts only where some sum bears it out."""
    borne = {
        (figure.concept, figure.year)
        for each in findings
        if each.earns or each.open
        for figure in each.figures
    }
    scanned = {table.id for table in extraction.tables if extraction.pages[table.page - 1] == "ocr"}
    loose = [
        fact
        for fact in extraction.facts
        if fact.table in scanned
        and (fact.unit.phrase or abs(fact.amount) >= 1000)
        and (fact.concept, fact.year) not in borne
    ]
    if loose:
        names = some(dict.fromkeys(fact.concept for fact in loose))
        message = phrase(
            "These were read by OCR, and are part of no sum that could be tested: {names}.", names=names
        )
        yield _unknown("ocr", message).model_copy(update={"figures": cite(extraction, loose)})


def _unknown(name: str, message: str) -> Finding:
    return Finding(kind="consistency", name=name, status="unknown", message=message)


def _explained(doubt: Doubt) -> str:
    where = {"statement": statement_name(doubt.statement), "page": str(doubt.pages[0])}
    match doubt.cause:
        case "two_columns":
            return phrase(
                "The {statement} on page {page} has several columns for one year, and nothing tells which is"
                " the group's total. None was taken.",
                **where,
            )
        case "two_statements":
            return phrase(
                "Pages {page} and {other} each have a {statement} with the same headings and different"
                " figures. Neither was taken.",
                other=str(doubt.pages[1]),
                **where,
            )
        case "stray_statement":
            return phrase(
                "The {statement} on page {page} does not belong with the others, and was not taken.",
                **where,
            )
        case "summary":
            return phrase(
                "The {statement} on page {page} looks like a summary or an adjusted version.", **where
            )
        case "parent_only":
            return phrase(
                "The {statement} on page {page} is the parent company's. No consolidated one was found.",
                **where,
            )
        case "among_notes":
            return phrase(
                "The {statement} on page {page} stands among the notes, so it may be a subsidiary's.", **where
            )
        case "longer_period":
            return phrase(
                "Page {other} seems to have the {statement} of page {page} for a longer period, but was not"
                " read as one.",
                other=str(doubt.pages[1]),
                **where,
            )
        case "two_units":
            return phrase(
                "The {statement} on page {page} has one scale, but the text repeats its figures at another.",
                **where,
            )


def _periods(extraction: Extraction) -> Iterator[Finding]:
    """The statements of one report end in one year, and cover one length of time."""
    used = {fact.table for fact in extraction.facts}
    tables = [table for table in extraction.tables if table.id in used]
    latest: dict[str | None, tuple[int, int | None]] = {}
    for table in tables:
        for column in table.columns:
            if (
                column.role == "amount"
                and column.year
                and int(column.year) > latest.get(table.statement, (0,))[0]
            ):
                # A year that ends in January may be named after the one before.
                latest[table.statement] = int((column.date or column.year)[:4]), column.months
    if len({year for year, _ in latest.values()}) > 1 and not _ends_near_new_year(tables):
        yield _unknown("years", phrase("The statements do not all end in the same year."))
    if len({months for _, months in latest.values() if months}) > 1:
        yield _unknown("lengths", phrase("The statements cover periods of different lengths."))
    for table in filter(_quarter_is_larger, tables):
        yield _unknown(
            "quarter",
            phrase("On page {page}, the shorter period has the larger figures.", page=str(table.page)),
        )


def _ends_near_new_year(tables: Sequence[Table]) -> bool:
    return any(column.date and column.date[5:7] == "01" for table in tables for column in table.columns)


def _quarter_is_larger(table: Table) -> bool:
    """Then the headings went to the wrong columns."""
    ratios = [
        abs(short.value / long.value)
        for row in table.rows
        for one, short in zip(table.columns, row.cells, strict=True)
        if one.role == "quarter" and short and short.value
        for other, long in zip(table.columns, row.cells, strict=True)
        if other.role == "amount" and other.year == one.year and long and long.value
    ]
    return len(ratios) > 3 and median(ratios) > 1.3
