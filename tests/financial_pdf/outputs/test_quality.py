"""Identities, footing and units, on statements that are read from Markdown."""

from decimal import Decimal
from pathlib import Path

import pytest

from skillgrow.scenarios.financial_pdf.parsers.inputs import read_input
from skillgrow.scenarios.financial_pdf.quality.decision import assess
from skillgrow.scenarios.financial_pdf.quality.gates import load_gates
from skillgrow.scenarios.financial_pdf.quality.identities import identity_checks
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.truth import Entry, Truth
from tests.financial_pdf.outputs import samples
from tests.financial_pdf.outputs.samples import (
    BOOKS,
    SKILL,
    UNBALANCED,
    UNIT,
    books,
    markdown_pages,
    write_pdf,
)

GATES = load_gates(None)


def extraction(pages):
    Path("x.md").write_text("\f".join(pages), encoding="utf-8")
    return read_input(Path("x.md"), load_rules(SKILL))[1]


def problems(pages):
    return [finding.name for finding in assess(extraction(pages), GATES).findings if finding.open]


def equity(*rows):
    return {"Total_equity": [*rows[:-1], ("Total equity", *rows[-1])]}


def income(*rows):
    return {"Net_income": [*rows[:-1], ("Net income", *rows[-1])]}


@pytest.mark.parametrize(
    ("changes", "broken"),
    [
        (equity(("4,772", "3,329")), []),
        (equity(("4,773", "3,330")), ["balance_sheet:2024"]),
        (equity(("Redeemable noncontrolling interests", "70", "30"), ("4,700", "3,300")), []),
        (
            equity(("Noncontrolling interests", "70", "30"), ("4,700", "3,300")),
            ["balance_sheet:2024", "balance_sheet:2023"],
        ),
        ({"Total_liabilities": [("Total liabilities", "(3,060)", "(3,800)")]}, []),
        ({"Income_tax_expense": [("Income tax expense", "(410)", "(45)")]}, []),
        (income(("Share of joint ventures, after tax", "60", "15"), ("1,500", "(350)")), []),
        (
            income(("Minority interest", "40", "-"), *[("Other", "-", "-")] * 2, ("1,400", "(365)")),
            ["net_income:2024"],
        ),
        (income(("1,440", "365")), ["net_income:2023", "footing:net_income_to_owners:2023"]),
        ({"Gross_profit": [("Gross profit", "4,200", "4,200")]}, ["gross_profit:2023"]),
        (
            {"Cash_and_cash_equivalents": [("Cash and cash equivalents", "4,120", "980")]},
            ["cash_and_equivalents_in_total_current_assets:2024"],
        ),
    ],
)
def test_identities(changes, broken):
    assert problems(markdown_pages(books(**changes))) == broken


def test_a_column_that_foots_in_one_year_must_foot_in_the_other():
    def sheet(cash):
        rows = [("Cash and cash equivalents", cash, "98,011"), ("Receivables", "223,504", "214,067")]
        rows += [("Total current assets", "335,537", "312,078"), ("Total equity", "477,000", "333,000")]
        return markdown_pages({"Consolidated Balance Sheets": rows})

    assert problems(sheet("112,033")) == []
    assert problems(sheet("112,083")) == ["footing:total_current_assets:2024"]


@pytest.mark.parametrize(
    ("gains", "profit", "broken"),
    [
        (("33,403", "20,000"), ("313,129", "218,611"), []),
        (("33,403", "-"), ("313,129", "198,611"), []),
        (("33,403", "20,000"), ("313,729", "218,611"), ["footing:income_before_tax:2024"]),
    ],
)
def test_footing_finds_out_which_rows_add_and_which_come_off(gains, profit, broken):
    rows = [("Operating income", "280,721", "200,001"), ("Gains", *gains), ("Charges", "995", "1,390")]
    rows += [("Income before income taxes", *profit), ("Net income", "250,000", "150,000")]
    assert problems(markdown_pages({"Consolidated Statements of Income": rows})) == broken


def test_a_per_share_figure_is_no_second_scale():
    rows = [("Net income", "1,440", "(365)"), ("Diluted earnings per share", "1.44", "(0.37)")]
    pages = markdown_pages(books(Net_income=rows))
    assert {fact.unit.scale for fact in extraction(pages).facts} == {1, 1000}
    assert problems(pages) == []


def test_two_scales_must_bring_the_statements_closer_together():
    first, second = markdown_pages()
    in_millions = second.replace("thousands", "millions")
    assert problems([first, in_millions]) == ["scales"]
    rescaled = in_millions.replace(",", ".").replace(" 980 ", " 0.980 ").replace("0 |", " |")
    assert problems([first, rescaled]) == []


def test_a_scale_that_was_only_assumed_is_unknown(monkeypatch):
    monkeypatch.setattr(samples, "UNIT", "(in heaps)")
    assessment = assess(read_input(write_pdf(Path("x.pdf")), load_rules(SKILL))[1], GATES)
    assert (assessment.decision, len(assessment.reasons)) == ("needs_review", 1)
    assert "No unit was recognised" in assessment.reasons[0]


def test_a_table_that_may_be_the_missing_statement_degrades_the_result():
    def decision(*rows):
        return assess(
            extraction(markdown_pages(BOOKS | {"Movements of our money": list(rows)})), GATES
        ).decision

    operating = ("Net cash from operating activities", "1,200", "1,100")
    assert decision(operating, ("Net cash used in investing activities", "(900)", "(800)")) == "degraded"
    assert decision(("Europe", "1,200", "1,100"), ("Asia", "900", "800")) == "accepted"


def test_a_text_with_no_figures_is_rejected():
    assert assess(extraction([f"Minutes of the meeting\n\n{UNIT}"]), GATES).decision == "rejected"


def test_identities_score_a_case_that_has_no_truth_and_yield_to_one_that_has():
    read = extraction(markdown_pages(UNBALANCED))
    (broken,) = [check for check in identity_checks(read, GATES, Truth()) if not check.passed]
    assert (broken.id, broken.weight, len(broken.evidence)) == ("identity:balance_sheet:2024", 1, 3)
    printed = {"total_assets": 7_830_000, "total_liabilities": 3_060_000, "total_equity": 4_170_000}
    truth = Truth(
        entries=tuple(Entry(item=k, period="2024", expected=Decimal(v)) for k, v in printed.items())
    )
    assert {(check.passed, check.weight) for check in identity_checks(read, GATES, truth)} == {(True, 0)}
