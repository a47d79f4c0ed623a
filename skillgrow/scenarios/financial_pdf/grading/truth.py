"""Comparing an extraction with the truth, by concept or by printed label."""

import re
from collections.abc import Sequence
from decimal import Decimal

from skillgrow.kit import Check, Evidence, phrase
from skillgrow.scenarios.financial_pdf.extraction import Cell, Extraction, Metric
from skillgrow.scenarios.financial_pdf.rules.labels import label_key
from skillgrow.scenarios.financial_pdf.truth import Entry, Truth, item_key

_ASIDES = re.compile(r"[(（][^()（）]*[)）]|^\w{1,3}[、.．:：]")
"""Brackets, and numbering or a lead-in at the start."""


def truth_checks(truth: Truth, extraction: Extraction) -> list[Check]:
    """One check for each entry. A figure that the truth does not list is not scored."""
    if truth.keyed_by == "label":
        metrics = list(extraction.metrics())
        return [_label_check(entry, metrics, extraction.document) for entry in truth.entries]
    facts = {(item_key(fact.concept), fact.year): fact for fact in extraction.facts}
    checks = []
    for entry in truth.entries:
        if fact := facts.get((item_key(entry.item), entry.period)):
            checks.append(_compared(entry, fact.amount, cite(extraction.document, fact.label, fact.cell)))
        else:
            checks.append(_missing(entry))
    return checks


def check_id(entry: Entry) -> str:
    return f"truth:{item_key(entry.item)}:{entry.date or entry.period}"


def cite(document: str, label: str, cell: Cell) -> Evidence:
    return Evidence(source=document, quote=f"{label} {cell.text}".strip(), page=cell.page, bbox=cell.bbox)


def _label_check(entry: Entry, metrics: Sequence[Metric], document: str) -> Check:
    """A label may be printed in several rows, and the truth does not say which: any of them will do."""
    wanted = _squeezed(entry.item)
    named = [metric for metric in metrics if _is_period(entry, metric) and wanted in _names(metric)]
    if not named:
        return _missing(entry)
    metric = next((each for each in named if entry.matches(each.value)), named[0])
    return _compared(entry, metric.value, cite(document, metric.row.label, metric.cell))


def _is_period(entry: Entry, metric: Metric) -> bool:
    column = metric.column
    if entry.date and column.date:
        return entry.date == column.date
    return column.year == entry.period or not any(each.year for each in metric.table.columns)


def _names(metric: Metric) -> set[str]:
    """A row's label with or without its asides, alone or with the column's heading."""
    label = metric.row.label
    forms = {label, _ASIDES.sub("", label)}
    return {_squeezed(form + group) for form in forms for group in ("", metric.column.group)}


def _squeezed(text: str) -> str:
    return label_key(text).replace(" ", "")


def _missing(entry: Entry) -> Check:
    message = phrase(
        "{item} for {period} was not extracted.", item=entry.item, period=entry.date or entry.period
    )
    return Check(
        id=check_id(entry), score=0, problem="missing", expected=str(entry.expected), message=message
    )


def _compared(entry: Entry, amount: Decimal, evidence: Evidence) -> Check:
    right = entry.matches(amount)
    return Check(
        id=check_id(entry),
        score=right,
        problem=None if right else "wrong",
        expected=str(entry.expected),
        actual=str(amount),
        message="" if right else _mismatch(entry, amount),
        evidence=(evidence,),
    )


def _mismatch(entry: Entry, amount: Decimal) -> str:
    figures = {"actual": f"{amount:,}", "expected": f"{entry.expected:,}"}
    return phrase(
        "{item} for {period} is {actual}, not {expected}.", item=entry.item, period=entry.period, **figures
    )
