"""Years, dates and lengths of period in headings. All text here is already folded."""

import datetime
from typing import NamedTuple

from skillgrow.scenarios.financial_pdf.rules.model import PeriodRules
from skillgrow.scenarios.financial_pdf.rules.patterns import find_all, found, which


class Mention(NamedTuple):
    """A place in a text that names a year."""

    start: int
    end: int
    year: int | None = None
    back: int = 0
    """Where no year is given: how many years before the report's own."""
    digit: int | None = None
    """Or the year's last digit, where only that is legible."""


class Period(NamedTuple):
    year: int
    date: datetime.date | None = None


def mentions(text: str, rules: PeriodRules) -> list[Mention]:
    """From left to right."""
    named = []
    for match in find_all(rules.mentions, text):
        index = which(match)
        if index >= len(rules.years):
            named.append(Mention(*match.span(), back=int(index < len(rules.years) + len(rules.prior))))
        elif rules.years[index].last_digit:
            digit = (_number(match["year"], rules) + rules.years[index].add) % 10
            named.append(Mention(*match.span(), digit=digit))
        elif 1900 < (year := _number(match["year"], rules) + rules.years[index].add) < 2100:
            named.append(Mention(*match.span(), year))
    return named


def years_in(text: str, rules: PeriodRules) -> list[int]:
    return [mention.year for mention in mentions(text, rules) if mention.year]


def period_of(text: str, rules: PeriodRules, report_year: int | None = None) -> Period | None:
    """The period that a heading ends with, which in a range is its end."""
    named = mentions(text, rules)
    if not named:
        return None
    last = named[-1]
    if last.digit is not None:
        back = ((report_year or 0) - last.digit) % 10
        if not report_year or back > 2:
            return None
        return Period(report_year - back, _date(text, report_year - back, rules))
    if last.year is None:
        return Period(report_year - last.back) if report_year else None
    return Period(last.year, _date(text, last.year, rules))


def months_covered(text: str, rules: PeriodRules) -> int | None:
    """The longest length that the text names."""
    return max(
        (int(months) for months, phrases in rules.lengths.items() if found(phrases, text)), default=None
    )


def dates_in(text: str, rules: PeriodRules) -> list[tuple[int, int, int | None]]:
    """The month and day of each date, with the first year that is named in it or after it."""
    named = [mention for mention in mentions(text, rules) if mention.year]
    dates = []
    for match in find_all(rules.dates, text):
        forms = (tuple(name.split()) for name in rules.months)
        number = next((n for n, names in enumerate(forms, 1) if match["month"].startswith(names)), None)
        month, day = number or _number(match["month"], rules), _number(match["day"], rules)
        year = next((each.year for each in named if each.end > match.start()), None)
        dates.append((day, month, year) if month > 12 else (month, day, year))
    return dates


def date_or_none(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None


def _date(text: str, year: int, rules: PeriodRules) -> datetime.date | None:
    dates = (date_or_none(year, month, day) for month, day, _ in reversed(dates_in(text, rules)))
    return next(filter(None, dates), None)


def _number(text: str, rules: PeriodRules) -> int:
    """Digits, or numerals that are read digit by digit (一一三) or with their tens (三十一). Else 0."""
    if text.isdecimal():
        return int(text)
    total = digits = 0
    for value in (rules.numerals.get(character, 0) for character in text):
        if value >= 10:
            total, digits = total + (digits or 1) * value, 0
        else:
            digits = digits * 10 + value
    return total + digits
