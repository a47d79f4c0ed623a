"""One truth file for one PDF. Whatever it says about labels, pages and scales is left unread."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from skillgrow.kit import Cell, InputError, Record, read_document, suggest, validate
from skillgrow.scenarios.financial_pdf.truth.amounts import Mark, decimal_mark, is_blank, parse_amount
from skillgrow.scenarios.financial_pdf.truth.claims import CASE_SETTINGS, Claim
from skillgrow.scenarios.financial_pdf.truth.model import SYNTHETIC, UNVERIFIED, Entry, KeyedBy
from skillgrow.scenarios.financial_pdf.truth.periods import parse_period_or_serial

_DOCUMENT_KEY = re.compile(rb"""document["']?\s*:\s*("[^"]*"|'[^']*'|[^\r\n]*)""")


class _Lenient(Record):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, str_strip_whitespace=True)


class _Metric(_Lenient):
    item: str = Field(min_length=1)
    period: str
    expected: int | float | str | None


class _File(_Lenient):
    document: str | None = None
    issuer: str | None = None
    group: str | None = None
    keyed_by: KeyedBy | None = None
    metrics: tuple[_Metric, ...] = ()
    tags: tuple[str, ...] | str | None = None
    synthetic: bool | None = None
    verified: bool | None = None
    case_id: Any = None
    source: Any = None
    note: Any = None


def is_sidecar(data: Any) -> bool:
    """Whether this is one document's truth, as opposed to a general case file."""
    return isinstance(data, dict) and "files" not in data and bool(data.keys() & {"metrics", "document"})


def names_no_other_document(path: Path) -> bool:
    """Whether a glance, with no parsing, shows that the file is about the PDF of its own name."""
    try:
        text = path.read_bytes()
    except OSError:
        return False
    if b"\0" in text:  # UTF-16, which the pattern cannot read.
        return False
    named = (value.strip(b"\"' ").decode(errors="replace") for value in _DOCUMENT_KEY.findall(text))
    return all(name in (path.stem, f"{path.stem}.pdf") for name in named)


def read_sidecar(path: Path, data: Any) -> Claim:
    claim = Claim(path, document=path.stem)
    try:
        _fill(claim, data)
    except InputError as error:
        claim.error = error
    return claim


def tags_of(path: Path) -> list[str]:
    """A truth file's tags, without the cost of reading its figures."""
    data = read_document(path)
    return _tags(validate(_File, data | {"metrics": ()}, path)) if isinstance(data, dict) else []


def _fill(claim: Claim, data: Any) -> None:
    path = claim.source
    if not isinstance(data, dict) or not data.keys() & {"metrics", "issuer", "group", *CASE_SETTINGS}:
        hint = 'Write {"metrics": [{"item": ..., "period": ..., "expected": ...}]}.'
        raise InputError('it has no "metrics".', file=path, hint=hint)
    for key, value in data.items():
        if "metrics" not in data and isinstance(value, list) and any(isinstance(v, dict) for v in value):
            raise InputError(f'unknown key "{key}".', file=path, hint=suggest(key, ["metrics"]))
    file = validate(_File, data, path)
    claim.document, claim.company = file.document or path.stem, file.group or file.issuer or ""
    # Files from financial-pdf-skill-eval, known by their `case_id` and `source`, hold labels as printed.
    claim.keyed_by = file.keyed_by or ("label" if isinstance(file.source, str) and file.case_id else "item")
    claim.settings = {key: data[key] for key in CASE_SETTINGS if data.get(key) is not None}
    claim.settings["tags"] = _tags(file)
    cells = [(f"metric {number}", _cell(metric)) for number, metric in enumerate(file.metrics, 1)]
    mark = decimal_mark(cells, path, usual={",", "."})
    for metric, (place, cell) in zip(file.metrics, cells, strict=True):
        try:
            if not is_blank(cell):
                claim.entries.append((place, _entry(metric, cell, mark)))
        except ValueError as error:
            raise InputError(str(error), file=path, place=place, hint="Correct or remove it.") from error


def _cell(metric: _Metric) -> Cell:
    value = metric.expected
    if isinstance(value, int | float) and Decimal(str(value)).is_finite():
        return Decimal(str(value))
    return "" if value is None else str(value)


def _entry(metric: _Metric, cell: Cell, mark: Mark) -> Entry:
    period = parse_period_or_serial(metric.period)
    if not period:
        raise ValueError(f'"{metric.period}" is not a year or a date.')
    number, unit = parse_amount(cell, mark)
    date = period.date and period.date.isoformat()
    return Entry(item=metric.item, period=str(period.year), expected=number * (unit or 1), date=date)


def _tags(file: _File) -> list[str]:
    """Where the file does not say, doubt sets a case apart: a remark is enough."""
    tags = [file.tags] if isinstance(file.tags, str) else list(file.tags or ())
    remarks = " ".join(text for text in (file.source, file.note) if isinstance(text, str)).lower()
    if file.synthetic or (file.synthetic is None and re.search("synthetic|generate", remarks)):
        tags.append(SYNTHETIC)
    if file.verified is False or (file.verified is None and re.search("todo|unverified", remarks)):
        tags.append(UNVERIFIED)
    return list(dict.fromkeys(tags))
