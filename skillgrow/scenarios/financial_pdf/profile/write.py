"""An extraction, written as a standard profile."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from skillgrow.kit import write_atomic
from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact, Metric
from skillgrow.scenarios.financial_pdf.profile import layout
from skillgrow.scenarios.financial_pdf.profile.evidence import evidence_pack, real_box
from skillgrow.scenarios.financial_pdf.profile.markdown import document_markdown
from skillgrow.scenarios.financial_pdf.profile.read import RunMeta
from skillgrow.scenarios.financial_pdf.profile.tables import ShownTable, title_of


def write_profile(
    folder: Path,
    document: DocumentIR,
    extraction: Extraction,
    tables: Sequence[ShownTable],
    quality: BaseModel,
    meta: RunMeta,
) -> None:
    files = {
        layout.EXTRACTION: extraction,
        layout.TABLES: {"tables": [table.as_json() for table in tables]},
        layout.SUMMARY: {
            "company": extraction.company,
            "document_type": extraction.document_type,
            "period": extraction.period,
            "metrics": [_metric(metric) for metric in extraction.metrics()],
            "facts": [_fact(extraction, fact) for fact in extraction.facts],
        },
        layout.EVIDENCE: evidence_pack(extraction),
        layout.QUALITY: quality,
        layout.META: meta,
    }
    for name, content in files.items():
        text = to_json(content, indent=None if name == layout.EXTRACTION else 2)
        write_atomic(folder / name, text + b"\n", durable=False)
    write_atomic(folder / layout.MARKDOWN, document_markdown(document, extraction, tables), durable=False)


def _metric(metric: Metric) -> dict[str, Any]:
    """Where the columns are measures and not periods, the heading is part of what the figure is."""
    table, row, column, cell, value = metric
    heading = column.heading.text if column.heading else ""
    measures = heading and not table.statement and not any(each.year for each in table.columns)
    return {
        "statement": title_of(table),
        "item": f"{row.label}-{heading}" if measures else row.label,
        "period": heading,
        "value": cell.text,
        "normalized_value": f"{value:f}",
        "year": column.year,
        "table_id": table.id,
        "page": cell.page,
        "evidence": cell.id,
    }


def _fact(extraction: Extraction, fact: Fact) -> dict[str, Any]:
    return {
        "concept": fact.concept,
        "year": fact.year,
        "entity": fact.entity.text if fact.entity else None,
        "period_end": fact.period_end,
        "months": fact.months,
        "scale": fact.unit.scale,
        "amount": f"{fact.amount:f}",
        "currency": fact.currency,
        "label": fact.label,
        "page": fact.cell.page,
        "bbox": real_box(extraction, fact.cell),
        "evidence": fact.cell.id,
    }
