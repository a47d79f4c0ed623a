"""The shipped rules on the statements and pages in printed/."""

import random
import re
from decimal import Decimal
from pathlib import Path

import pytest

from tests.financial_pdf.engine.pages import amounts, read, statement, width_of

PRINTED = Path(__file__).parent / "printed"
TITLES = {"I": "Income statement", "B": "Balance sheet", "C": "Cash flow statement"}
CONCEPTS = {
    "rev": "revenue", "cost": "cost_of_revenue", "op": "operating_income", "pbt": "income_before_tax",
    "tax": "income_tax", "ni": "net_income", "cash": "cash_and_equivalents", "tca": "total_current_assets",
    "ta": "total_assets", "tcl": "total_current_liabilities", "tl": "total_liabilities", "te": "total_equity",
    "ocf": "operating_cash_flow", "icf": "investing_cash_flow", "fcf": "financing_cash_flow",
}  # fmt: skip
STATEMENTS = [line for line in (PRINTED / "rows.txt").read_text("utf-8").splitlines() if line[0] != "#"]
PAGES = dict(each.split("\n", 1) for each in (PRINTED / "pages.txt").read_text("utf-8").split("### ")[1:])


def with_figures(line):
    """The rows with figures that add up, and the amount that each marked concept must have."""
    draw, rows, open_rows, expected = random.Random(line), [], [], {}
    for text in line[2:].split(" | "):
        label = re.sub(r" ?[@?]\w+", "", text)
        if label.endswith("#"):
            rows.append((label[:-1],))
            continue
        if label[0] == "=":
            terms = [open_rows.pop() for _ in range(int(label[1]))]
            label, values = label[3:], [sum(each[year] for each, _ in terms) for year in (0, 1)]
            is_deducted = all(flag for _, flag in terms)
        else:
            size, sign = 9_000 if open_rows else 90_000, -1 if label[0] in "-~" else 1
            values, is_deducted = [sign * draw.randint(size // 2, size) for _ in (0, 1)], label[0] == "~"
        open_rows.append((values, is_deducted))
        rows.append((label.lstrip("-~"), *(-each if is_deducted else each for each in values)))
        expected |= {CONCEPTS[name]: rows[-1][1] for name in re.findall(r"@(\w+)", text)}
    return rows, expected


@pytest.mark.parametrize("line", STATEMENTS, ids=range(len(STATEMENTS)))
def test_each_concept_takes_its_own_row_or_none(line):
    rows, expected = with_figures(line)
    tested = set(CONCEPTS.values()) - {CONCEPTS[name] for name in re.findall(r"\?(\w+)", line)}
    facts = read(statement(TITLES[line[0]], *rows), size=(1100, 1200)).facts
    assert {f.concept: f.amount for f in facts if f.year == "2024" and f.concept in tested} == expected


@pytest.mark.parametrize("heading", PAGES, ids=lambda heading: heading.split(" | ")[0])
def test_each_year_takes_its_own_column_and_unit(heading):
    concept, *pairs = heading.split(" | ")[1].split()
    expected = {key: Decimal(value) for key, value in (pair.split("=") for pair in pairs)}
    months = expected.pop("m", None)
    width = max(595, 80 + max(map(width_of, PAGES[heading].splitlines())))
    extraction = read(*PAGES[heading].split("---\n"), size=(width, 1.4 * width))
    assert amounts(extraction, concept) == expected
    assert not months or {fact.months for fact in extraction.facts} == {months}
