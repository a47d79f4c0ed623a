"""Amounts, units and periods as people type them."""

import datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgrow.errors import InputError
from skillgrow.scenarios.financial_pdf.truth import Entry, item_key
from skillgrow.scenarios.financial_pdf.truth.amounts import (
    decimal_mark,
    is_blank,
    parse_amount,
    parse_unit,
    unit_in_title,
)
from skillgrow.scenarios.financial_pdf.truth.periods import parse_period, parse_period_or_serial

seeded = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("$ (1,234.50)", "-1234.50", None),
        ("($1,234)", "-1234", None),
        ("−12", "-12", None),
        ("12-", "-12", None),
        ("12,34,567", "1234567", None),
        ("１，２３４", "1234", None),
        ("1'234.5 CHF", "1234.5", None),
        ("3.94328E+11", "3.94328E+11", None),
        ("4.05亿元", "4.05", 10**8),
        ("(1.2bn)", "-1.2", 10**9),
    ],
)
def test_amounts(text, number, unit):
    assert parse_amount(text, ".") == (Decimal(number), unit)


@pytest.mark.parametrize("text", ["12,5", "1.2.3", "(12", "about 12", "1.234,5", "12 apples", "1e999999"])
def test_what_is_not_an_amount_is_refused(text):
    assert not is_blank(text)
    with pytest.raises(ValueError, match="not an amount"):
        parse_amount(text, ".")


@seeded
@given(
    st.decimals(-(10**13), 10**13, places=2),
    st.sampled_from([",.", ".,", " ,", "\u202f,", "'."]),
    st.sampled_from(["-{}", "({})", "−{}", "{}-"]),
)
def test_any_amount_survives_any_notation(number, marks, negative):
    text = f"{abs(number):,.2f}".translate(str.maketrans(",.", marks))
    text = negative.format(text) if number < 0 else text
    mark = decimal_mark([("row 1", text)], Path("truth.csv"), usual=set())
    assert parse_amount(text, mark) == (number, None)


def test_a_mark_that_could_be_either_is_not_guessed():
    with pytest.raises(InputError, match=r'row 2: the mark in "1\.234"'):
        decimal_mark([("row 1", "12"), ("row 2", "1.234")], Path("truth.csv"), usual={","})


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("millions", 10**6),
        ("USD m", 10**6),
        ("$'000", 1000),
        ("单位：百万元", 10**6),
        ("net", None),
        ("USD", None),
    ],
)
def test_units(text, scale):
    assert parse_unit(text) == scale


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("Peers, in millions of USD", 10**6),
        ("利润表（单位：万元）", 10**4),
        ("万科 2024", None),
        ("3M in March", None),
    ],
)
def test_units_in_titles(text, scale):
    assert unit_in_title(text) == scale


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2024",
            "2024.0",
            "FY24",
            "FY 2024",
            "2024A",
            "2023/24",
            "2023-2024",
            "2024年度",
            "民國113年",
            "Q1 2024",
        ),
        *("2024H1", "1Q24", "Dec-24", "31-Dec-24", "24-12-31", "01/02/2024", "2024 (restated)", "45657"),
        *("Year ended 31 March 2024", "2024-12-31T00:00:00Z", "2024年一季度", "September 28, 2024"),
    ],
)
def test_spellings_of_a_year(text):
    assert parse_period_or_serial(text).year == 2024


@pytest.mark.parametrize(
    "text", ["", "Revenue", "Mar 3M", "May", "12", "1234", "45657", "21-09-24", "13/13/2024"]
)
def test_what_gives_no_certain_year(text):
    assert parse_period(text) is None


@seeded
@given(
    st.dates(datetime.date(1990, 1, 1), datetime.date(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%Y%m%d", "%Y年%m月%d日"]),
)
def test_a_date_gives_its_year_and_never_another_day(date, form):
    period = parse_period(date.strftime(form))
    assert period.year == date.year
    assert period.date in (date, None)


@seeded
@given(st.text("0123456789-/.,() qhfyQ年月日万eE%$"))
def test_no_text_crashes_a_reader(text):
    period = parse_period_or_serial(text)
    assert period is None or 1900 < period.year < 2200
    try:
        assert parse_amount(text, ".")[0].is_finite()
    except ValueError as error:
        assert text in str(error)


def test_an_entry_matches_within_its_tolerance_and_sign_convention():
    rounded = Entry(item="tax", period="2024", expected=1200, tolerance=50)
    assert [rounded.matches(Decimal(n)) for n in (1250, 1251, -1200)] == [True, False, False]
    assert rounded.model_copy(update={"signed": False}).matches(Decimal(-1160))


def test_spellings_of_an_item_share_a_key():
    assert item_key("R&D  Expense") == item_key("rd_expense") != item_key("rd_expenses")
    assert item_key("研发 费用") == "研发费用"
