"""CSV and XLSX, read as people save them and written so that text stays text."""

import csv
import datetime
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.text import read_bytes, read_text
from skillgrow.files.writing import write_atomic

Cell = str | Decimal
"""A workbook's numbers are Decimals, but for percentages. All else, and every CSV cell, is stripped text."""

_DELIMITERS = ",;\t|"
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
_PLAIN_NUMBER = re.compile(r"[-+]?\d[\d,]*\.?\d*%?")


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[Cell]]
    """Empty rows are kept, so that an index plus one is the row number that the user sees."""


def read_sheets(path: Path) -> list[Sheet]:
    """Read a workbook's sheets, or a delimited text file as one sheet."""
    if path.suffix.lower() in {".xlsx", ".xlsm"}:
        return _read_workbook(path)
    if path.suffix.lower() == ".xls":
        raise InputError("the old .xls format is not read.", file=path, hint="Save it as .xlsx or CSV.")
    text = read_text(path)
    reader = csv.reader(io.StringIO(text), delimiter=detect_delimiter(text[:65536]), skipinitialspace=True)
    try:
        return [Sheet(path.stem, [[cell.strip() for cell in row] for row in reader])]
    except csv.Error as error:
        raise InputError(
            f"this is not a table ({error}).",
            file=path,
            place=f"row {reader.line_num}",
            hint="Look for a quote that is never closed.",
        ) from error


def detect_delimiter(sample: str) -> str:
    """The delimiter under which the most lines have the same width. csv.Sniffer trips on title rows."""
    if declared := re.match(r'"?sep=(.)', sample):
        return declared[1]
    lines = [line for line in sample.splitlines()[:200] if line.strip()]

    def regularity(delimiter: str) -> tuple[int, bool]:
        widths = Counter(len(next(csv.reader([line], delimiter=delimiter))) for line in lines)
        # On a tie the comma loses: it is the one that also occurs inside numbers.
        return max((count for width, count in widths.items() if width > 1), default=0), delimiter != ","

    best = max(_DELIMITERS, key=regularity)
    return best if regularity(best)[0] else ","


def _read_workbook(path: Path) -> list[Sheet]:
    import openpyxl

    content = io.BytesIO(read_bytes(path))
    try:
        if sum(i.file_size for i in zipfile.ZipFile(content).infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
            limit = limits.WORKBOOK_UNPACKED_BYTES // limits.MB
            raise InputError(f"it unpacks to more than {limit} MB.", file=path, hint="Split the workbook.")
        book = openpyxl.load_workbook(content, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise InputError(
            "this is not a readable workbook; it may be damaged or have a password.",
            file=path,
            hint="Save it again as .xlsx or CSV.",
        ) from error
    return [
        Sheet(sheet.title, [[_cell(cell.value, cell.number_format) for cell in row] for row in sheet.rows])
        for sheet in book.worksheets
    ]


def _cell(value: object, number_format: str) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A spreadsheet shows 15 significant digits; the rest is binary noise.
        number = Decimal(value) if isinstance(value, int) else Decimal(f"{value:.15g}")
        return f"{number.scaleb(2):f}%" if re.search("[0#] ?%", number_format) else number
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return "" if value is None else str(value).strip()


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write XLSX or CSV, by the file's extension. Text that begins with `=` stays text."""
    table = [columns, *rows]
    write_atomic(path, _workbook(table) if path.suffix.lower() == ".xlsx" else _delimited(table))


def _delimited(table: Iterable[Sequence[object]]) -> bytes:
    def inert(cell: object) -> object:
        if isinstance(cell, str) and cell.startswith(_FORMULA_START) and not _PLAIN_NUMBER.fullmatch(cell):
            return f"'{cell}"
        return format(cell, "f") if isinstance(cell, Decimal) else cell

    buffer = io.StringIO()
    csv.writer(buffer).writerows([inert(cell) for cell in row] for row in table)
    text = buffer.getvalue()
    # Without the mark, Excel reads UTF-8 in the system's legacy code page.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _workbook(table: Sequence[Sequence[object]]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter
    from rich.cells import cell_len

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row_number, row in enumerate(table, 1):
        for column_number, value in enumerate(row, 1):
            if isinstance(value, Decimal):  # Unformatted, a long amount is shown as 3.94E+11.
                sheet.cell(row_number, column_number, value).number_format = _grouped(value)
            elif isinstance(value, int | float):
                sheet.cell(row_number, column_number, value)
            elif value is not None:
                sheet.cell(
                    row_number, column_number, ILLEGAL_CHARACTERS_RE.sub("", str(value))
                ).data_type = "s"
    for column_number, column in enumerate(zip_longest(*table, fillvalue=""), 1):
        texts = (f"{value:,f}" if isinstance(value, Decimal) else str(value) for value in column)
        sheet.column_dimensions[get_column_letter(column_number)].width = min(
            max(map(cell_len, texts)) + 3, 50
        )
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _grouped(number: Decimal) -> str:
    """The number format with thousands separators and this number's decimals."""
    decimals = f"{number.normalize():f}".partition(".")[2]
    return "#,##0" + ("." + "0" * len(decimals) if decimals else "")
