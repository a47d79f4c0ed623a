"""The end date and length of each column's period, where its heading gives only the year."""

import calendar
import datetime
from collections.abc import Sequence

from skillgrow.scenarios.financial_pdf.extraction import Column, Span, Table
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.periods import date_or_none, dates_in, months_covered

BALANCE = "balance_sheet"
"""The one statement that is of a day, and not of a period."""

_Dated = tuple[datetime.date, Span]


def dated(tables: Sequence[Table], rules: Rules, is_interim: bool, front: str) -> list[Table]:
    """Fill in the primary statements from the lines above them, and then from each other.

    `front` is the text of the cover and the running headers.
    """
    primary = [table for table in tables if table.primary]
    flows = [
        c.months
        for table in primary
        if table.statement != BALANCE
        for c in table.columns
        if c.role == "amount"
    ]
    lengths = set(filter(None, flows))
    is_interim = is_interim or any(column.role == "quarter" for table in primary for column in table.columns)
    months = lengths.pop() if len(lengths) == 1 else None if lengths or is_interim else 12
    is_annual = months == 12 or 12 in lengths
    own = {table.id: _stated(table, rules) for table in primary}
    balances = [each for table in primary if table.statement == BALANCE for each in own[table.id]]
    named = months_covered(front, rules.periods)
    if not months and not lengths and balances and named == max(date for date, _ in balances).month:
        months = named  # A report on the first quarter, dated in March
    result = []
    for table in tables:
        if table.primary:
            is_balance = table.statement == BALANCE
            stated = own[table.id] + own.get(table.continues or "", [])
            # In an interim report, last year's balance is that of its end, and not of the same day.
            borrowed = balances if is_annual else sorted(balances, key=lambda each: each[0])[-1:]
            recurs = is_annual or not is_balance
            columns = tuple(
                _filled(
                    column,
                    _by_year(stated or borrowed, table),
                    recurs,
                    None if is_balance else column.months or months,
                )
                for column in table.columns
            )
            table = table.model_copy(update={"columns": columns})
        result.append(table)
    return result


def _stated(table: Table, rules: Rules) -> list[_Dated]:
    """The dates in a table's headings, title and caption. A day with no year is of the latest column."""
    fold = wording(rules.labels).fold
    dates = [
        (datetime.date.fromisoformat(column.date), column.heading)
        for column in table.columns
        if column.date and column.heading and column.role == "amount"
    ]
    latest = int(max(table.years, default=0))
    for line in [*reversed(table.caption), *filter(None, [table.title])]:
        for month, day, year in reversed(dates_in(fold(line.text), rules.periods)):
            # The first of a month begins a period, unless a year of 52 weeks runs over into it.
            if (day > 1 or year == latest + 1) and (date := date_or_none(year or latest, month, day)):
                dates.append((date, line))
    return dates


def _by_year(dates: Sequence[_Dated], table: Table) -> dict[int, _Dated]:
    """By the year that heads its column. A retailer's year 2021 ends early in 2022."""
    latest = int(max(table.years, default=0))
    runs_over = any(date.year == latest + 1 and date.month <= 2 for date, _ in dates)
    return {date.year - (runs_over and date.month <= 2): (date, line) for date, line in reversed(dates)}


def _filled(column: Column, dates: dict[int, _Dated], recurs: bool, months: int | None) -> Column:
    if column.role != "amount" or not column.year:
        return column
    if column.date:
        return column.model_copy(update={"months": months})
    year = int(column.year)
    date, line = dates.get(year, (None, None))
    # A year of 52 weeks ends on another day each time. One that ends with a month does not.
    if (
        not date
        and dates
        and recurs
        and all(day == _month_end(day.year, day.month) for day, _ in dates.values())
    ):
        known = max(dates)
        day, line = dates[known]
        date = _month_end(day.year + year - known, day.month)
    return column.model_copy(update={"months": months, "date": date and date.isoformat(), "dated_by": line})


def _month_end(year: int, month: int) -> datetime.date:
    return datetime.date(year, month, calendar.monthrange(year, month)[1])
