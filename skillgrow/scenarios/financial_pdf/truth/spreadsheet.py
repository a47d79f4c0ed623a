"""A truth table or an analyst's workbook, brought to whole units and compared at its own precision."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from skillgrow.kit import InputError, detect_delimiter, read_sheets, read_text
from skillgrow.scenarios.financial_pdf.truth.amounts import (
    BRACKETED,
    Mark,
    decimal_mark,
    is_amount,
    is_blank,
    parse_amount,
    parse_unit,
    split_unit,
    unit_in_cell,
)
from skillgrow.scenarios.financial_pdf.truth.claims import CASE_SETTINGS, Claim
from skillgrow.scenarios.financial_pdf.truth.layout import Figure, figures, find_layout
from skillgrow.scenarios.financial_pdf.truth.model import Entry, item_key
from skillgrow.scenarios.financial_pdf.truth.options import WHERE, Options
from skillgrow.scenarios.financial_pdf.truth.periods import Period, parse_period_or_serial

# These describe the names that analysts give to items. The wording of reports is in the skill's rules.
_COST = re.compile(
    r"cost|expens|expenditure|^(?:income_)?tax|provision|capex|opex|cogs|成本|[费費]用|支出|[开開]支|^所得[税稅]"
)
_RESULT = re.compile(
    r"income|profit|loss|earning|ebit|eps|revenue|sales|equity|flow|cash|^[ocif]?f?cf[oif]?$|^net|change"
    r"|利[润潤益]|[溢净淨毛]利|[收损損权權]益|收入|[现現]金|[净淨][额額]"
)
_PER_SHARE = re.compile(r"(?:^|_)[de]ps(?:_|$)|(?:per|earnings|dividends?)_share|每股")
_NOT_PRINTED = re.compile(r"(?i)(?<!\d)[%％]|\b(?:growth|ratio|yoy)$|率$|同比|^(?:total|sum|[合总][计計])$")
"""Ratios and the sheet's own totals, which no statement prints."""
_NO_HEADER = "no header row names the item, the period and the amount."
_HEAD_IT = "Head the columns document, item, period, expected; or put items down the side and years on top."
_YES = {"x", "y", "yes", "true", "1", "是"}


@dataclass(frozen=True)
class _Found:
    place: str
    sheet: str
    unit: int | None
    figure: Figure


@dataclass(frozen=True)
class _Typed:
    """A figure as it was typed, with the unit that it is in."""

    place: str
    item: str
    period: Period
    number: Decimal
    unit: int

    @property
    def decimals(self) -> int:
        return -int(self.number.as_tuple().exponent)


def read_spreadsheet(
    path: Path, options: Options, mark: Mark | None, has_report: Callable[[str], bool]
) -> list[Claim]:
    """One claim for each document or company. What spoils the whole file raises InputError."""
    found, unread = _find_figures(path, options)
    mark = mark or decimal_mark(((f.place, f.figure.fields["expected"]) for f in found), path, _usual(path))
    by_owner: dict[tuple[str, str], list[_Found]] = defaultdict(list)
    has_report = cache(has_report)
    for each in found:
        fields = each.figure.fields
        if "document" in fields:
            by_owner[str(fields["document"]), ""].append(each)
        elif "company" in fields:
            by_owner["", str(fields["company"])].append(each)
        elif not is_blank(fields["expected"]):
            by_owner["", _implied_company(each, path, has_report)].append(each)
    return [_claim(path, *owner, own, options, mark) for owner, own in by_owner.items()] + unread


def _implied_company(found: _Found, path: Path, has_report: Callable[[str], bool]) -> str:
    """With no company column, the first name around the figure that has a report."""
    if name := found.figure.fields.get("name"):
        names = [str(name), found.sheet]
    else:
        names = [found.sheet, *(BRACKETED.sub("", caption) for caption in found.figure.captions), path.stem]
    return next(filter(has_report, names), names[0])


def _usual(path: Path) -> set[str]:
    """Whoever separates fields with commas does not use them as decimal marks."""
    is_text = path.suffix.lower() not in {".xlsx", ".xlsm"}
    return {","} if is_text and detect_delimiter(read_text(path)[:65536]) == "," else set()


def _find_figures(path: Path, options: Options) -> tuple[list[_Found], list[Claim]]:
    """The figures, and a failed claim for each sheet that holds amounts but has no header."""
    sheets, ignored = read_sheets(path), {item_key(name) for name in options.ignore}
    found, unread = [], []
    for sheet in (sheet for sheet in sheets if item_key(sheet.name) not in ignored):
        prefix = f'sheet "{sheet.name}", ' if len(sheets) > 1 else ""
        if layout := find_layout(sheet):
            for figure in (figure for figure in figures(sheet, layout) if not _names(figure) & ignored):
                unit = _sheet_unit(figure.unit, options.unit, path, prefix.rstrip(", "))
                found.append(_Found(f"{prefix}row {figure.row}", sheet.name, unit, figure))
        elif sum(is_amount(cell) for row in sheet.rows for cell in row) > 2:
            hint = f"{_HEAD_IT} If it is not truth, add it to ignore {WHERE}."
            error = InputError(_NO_HEADER, file=path, place=prefix.rstrip(", "), hint=hint)
            unread.append(Claim(path, company=sheet.name, error=error))
    if not found:
        raise InputError(_NO_HEADER, file=path, hint=_HEAD_IT)
    if all(is_blank(f.figure.fields["expected"]) and "expect_error" not in f.figure.fields for f in found):
        raise InputError(
            "every amount is empty.", file=path, hint="Save it again, so that formulas have values."
        )
    return found, unread


