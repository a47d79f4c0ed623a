"""The bundled cases are what their generator makes, and its books add up."""

import json
from pathlib import Path

import pymupdf
import pytest

from tools.make_financial_cases.drawing import draw
from tools.make_financial_cases.issuers import ISSUERS, Trait
from tools.make_financial_cases.report import compose, truth

FOLDER = Path(__file__).parents[3] / "replay_cases" / "financial-pdf"
REPORTS = [compose(issuer, seed=0) for issuer in ISSUERS]


def text_of(document):
    with document:
        return "".join(page.get_text() for page in document)


def test_the_committed_truth_is_what_the_generator_makes():
    committed = {pdf.stem: json.loads(pdf.with_suffix(".json").read_bytes()) for pdf in FOLDER.glob("*.pdf")}
    assert committed == {report.issuer.id: truth(report) for report in REPORTS}


def test_every_figure_is_printed_in_the_committed_pdf():
    for report in REPORTS:
        text = text_of(pymupdf.open(FOLDER / f"{report.issuer.id}.pdf"))
        values = [value for statement in report.statements for row in statement.rows for value in row.values]
        assert [value for value in values if f"{abs(value):,}" not in text] == []


@pytest.mark.parametrize("report", [REPORTS[1], REPORTS[-1]], ids=lambda report: report.issuer.id)
def test_drawing_again_gives_the_committed_text(report):
    assert text_of(pymupdf.open(stream=draw(report))) == text_of(
        pymupdf.open(FOLDER / f"{report.issuer.id}.pdf")
    )


@pytest.mark.parametrize("seed", [0, 1])
def test_the_books_add_up(seed):
    for issuer in ISSUERS:
        for column in (
            column for statement in compose(issuer, seed).statements for column in statement.columns
        ):
            year = column.figures
            assert year["total_assets"] == year["total_liabilities"] + year["total_equity"]
            assert year["cash_and_equivalents"] > 0


def test_profit_less_dividends_is_what_equity_gains():
    for report in REPORTS:
        columns = report.statements[-1].columns
        new, old = sorted((c for c in columns if c.consolidated), key=lambda column: -column.year)[:2]
        gained = new.figures["total_equity"] - old.figures["total_equity"]
        assert gained == new.figures["net_income"] - new.figures["dividends"]


def test_every_trait_occurs():
    assert {trait for issuer in ISSUERS for trait in issuer.traits} == set(Trait)
