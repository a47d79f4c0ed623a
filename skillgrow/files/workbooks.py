"""Reading XLSX: as the values that cells hold, or as the text that they show."""

import datetime
import io
import re
import zipfile
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.styles.numbers import FORMAT_DATE_XLSX14, FORMAT_DATE_XLSX22
from openpyxl.utils.datetime import to_excel

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.text import read_bytes
from skillgrow.wording import phrase

_REGIONAL_DATES = {FORMAT_DATE_XLSX14: "yyyy-mm-dd", FORMAT_DATE_XLSX22: "yyyy-mm-dd hh:mm"}
"""These formats show differently in each country, so such a cell is read in ISO form."""


@dataclass(frozen=True)
class ShownSheet:
    name: str
    rows: list[list[str]]
    uncomputed: dict[int, str]
    """By row number, a cell whose formula was saved without its result."""
    regional_dates: list[tuple[int, int]]
    """The row and column numbers of dates whose look depends on the computer's region."""


def read_values(path: Path) -> dict[str, list[list[str | Decimal]]]:
    """Each sheet's rows. Numbers are Decimals, but for percentages, and dates are in ISO form."""
    return {
        sheet.title: [[_value(cell.value, cell.number_format) for cell in row] for row in sheet.rows]
        for sheet in _open(path, results=True).worksheets
    }


def read_shown(path: Path) -> list[ShownSheet]:
    """Each sheet as the person sees it. Cells merged down a column show their value in every row."""
    sheets = []
    for sheet, formulas in zip(_open(path, results=True).worksheets, _open(path).worksheets, strict=True):
        cells = [cell for row in sheet.rows for cell in row]
        rows = [[_shown(cell.value, cell.number_format) for cell in row] for row in sheet.rows]
        for merged in sheet.merged_cells.ranges:
            for row in rows[merged.min_row : merged.max_row]:
                row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
        empty = (cell for cell in cells if cell.value is None and cell.data_type == "n")
        uncomputed = {c.row: c.coordinate for c in empty if formulas[c.coordinate].data_type == "f"}
        dates = [
            (c.row, c.column) for c in cells if c.data_type == "d" and c.number_format in _REGIONAL_DATES
        ]
        sheets.append(ShownSheet(sheet.title, rows, uncomputed, dates))
    return sheets


def _open(path: Path, *, results: bool = False) -> Any:
    content = io.BytesIO(read_bytes(path))
    try:
        if sum(i.file_size for i in zipfile.ZipFile(content).infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
            cause = phrase("it unpacks to more than {n} MB.", n=limits.WORKBOOK_UNPACKED_BYTES // limits.MB)
            raise InputError(cause, file=path, hint=phrase("Split the workbook."))
        return openpyxl.load_workbook(content, data_only=results)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise InputError(
            phrase("this is not a readable workbook; it may be damaged or have a password."),
            file=path,
            hint=phrase("Save it again as .xlsx or CSV."),
        ) from error


def _value(value: object, number_format: str) -> str | Decimal:
    if isinstance(value, int | float) and not isinstance(value, bool):
        number = _without_noise(value)
        return f"{number.scaleb(2):f}%" if re.search("[0#] ?%", number_format) else number
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return "" if value is None else str(value).strip()


def _without_noise(number: float) -> Decimal:
    """A spreadsheet keeps 15 significant digits; the rest is binary noise."""
    return Decimal(number) if isinstance(number, int) else Decimal(f"{number:.15g}")


def _shown(value: Any, number_format: str) -> str:
    from xlfmt import format_value  # type: ignore[import-untyped]

    if value is None or isinstance(value, str):
        return (value or "").replace("\r\n", "\n").strip()
    if isinstance(value, datetime.timedelta):
        value = to_excel(value)  # type: ignore[no-untyped-call]
    if number_format in ("General", "@") and type(value) in (int, float):
        return f"{_without_noise(value):f}"  # How many digits show depends only on the column's width.
    try:
        return str(format_value(value, _REGIONAL_DATES.get(number_format, number_format))).strip()
    except (ArithmeticError, ValueError):  # Excel shows such a cell as ####.
        return str(value)
