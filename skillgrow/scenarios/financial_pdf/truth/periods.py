"""Periods as people type them. The year must be certain; the day is kept only where it is."""

import calendar
import datetime
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from dateutil import parser

from skillgrow.kit import Cell

_YEAR = r"(?:19[5-9]|20\d)\d"
_PART = (
    r"q[1-4]|[1-4]q|h[12]|[12]h|[369]m|第?[一二三四1-4]季[度报報]?|[上下]?半年[度报報]?|中[报報期]|1-[369]月"
)
_LEAD = re.compile(
    r"^(?:(?:for the )?(?:fiscal |financial )?year(?: end(?:ed|ing))?|as (?:at|of)|fiscal|截至) ?"
)
_WHOLE_YEAR = re.compile(
    rf"(?:[fc]ye? ?)?(?:(?P<long>{_YEAR})(?:\.0+)?|(?<=[ye ])'?(?P<short>\d\d)|(?P<bare>\d\d)(?=[aef]))"
    r" ?(?:fy|a|actuals?|(?P<forecast>[ef]|est\.?|forecast|budget)|[年财財]+[度末报報]?)?"
    r" ?(?:\(.*\)|\*+|restated|reported|(?:un)?audited|重述|重列|[调調]整[后後])?"
)
_EXCEL_EPOCH = datetime.date(1899, 12, 30)


class Period(NamedTuple):
    year: int
    date: datetime.date | None = None
    interim: bool = False
    forecast: bool = False


def parse_period(cell: Cell) -> Period | None:
    """Read `2024`, `FY24`, `2023/24`, `2024年度`, `民國113年`, `Q1 2024` or a date."""
    text = _LEAD.sub("", " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split()).lstrip("'"))
    text = re.sub(r"^(?:民[国國] ?)?(\d{2,3}) ?年", _from_minguo, text)
    if whole := _WHOLE_YEAR.fullmatch(text):
        year = whole["long"] or f"20{whole['short'] or whole['bare']}"
        return Period(int(year), forecast=bool(whole["forecast"]))
    span = re.fullmatch(rf"(?:fy ?)?({_YEAR})[-/–](?:\d\d)?(\d\d)", text)
    if span and (int(span[1]) + 1) % 100 == int(span[2]) and text != f"{span[1]}-12":
        return Period(int(span[1]) + 1)
    if part := re.fullmatch(
        rf"(?:{_PART})[ -]?(?:fy)?'?({_YEAR}|\d\d)|(?:fy)?({_YEAR}|\d\d)[ 年-]*(?:{_PART})", text
    ):
        return Period(int(f"20{part[1] or part[2]}"[-4:]), interim=True)
    dates = _dates(text)
    if len({date.year for date in dates}) != 1:
        return None
    return Period(min(dates).year, min(dates) if len(dates) == 1 else None)


def parse_period_or_serial(cell: Cell) -> Period | None:
    """For a cell that must be a period: it may also be a date that lost its format, such as 45657."""
    if re.fullmatch(r"[34]\d{4}", str(cell)):
        date = _EXCEL_EPOCH + datetime.timedelta(int(cell))
        return Period(date.year, date)
    return parse_period(cell)


def _from_minguo(match: re.Match[str]) -> str:
    year = int(match[1])
    return f"{year + (1911 if year > 80 else 2000)}年"


def _dates(text: str) -> set[datetime.date]:
    """Every date that the text can stand for, narrowed to the ends of months where there are any."""
    text = re.sub(r"[ t]\d\d?:\d\d.*|日.*|月份?$", "", text)
    text = re.sub(r" ?[年月] ?", "-", text)
    text = re.sub(r"^([a-z]{3,9})\.?[- ]'?(\d\d)$", r"\1 20\2", text)
    numeric = rf"\d+([-/. ]) ?\d\d?\1 ?\d+|{_YEAR}[-/]\d\d?|\d\d?/{_YEAR}|{_YEAR}[01]\d[0-3]\d"
    if not re.fullmatch(numeric, text) and not (re.search("[a-z]{3}", text) and re.search(r"\d\d", text)):
        return set()
    orders = [(False, False)]
    if not re.match(_YEAR, text):
        orders += [(True, False), *([(False, True)] if re.fullmatch(r"\d\d-\d\d?-\d\d", text) else [])]
    dates = set()
    for dayfirst, yearfirst in orders:
        with suppress(ValueError, OverflowError):
            # A missing day becomes the month's last, and a missing year one that is refused below.
            default = datetime.datetime(1000, 12, 31)
            dates.add(
                parser.parse(
                    text, default=default, dayfirst=dayfirst, yearfirst=yearfirst, ignoretz=True
                ).date()
            )
    dates = {date for date in dates if re.fullmatch(_YEAR, str(date.year))}
    return {date for date in dates if date.day == calendar.monthrange(date.year, date.month)[1]} or dates
