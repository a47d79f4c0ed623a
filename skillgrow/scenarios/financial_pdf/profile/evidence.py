"""The Evidence Pack: each figure tied by content ids to its cell, column heading and unit phrase."""

from typing import Any

from pydantic import ValidationError

from skillgrow.kit import Box, CaseResult
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Fact, Span


def evidence_pack(extraction: Extraction) -> dict[str, Any]:
    spans: dict[str, object] = {}
    ids: dict[int, str] = {}

    def cite(span: Span | None) -> str | None:
        if span and id(span) not in ids:
            ids[id(span)] = span.id
            spans[ids[id(span)]] = {"text": span.text, "page": span.page, "bbox": real_box(extraction, span)}
        return ids[id(span)] if span else None

    def tie(cell: Span, heading: Span | None, unit: Span | None) -> dict[str, str | None]:
        return {"cell": cite(cell), "heading": cite(heading), "unit": cite(unit)}

    return {
        "document": extraction.document,
        "input_sha256": extraction.sha256,
        "facts": [
            {
                "concept": fact.concept,
                "year": fact.year,
                "entity": cite(fact.entity),
                "date": cite(fact.dated_by),
            }
            | tie(fact.cell, fact.heading, fact.unit.phrase)
            for fact in extraction.facts
        ],
        "metrics": [
            {"table_id": table.id, "item": row.label} | tie(cell, column.heading, table.unit.phrase)
            for table, row, column, cell, _ in extraction.metrics()
        ],
        "spans": spans,
    }


def real_box(extraction: Extraction, span: Span) -> Box | None:
    """None for a page that came as markup: we set it out ourselves, so its boxes are not the original's."""
    source = extraction.pages[span.page - 1] if 0 < span.page <= len(extraction.pages) else "markup"
    return None if source == "markup" else span.bbox


def is_grounded(fact: Fact) -> bool:
    """Whether the amount follows from a printed cell, under a heading, at a scale that is printed too."""
    if fact.cell.value is None or not fact.heading:
        return False
    scale_is_printed = fact.unit.phrase is not None or fact.unit.scale == 1
    return scale_is_printed and abs(fact.amount) == abs(fact.cell.value) * fact.unit.scale


def extraction_of(result: CaseResult) -> Extraction | None:
    """None where the case failed before it gave one, or another runner gave something else."""
    try:
        return Extraction.model_validate(result.output.value)
    except ValidationError:
        return None
