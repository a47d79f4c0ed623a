"""An extraction, written as a standard profile."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from skillgrow.files.writing import write_atomic
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact, Metric, Table
from skillgrow.scenarios.financial_pdf.profile import layout
from skillgrow.scenarios.financial_pdf.profile.evidence import evidence_pack, real_box
from skillgrow.scenarios.financial_pdf.profile.markdown import grid
from skillgrow.scenarios.financial_pdf.profile.read import RunMeta


def write_profile(
    folder: Path, extraction: Extraction, markdown: str, quality: BaseModel, meta: RunMeta
) -> None:
    documents = {
        layout.EXTRACTION: extraction,
        layout.TABLES: {"tables": [_table(table) for table in extraction.tables]},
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
    for name, document in documents.items():
        write_atomic(
            folder / name, to_json(document, indent=None if name == layout.EXTRACTION else 2) + b"\n"
        )
    write_atomic(folder / layout.MARKDOWN, markdown)


def _title(table: Table) -> str:
    return table.title.text if table.title else ""


def _table(table: Table) -> dict[str, Any]:
    columns, rows = grid(table)
    return {
        "table_id": table.id,
        "page": table.page,
        "statement": _title(table),
        "table_type": table.statement or "other",
        "scope": table.scope,
        "continues": table.continues,
        "scale": table.unit.scale,
        "currency": table.unit.currency,
        "columns": columns,
        "rows": [dict(zip(columns, row, strict=True)) for row in rows],
    }


def _metric(metric: Metric) -> dict[str, Any]:
    table, row, column, cell, value = metric
    return {
        "statement": _title(table),
        "item": row.label,
        "period": column.heading.text if column.heading else "",
        "value": cell.text,
        "normalized_value": f"{value:f}",
        "year": column.year,
        "group": column.group,
        "table_id": table.id,
        "page": cell.page,
        "evidence": cell.id,
    }


def _fact(extraction: Extraction, fact: Fact) -> dict[str, Any]:
    return {
        "concept": fact.concept,
        "year": fact.year,
        "amount": f"{fact.amount:f}",
        "currency": fact.currency,
        "label": fact.label,
        "page": fact.cell.page,
        "bbox": real_box(extraction, fact.cell),
        "evidence": fact.cell.id,
    }
