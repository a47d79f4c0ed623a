"""The named figures of many reports, as one workbook or CSV file."""

from decimal import Decimal
from typing import NamedTuple

from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact
from skillgrow.scenarios.financial_pdf.quality.findings import Assessment


class FigureRow(NamedTuple):
    issuer: str
    item: str
    year: int | str
    amount: Decimal
    currency: str | None
    label: str
    document: str
    page: int
    quality: str
    decision: str
    period_end: str | None
    months: int | None
    printed: str
    printed_unit: str
    """`amount` has this applied already."""


def figure_rows(name: str, extraction: Extraction, assessment: Assessment) -> list[FigureRow]:
    """`name` stands in for the issuer where the document names none."""
    return [
        FigureRow(
            issuer=extraction.company or name,
            item=fact.concept,
            year=int(fact.year) if fact.year.isdecimal() else fact.year,
            amount=fact.amount,
            currency=fact.currency,
            label=fact.label,
            document=name,
            page=fact.cell.page,
            quality=assessment.flag(fact),
            decision=assessment.decision,
            period_end=fact.period_end,
            months=fact.months,
            printed=fact.cell.text,
            printed_unit=_unit(fact),
        )
        for fact in extraction.facts
    ]


def _unit(fact: Fact) -> str:
    """`EUR ×1,000`. A word such as `thousands` would be applied again if the table were read as truth."""
    return f"{fact.currency or ''} ×{fact.unit.scale:,}".strip()
