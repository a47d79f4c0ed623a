"""CSV and XLSX, read as people save them and written so that text stays text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice, zip_longest
from pathlib import Path

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.text import read_text, unfenced
from skillgrow.files.writing import write_atomic
from skillgrow.wording import phrase

Cell = str | Decimal
"""A workbook's numbers are Decimals, but for percentages. All else, and every CSV cell, is stripped text."""

WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
TABLES = (".csv", ".tsv", *WORKBOOKS, *_OTHER_WORKBOOKS)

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
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        from skillgrow.files.workbooks import read_values

        return [Sheet(name, rows) for name, rows in read_values(path).items()]
    if suffix in _OTHER_WORKBOOKS:
        cause = phrase("the {suffix} format is not read.", suffix=suffix)
        raise InputError(cause, file=path, hint=phrase("Save it as .xlsx or CSV."))
    text = unfenced(read_text(path))
    # The empty line comes back as an empty row, unless a quote is still open at the end.
    lines = chain(io.StringIO(text), ["\n"])
    *rows, last = _rows(lines, detect_delimiter(text[:65536]))
    if last:
        raise InputError(
            phrase("a quote opens here and is never closed."),
            file=path,
            place=phrase("row {row}", row=str(len(rows) + 1)),
            hint=phrase('Close it. A quote within a cell is written twice: "".'),
        )
    return [Sheet(path.stem, [[cell.strip() for cell in row] for row in rows])]


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(limits.TEXT_FILE_BYTES)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def detect_delimiter(sample: str) -> str:
    """The delimiter under which the most rows have the same width. csv.Sniffer trips on title rows."""
    if declared := re.match(r'"?sep=(.)', sample):
        return declared[1]

    def filled_rows(delimiter: str) -> list[list[str]]:
        rows = _rows(io.StringIO(sample, newline=None), delimiter)
        return list(islice((row for row in rows if "".join(row).strip()), 200))

    # The wrong delimiter does not see a quoted cell, and takes each of its lines for a row.
    tables = {delimiter: filled_rows(delimiter) for delimiter in _DELIMITERS}

    def regularity(delimiter: str) -> tuple[float, bool]:
        widths = Counter(len(row) for row in tables[delimiter] if len(row) > 1)
        share = max(widths.values()) / len(tables[delimiter]) if widths else 0
        # On a tie the comma loses: it is the one that also occurs inside numbers.
        return share, delimiter != ","

    best = max(_DELIMITERS, key=regularity)
    return best if regularity(best)[0] else ","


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
