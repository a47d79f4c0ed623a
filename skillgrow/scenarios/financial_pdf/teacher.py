"""Teaching by pointing: a report's figures with their places, and truth made of those that a person names."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar

from skillgrow.kit import Figure, InputError, Reading, Setup, read_document, write_atomic
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.reading.file import Reader
from skillgrow.scenarios.financial_pdf.reading.pdf import PYMUPDF, open_pdf
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.statements.facts import scaled
from skillgrow.scenarios.financial_pdf.truth import TruthSource, item_key
from skillgrow.scenarios.financial_pdf.truth.periods import parse_period
from skillgrow.scenarios.financial_pdf.truth.typed import typed_amount

_LONG_SIDE_PIXELS = 1600
_PLAIN_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")
_PER_SHARE_BELOW = 1000


@dataclass(frozen=True)
class PdfTeacher:
    """What is taught goes into the truth file beside the PDF, and makes that PDF a train case."""

    setup: Setup
    reader: Reader = "pymupdf"
    suffixes: ClassVar[tuple[str, ...]] = (".pdf",)

    def read(self, skill: Path, document: Path) -> Reading:
        rules = load_rules(skill)
        with PYMUPDF:
            extraction = read_report(document, rules, self.setup.cache, self.reader)[1]
            with open_pdf(document) as pdf:
                rects = {table.page: pdf[table.page - 1].rect for table in extraction.tables}
                sizes = {number: (rect.width, rect.height) for number, rect in rects.items()}
        figures = tuple(_figures(extraction, sizes))
        return Reading(pages=len(extraction.pages), figures=figures, names=tuple(rules.concepts.concepts))

    def draw(self, document: Path, page: int) -> bytes:
        with PYMUPDF, open_pdf(document) as pdf:
            zoom = _LONG_SIDE_PIXELS / max(pdf[page - 1].rect[2:])
            return bytes(pdf[page - 1].get_pixmap(matrix=(zoom, 0, 0, zoom, 0, 0)).tobytes("png"))

    def truth(self, cases: Path, document: Path) -> list[tuple[str, str, str]]:
        if not cases.is_dir():
            return []
        entries = TruthSource(cases, self.setup).about(document, alone=True).entries
        return [(entry.item, entry.period, f"{entry.expected:f}") for entry in entries]

    def teach(self, cases: Path, document: Path, figures: Sequence[Figure]) -> None:
        file = _truth_file(cases, document)
        data = _read(file)
        for figure in figures:
            metric = {
                "item": figure.name.strip(),
                "period": _year(figure.period),
                "expected": self._amount(figure),
            }
            if not item_key(figure.name):
                raise InputError("the figure has no name.", hint="Name it, as in total_assets.")
            data["metrics"] = [*_without(data, figure.name, figure.period), metric]
        self._write(cases, document, data | {"split": "train"})

    def forget(self, cases: Path, document: Path, name: str, period: str) -> None:
        file = _truth_file(cases, document)
        data = _read(file)
        kept = _without(data, name, period)
        if len(kept) == len(data["metrics"]):
            raise InputError(
                f'"{name}" for {period} is not in this file.',
                file=file,
                hint="Remove it from the sheet that has it.",
            )
        self._write(cases, document, data | {"metrics": kept})

    def _amount(self, figure: Figure) -> str | int:
        is_plain = _PLAIN_DECIMAL.fullmatch(figure.value)
        amount = Decimal(figure.value) if is_plain else typed_amount(figure.value, self.setup.decimal)
        return int(amount) if amount == int(amount) else f"{amount:f}"

    def _write(self, cases: Path, document: Path, data: dict[str, Any]) -> None:
        """If a sheet says otherwise of the same figure, the file is put back as it was."""
        file = _truth_file(cases, document)
        before = file.read_bytes() if file.exists() else None
        write_atomic(file, json.dumps(data, indent=2, ensure_ascii=False, default=str) + "\n")
        try:
            self.truth(cases, document)
        except InputError:
            if before is None:
                file.unlink()
            else:
                write_atomic(file, before)
            raise


def _figures(extraction: Extraction, sizes: dict[int, tuple[float, float]]) -> Iterator[Figure]:
    facts = {(fact.cell.page, fact.cell.bbox): fact for fact in extraction.facts}
    for table, row, column, cell, value in extraction.metrics():
        fact = facts.get((cell.page, cell.bbox))
        is_per_share = abs(value) < _PER_SHARE_BELOW and int(value.as_tuple().exponent) <= -2
        amount = value if is_per_share or column.role == "percent" else scaled(value, table.unit.scale)
        (width, height), (x0, y0, x1, y1) = sizes[table.page], cell.bbox
        yield Figure(
            page=cell.page,
            box=(x0 / width, y0 / height, x1 / width, y1 / height),
            text=cell.text,
            label=row.label or row.section,
            period=column.year or "",
            value=f"{fact.amount if fact else amount:f}",
            name=fact.concept if fact else "",
        )


def _truth_file(cases: Path, document: Path) -> Path:
    folder = document.parent if document.resolve().is_relative_to(cases.resolve()) else cases
    return folder / f"{document.stem}.json"


def _read(file: Path) -> dict[str, Any]:
    data = read_document(file) if file.exists() else {}
    if not isinstance(data, dict):
        raise InputError('it has no "metrics".', file=file, hint="Mend or remove it.")
    return data | {"metrics": data.get("metrics") or []}


def _without(data: dict[str, Any], name: str, period: str) -> list[Any]:
    key = item_key(name), _year(period)
    return [
        each
        for each in data["metrics"]
        if (item_key(str(each.get("item"))), _year(str(each.get("period")))) != key
    ]


def _year(text: str) -> str:
    if period := parse_period(text):
        return str(period.year)
    raise InputError(f'"{text}" is not a year or a date.', hint="Give the year of the column, as in 2024.")
