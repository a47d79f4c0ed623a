"""Cases as the rows of a CSV file or of a workbook's sheets."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from skillgrow.cases.own import CASE_KEYS, add_case
from skillgrow.cases.reading import CaseFile
from skillgrow.errors import InputError
from skillgrow.files.tables import WORKBOOKS, read_sheets
from skillgrow.wording import joined, phrase

_CHECK_COLUMNS = ("equals", "contains", "regex", "number", "rubric", "file_exists", "json_path")
_ANSWER_COLUMNS = {"expected", "checks", "expectations", "should_trigger", "expect_error", *_CHECK_COLUMNS}
_SETTING_COLUMNS = {"id", "companions", "group", "critical", "tags", "split", "draft", "trace"}
_COLUMNS = CASE_KEYS | _ANSWER_COLUMNS | _SETTING_COLUMNS
_INPUT_COLUMNS = ("input", "prompt", "query")


def read_table(file: CaseFile) -> None:
    if file.path.suffix.lower() in WORKBOOKS:
        file.understood = _read_workbook(file)
    else:
        rows = [[str(cell) for cell in row] for row in read_sheets(file.path)[0].rows]
        file.understood = bool(_read_rows(file, rows, file.path.stem))
    if not file.understood:
        hint = phrase("Use the columns id, input, expected.")
        file.refuse(
            file.path.name, InputError(phrase('no column is headed "input".'), file=file.path, hint=hint)
        )


def _read_workbook(file: CaseFile) -> bool:
    from skillgrow.files.workbooks import read_shown

    sheets, any_read = read_shown(file.path), False
    for sheet in sheets:
        where = phrase('sheet "{name}"', name=sheet.name) if len(sheets) > 1 else ""
        prefix = f"{file.path.stem}-{sheet.name}" if any_read else file.path.stem
        header = _read_rows(file, sheet.rows, prefix, where, sheet.uncomputed)
        any_read = any_read or bool(header)
        if not header and any(map(any, sheet.rows)):
            file.warn(
                phrase('the sheet "{name}" is not read, as no column is headed "input".', name=sheet.name)
            )
        dated = [row for row, column in sheet.regional_dates if header and header[column - 1]]
        if dated:
            file.warn(
                phrase(
                    'the date in row {row} of the sheet "{name}" looks different in each region, '
                    "so it is read as year-month-day. Give it a format such as dd/mm/yyyy.",
                    row=str(dated[0]),
                    name=sheet.name,
                )
            )
    return any_read


def _read_rows(
    file: CaseFile,
    rows: Sequence[list[str]],
    prefix: str,
    sheet: str = "",
    uncomputed: Mapping[int, str] | None = None,
) -> list[str]:
    """Add the cases under the first row that names an input, and return each column's key."""
    start = next((index for index, row in enumerate(rows) if _is_header(row)), None)
    if start is None:
        return []
    header = _keys(file, rows[start], sheet)
    filled = [(n, row) for n, row in enumerate(rows, 1) if n > start and any(row) and row != rows[start]]
    for count, (number, row) in enumerate(filled, 1):
        place = joined([sheet, phrase("row {row}", row=str(number))], ", ")
        data: dict[str, Any] = {key: cell for key, cell in zip(header, row, strict=False) if key and cell}
        default_id = f"{prefix}-{count}"
        if any(row[len(header) :]):
            cause = phrase("it has too many cells.")
            hint = phrase("Put quotes round text that holds the delimiter.")
        elif uncomputed and number in uncomputed:
            cause = phrase("the formula in {cell} was saved without its result.", cell=uncomputed[number])
            hint = phrase("Open the workbook in a spreadsheet program and save it.")
        else:
            add_case(file, _with_checks(data) if CASE_KEYS & data.keys() else None, default_id, place)
            continue
        file.refuse(data.get("id", default_id), InputError(cause, file=file.path, place=place, hint=hint))
    return header


def _name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip("\ufeff\u200b *:").lower())


def _is_header(row: Sequence[str]) -> bool:
    names = set(map(_name, row))
    return "input" in names or bool(names & set(_INPUT_COLUMNS) and names & _ANSWER_COLUMNS)


def _keys(file: CaseFile, header: Sequence[str], sheet: str) -> list[str]:
    """Columns of the user's own have no key, unless one may be a misspelt key or hold the answers."""
    names = [_name(cell) for cell in header]
    names[names.index(next(name for name in _INPUT_COLUMNS if name in names))] = "input"
    if twice := next((name for name in names if name in _COLUMNS and names.count(name) > 1), None):
        cause = phrase('two columns are headed "{name}".', name=twice)
        raise InputError(cause, file=file.path, place=sheet, hint=phrase("Rename or remove one."))
    if not _ANSWER_COLUMNS & set(names):
        return names
    keys = [name if get_close_matches(name, _COLUMNS, cutoff=0.8) else "" for name in names]
    for cell, key in zip(header, keys, strict=True):
        if cell and not key:
            file.passed_over.append(phrase('the column "{name}" of {file}', name=cell, file=file.path.name))
    return keys


def _with_checks(data: dict[str, Any]) -> dict[str, Any]:
    """A column named after a check, such as `contains`, adds that check."""
    checks: list[Any] = [data.pop(key) for key in ("checks", "expectations") if key in data]
    checks += [{key: data.pop(key)} for key in _CHECK_COLUMNS if key in data]
    return {"input": None} | data | {"checks": checks}
