"""Finding the figures in a sheet, whichever way its documents, items and periods run."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from skillgrow.kit import Cell, Sheet
from skillgrow.scenarios.financial_pdf.truth.amounts import (
    BRACKETED,
    is_amount,
    parse_unit,
    split_unit,
    unit_in_title,
)
from skillgrow.scenarios.financial_pdf.truth.model import item_key
from skillgrow.scenarios.financial_pdf.truth.periods import parse_period

_HEADINGS = {
    "document": "document document_name doc file file_name filename path pdf report 文件 文件名 文档 报告",
    "company": "company company_name issuer entity group "
    "公司 公司名称 公司简称 证券简称 股票简称 企业 发行人",
    "item": "item items item_name line line_item metric indicator concept field account "
    "项目 項目 科目 指标 指標",
    "period": "period year fiscal_year financial_year fy date period_end year_end "
    "期间 期間 年份 年度 报告期 日期",
    "expected": "expected expected_value correct_value value amount figure truth "
    "数值 金额 金額 期望值 预期值 值",
    "unit": "unit units 单位 單位",
    "critical": "critical",
    "tags": "tags",
    "split": "split",
    "expect_error": "expect_error",
    "scale": "scale",
    "name": "name ticker symbol stock 名称 代码 证券代码 股票代码",
    "aside": "id no code page note notes comment comments source currency statement label printed quality "
    "序号 页码 备注 来源 币种 报表",
}
_ROLES = {name.replace("_", ""): role for role, names in _HEADINGS.items() for name in names.split()}
_MERGED_DOWN = ("document", "company", "name", "item", "period")
_HEADER_WITHIN = 50


@dataclass(frozen=True)
class Figure:
    """One cell of figures, with what its row, its column and its sheet say about it."""

    row: int
    fields: Mapping[str, Cell]
    """By role: `expected` is the cell itself."""
    overflows: bool
    """The row is longer than the header, as when a comma in a CSV's amount is not quoted."""
    captions: tuple[str, ...]
    """The titles and section headings above it, nearest first. One of them may name its company."""
    unit: int | None
    """The unit that the captions of its block state."""


@dataclass(frozen=True)
class Layout:
    header: int
    roles: dict[str, int]
    """The columns that describe a row."""
    columns: dict[int, dict[str, Cell]]
    """The columns of figures, each with what its heading says."""
    unit: int | None
    """The unit that the title, the header or a closing note states."""


def find_layout(sheet: Sheet) -> Layout | None:
    """None where no row is a header that accounts for item, period and amount."""
    scores = [_header_score(row) for row in sheet.rows[:_HEADER_WITHIN]]
    layouts = (_layout(sheet.rows, index) for index, score in enumerate(scores) if score == max(scores))
    return next(filter(None, layouts), None)


def _layout(rows: list[list[Cell]], index: int) -> Layout | None:
    roles: dict[str, int] = {}
    for column, cell in enumerate(rows[index]):
        if role := _role(cell):
            roles.setdefault(role, column)
    columns = _figure_columns(rows, index, roles)
    if not columns:
        return None
    across = next(iter(columns.values()))
    if "item" not in roles.keys() | across:
        roles |= _unheaded_items(rows[index + 1 :], roles, before=min(columns))
    if not {"item", "period"} <= roles.keys() | across:
        return None
    if roles.get("name") == roles.get("item"):
        roles.pop("name", None)
    return Layout(index, roles, columns, _stated_unit(rows, index, roles))


def _stated_unit(rows: list[list[Cell]], index: int, roles: dict[str, int]) -> int | None:
    titles = [cell for row in rows[:index] for cell in row] + [rows[index][c] for c in roles.values()]
    below = [cell for row in rows[index + 1 : index + 2] for cell in row if parse_unit(str(cell))]
    last = max((number for number, row in enumerate(rows) if any(map(is_amount, row))), default=len(rows))
    notes = [cell for row in rows[last + 1 :] for cell in row if not all(split_unit(str(cell)))]
    return _unit_among(titles if "unit" in roles else titles + below + notes)


def _unit_among(cells: Iterable[Cell]) -> int | None:
    return next(filter(None, map(unit_in_title, _texts(cells))), None)


def _texts(cells: Iterable[Cell]) -> list[str]:
    return [cell for cell in cells if isinstance(cell, str) and cell and not is_amount(cell)]


