"""Whatever way a figure or a date is printed, it reads back as itself. The examples are seeded."""

import datetime
import re
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.statements.numbers import decimal_mark, parse_number
from skillgrow.scenarios.financial_pdf.statements.periods import period_of
from tests.financial_pdf.engine.pages import SKILL, amounts, read, width_of

RULES = load_rules(SKILL)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
NUMERALS = "〇一二三四五六七八九"
STYLES = {
    "English": (".", lambda text: text),
    "continental": (",", lambda text: text.translate(str.maketrans(",.", ".,"))),
    "spaced": (",", lambda text: text.translate(str.maketrans(",.", " ,"))),
    "Swiss": (".", lambda text: text.replace(",", "'")),
    "Indian": (".", lambda text: re.sub(r"(\d)(?=(\d\d)*\d{3}(\.|$))", r"\1,", text.replace(",", ""))),
    "full width": (".", lambda text: text.translate(FULL_WIDTH)),
}
sizes = st.builds(Decimal.scaleb, st.integers(1, 10**14).map(Decimal), st.sampled_from([0, -1, -2]))
styles = st.sampled_from(list(STYLES))
signs = st.sampled_from(
    [("{}", 1), ("${}", 1), *((form, -1) for form in ["({})", "$({})", "-{}", "−{}", "–{}", "{}-", "△{}"])]
)


@seeded
@given(sizes, styles, signs)
def test_a_printed_figure_reads_back(size, style, sign):
    mark, restyle = STYLES[style]
    assert parse_number(sign[0].format(restyle(f"{size:,}")), mark) == sign[1] * size


@seeded
@given(st.lists(st.integers(100_000, 10**12), min_size=1), styles)
def test_the_decimal_mark_is_told_from_the_figures(cents, style):
    mark, restyle = STYLES[style]
    assert decimal_mark(restyle(f"{Decimal(each).scaleb(-2):,}") for each in cents) == mark


@seeded
@given(st.text("0123456789,.()-−$% '²٣a"), st.sampled_from(".,"))
def test_any_text_gives_its_own_digits_or_nothing(text, mark):
    value = parse_number(text, mark)
    assert value is None or f"{value:f}".translate(dict.fromkeys(b".-")).lstrip("0") in re.sub(
        r"\D", "", text.replace("²", "2")
    )


@settings(seeded, max_examples=60)
@given(sizes, styles, signs)
def test_a_figure_in_a_table_reads_back(size, style, sign):
    restyle = STYLES[style][1]
    cells = [sign[0].format(restyle(f"{size:,}")), restyle("1,234.50"), restyle("12,345.25")]
    padded = [" " * (60 - width_of(cell) // 5) + cell for cell in cells]
    rows = [
        f"{label:8}{cell}{7:12}" for label, cell in zip(["Revenue", "Rent", "Wages"], padded, strict=True)
    ]
    page = "\n".join(["Income statement", f"{2024:68}{2023:12}", *rows])
    assert amounts(read(page), "revenue") == {"2024": sign[1] * size, "2023": 7}


def counted(number):
    tens, units = divmod(number, 10)
    return NUMERALS[tens] * (tens > 1) + "十" * (tens > 0) + NUMERALS[units] * (units > 0)


def spelt(number):
    return "".join(NUMERALS[int(digit)] for digit in str(number))


HEADINGS = [
    lambda day: f"Year ended {day:%B} {day.day}, {day.year}",
    lambda day: f"As at {day.day} {day:%B %Y} $'000",
    lambda day: f"{day:%d-%b-%y}",
    lambda day: f"{day:%d.%m.%Y}",
    lambda day: day.isoformat(),
    lambda day: f"{day.year}年{day.month}月{day.day}日",
    lambda day: f"民國{day.year - 1911}年{day.month}月{day.day}日",
    lambda day: f"{day.year - 1911}.{day.month}.{day.day}",
    lambda day: f"於{spelt(day.year)}年{counted(day.month)}月{counted(day.day)}日",
]


@seeded
@given(st.dates(datetime.date(2011, 1, 1), datetime.date(2049, 12, 31)), st.sampled_from(HEADINGS))
def test_a_printed_date_reads_back(day, heading):
    assert period_of(wording(RULES.labels).fold(heading(day)), RULES.periods) == (day.year, day)


@seeded
@given(st.text("0123456789 ./-年月日一二十〇本期may"))
def test_any_heading_gives_a_likely_year_or_none(text):
    period = period_of(text, RULES.periods, 2024)
    assert period is None or 1900 < period.year < 2100