def _names(figure: Figure) -> set[str]:
    return {item_key(split_unit(str(figure.fields.get(role, "")))[0]) for role in ("item", "company", "name")}


def _sheet_unit(stated: int | None, declared: int | None, path: Path, place: str) -> int | None:
    if stated and declared and stated != declared:
        cause = f"its title or header gives a unit of {stated:,}, but {declared:,} is declared."
        raise InputError(cause, file=path, place=place, hint=f"Correct the sheet, or unit {WHERE}.")
    return stated or declared


def _claim(
    path: Path, document: str, company: str, found: list[_Found], options: Options, mark: Mark
) -> Claim:
    claim = Claim(path, found[0].place, document, company, keyed_by=options.keyed_by)
    typed = []
    for each in found:
        fields = each.figure.fields
        claim.company = claim.company or str(fields.get("company", ""))
        claim.settings |= {key: _setting(key, str(fields[key])) for key in CASE_SETTINGS if key in fields}
        try:
            if not is_blank(fields["expected"]) and not _is_derived(each.figure, options):
                typed.append(_typed(each, options, mark))
        except ValueError as error:
            hint = "Correct the cell, or empty it."
            claim.error = claim.error or InputError(str(error), file=path, place=each.place, hint=hint)
    typed = _reported(typed)
    decimals = _usual_decimals(typed)
    claim.entries = [(each.place, _entry(each, decimals, options)) for each in typed]
    return claim


def _is_derived(figure: Figure, options: Options) -> bool:
    item, unit = (str(figure.fields.get(role, "")) for role in ("item", "unit"))
    return options.keyed_by == "item" and (unit in ("%", "x") or bool(_NOT_PRINTED.search(item)))


def _setting(key: str, text: str) -> Any:
    if key == "tags":
        return [tag for tag in re.split(r"\s*[,;，；|]\s*", text) if tag]
    if key == "critical":
        return text.lower() in _YES or text.lower()
    return text.lower() if key == "split" else text


def _typed(found: _Found, options: Options, mark: Mark) -> _Typed:
    fields = found.figure.fields
    if found.figure.overflows:
        raise ValueError("it has more cells than the header; an amount with a comma in it needs quotes.")
    if "item" not in fields:
        raise ValueError("it has an amount but no item.")
    period = parse_period_or_serial(fields.get("period", ""))
    if not period:
        raise ValueError(f'the period "{fields.get("period", "")}" does not give one certain year.')
    number, own_unit = parse_amount(fields["expected"], mark)
    if options.keyed_by == "label":
        return _Typed(found.place, str(fields["item"]), period, number, own_unit or 1)
    item, item_unit = split_unit(str(fields["item"]))
    # A `scale` that is a number says how the report prints the amount, not how this sheet does.
    row_unit = unit_in_cell(fields.get("unit", "")) or parse_unit(str(fields.get("scale", "")))
    column_unit = split_unit(str(fields["period"]))[1]
    sheet_unit = 1 if _PER_SHARE.search(item_key(item)) else column_unit or found.unit
    return _Typed(found.place, item, period, number, own_unit or item_unit or row_unit or sheet_unit or 1)


def _reported(typed: list[_Typed]) -> list[_Typed]:
    """Leave out forecasts, and the quarters of a year that is also given whole."""
    actual = [each for each in typed if not each.period.forecast]
    whole = {each.period.year for each in actual if not each.period.interim}
    return [each for each in actual if not (each.period.interim and each.period.year in whole)]


def _usual_decimals(typed: list[_Typed]) -> dict[int, int]:
    """For each unit, the decimals that most amounts have. A spreadsheet drops the zero of 12.0."""
    counts = Counter((each.unit, each.decimals) for each in typed)
    totals = Counter(each.unit for each in typed)
    return {unit: places for (unit, places), count in counts.items() if count >= max(4, 0.7 * totals[unit])}


def _entry(typed: _Typed, usual_decimals: dict[int, int], options: Options) -> Entry:
    decimals = typed.decimals
    if decimals >= 0:  # Fewer is 3.94328E+11, which has lost its last digits for good.
        decimals = max(decimals, usual_decimals.get(typed.unit, 0))
    key = item_key(typed.item)
    item = next((ours for theirs, ours in options.items.items() if item_key(theirs) == key), typed.item)
    return Entry(
        item=item,
        period=str(typed.period.year),
        expected=_plain(typed.number * typed.unit),
        tolerance=_plain(Decimal(5).scaleb(-decimals - 1) * typed.unit),
        unit=typed.unit,
        signed=options.signs == "printed" or _keeps_its_sign({key, item_key(item)}, typed.number, options),
        date=typed.period.date and typed.period.date.isoformat(),
    )


def _keeps_its_sign(names: set[str], number: Decimal, options: Options) -> bool:
    """With costs positive, a profit still differs from a loss, but a cost may be printed either way."""
    if names & {item_key(name) for name in options.costs} or any(map(_COST.search, names)):
        return False
    return number < 0 or any(map(_RESULT.search, names))


def _plain(number: Decimal) -> Decimal:
    return Decimal(f"{number.normalize():f}")