def figures(sheet: Sheet, layout: Layout) -> Iterator[Figure]:
    """A header that is repeated begins a block, which may have its own years, company and unit."""
    header, columns, unit = sheet.rows[layout.header], layout.columns, layout.unit
    # A row that names none of these is a total, a remark or a gap.
    naming = layout.roles.keys() & {"item", "period"} or {"document", "company", "name"}
    titles = [cell for row in sheet.rows[: layout.header] for cell in row]
    captions, fresh = _texts([*titles, *header[: min(columns)]]), list[str]()
    above: dict[str, Cell] = {}
    for number, row in enumerate(sheet.rows[layout.header + 1 :], layout.header + 2):
        if repeated := columns if row == header else _repeated_header(row, columns):
            fresh += _texts(row[: min(columns)])
            columns, unit = repeated, _unit_among(fresh) or unit
            continue
        if any(_at(row, column) != "" for column in columns):
            captions, fresh = captions + fresh, []
        else:
            fresh += _texts(row)
        own = {role: cell for role, column in layout.roles.items() if (cell := _at(row, column)) != ""}
        fields = _filled(own, above)
        above = {role: fields[role] for role in _MERGED_DOWN if role in fields}
        if own.keys() & (naming | {"expect_error"}):
            overflows, nearest = any(map(is_amount, row[len(header) :])), tuple(reversed(captions))
            for column, heading in columns.items():
                amount = {"expected": _at(row, column)}
                yield Figure(number, fields | heading | amount, overflows, nearest, unit)


def _filled(own: dict[str, Cell], above: dict[str, Cell]) -> dict[str, Cell]:
    """A merged or left-out cell repeats the one above, until the document or the company changes."""
    changed = any(own[role] != above.get(role) for role in own.keys() & {"document", "company", "name"})
    return own if changed else above | own


def _at(row: Sequence[Cell], column: int) -> Cell:
    return row[column] if column < len(row) else ""


def _role(cell: Cell) -> str | None:
    return _ROLES.get(item_key(BRACKETED.sub("", str(cell))).replace("_", ""))


def _header_score(row: Sequence[Cell]) -> float:
    """Named columns count most and dates least, since a title may carry the day of an export."""
    periods = [period for cell in row if (period := parse_period(cell))]
    named = {_role(cell) for cell in row} - {None, "aside", "name"}
    return 2 * len(named) + sum(0.9 if period.date else 1 for period in periods)


def _figure_columns(rows: list[list[Cell]], index: int, roles: dict[str, int]) -> dict[int, dict[str, Cell]]:
    header = rows[index]
    if "expected" in roles:
        return {roles["expected"]: {}}
    free = {column: cell for column, cell in enumerate(header) if cell != "" and not _role(cell)}
    if "period" in roles and any(parse_period(_at(row, roles["period"])) for row in rows[index + 1 :]):
        if "item" in roles and roles.keys() & {"document", "company"}:
            return {}
        role = "company" if "item" in roles else "item"
        numeric = [c for c in free if any(is_amount(_at(row, c)) for row in rows[index + 1 :])]
        return {column: {role: free[column]} for column in numeric}
    roles.pop("period", None)  # "Year" in the corner names the headings beside it, not the column below.
    periods = {column: {"period": cell} for column, cell in free.items() if parse_period(cell)}
    if len({heading["period"] for heading in periods.values()}) < len(periods) and index:
        role = "item" if "item" not in roles and roles.keys() & {"document", "company"} else "company"
        return _under_groups(periods, rows[index - 1], role)
    return periods or {column: pair for column, cell in free.items() if (pair := _item_and_period(str(cell)))}


def _under_groups(
    periods: dict[int, dict[str, Cell]], upper: Sequence[Cell], role: str
) -> dict[int, dict[str, Cell]]:
    """Years that repeat belong to the item or the company that is named above them."""
    group: dict[str, Cell] = {}
    for column, heading in periods.items():
        group = {role: _at(upper, column)} if _at(upper, column) != "" else group
        heading |= group
    return periods


def _item_and_period(heading: str) -> dict[str, Cell]:
    """`Revenue 2024`, `revenue_FY24` or `2024年营业收入`."""
    year = r"(?:fy ?)?(?:19|20)\d\d(?:年度?)?|fy ?\d\d"
    for pattern in (
        rf"(?P<item>\D+?)[ _(（]*(?P<period>{year})[)）]?",
        rf"(?P<period>{year})[ _]*(?P<item>\D+)",
    ):
        if parts := re.fullmatch(pattern, heading, re.IGNORECASE):
            return dict(parts.groupdict())
    return {}


def _unheaded_items(body: list[list[Cell]], roles: dict[str, int], before: int) -> dict[str, int]:
    """The items are in the column, left of the figures, that has the most different names."""
    taken = {column for role, column in roles.items() if role not in ("aside", "name")}
    names = {
        column: {cell for row in body if (cell := _at(row, column)) != "" and not is_amount(cell)}
        for column in range(before)
        if column not in taken
    }
    return {"item": max(names, key=lambda column: len(names[column]))} if any(names.values()) else {}


def _repeated_header(row: Sequence[Cell], columns: dict[int, dict[str, Cell]]) -> dict[int, dict[str, Cell]]:
    """The columns under a row that heads a further block, such as the next statement, with its years."""
    cells = {column: _at(row, column) for column in columns if _at(row, column) != ""}
    if len(cells) < 2 or not any(heading.get("period") in cells.values() for heading in columns.values()):
        return {}
    if not all(map(parse_period, cells.values())):
        return {}
    return {column: heading | {"period": _at(row, column)} for column, heading in columns.items()}
