"""Whose figure it is, for what period and in what unit, where a report offers several."""

import pymupdf
import pytest

from skillgrow.errors import InputError
from skillgrow.scenarios.financial_pdf import ocr
from skillgrow.scenarios.financial_pdf.quality.decision import assess
from skillgrow.scenarios.financial_pdf.quality.gates import load_gates
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from tests.financial_pdf.engine.pages import INCOME, SKILL, amounts, draw, read, statement

PROSE = "The directors review each of the markets in which the group sells its lamps."


def income(
    revenue, above="", years=("2024", "2023"), unit="(In millions)", title="Consolidated Statements of Income"
):
    rows = [("Revenue", revenue), ("Cost of sales", -1_000), ("Gross profit", revenue - 1_000)]
    rows += [("Operating income", revenue - 1_100), ("Net income", revenue - 1_200)]
    return "\n".join(filter(None, [above, statement(title, *rows, unit=unit, years=years)]))


def periods(extraction, concept="revenue"):
    return {
        (fact.period_end, fact.months): fact.amount for fact in extraction.facts if fact.concept == concept
    }


def from_pdf(pdf, tmp_path):
    pdf.save(tmp_path / "report.pdf")
    return read_report(tmp_path / "report.pdf", load_rules(SKILL))


@pytest.mark.parametrize("order", [1, -1])
def test_the_group_is_taken_and_not_a_subsidiary_that_files_with_it(order):
    pages = [income(9_000, "Harbour Holdings Inc."), income(7_000, "Harbour Power and Light Company")]
    cover = "FORM 10-K\nHarbour Holdings Inc.\nHarbour Power and Light Company"
    extraction = read(cover, PROSE, PROSE, *pages[::order], "Notes to the Consolidated Financial Statements")
    assert amounts(extraction, "revenue")["2024"] == 9_000_000_000
    assert {fact.entity.text for fact in extraction.facts} == {"Harbour Holdings Inc."}


def test_two_statements_that_nothing_tells_apart_give_no_value_and_a_reason():
    extraction = read(income(9_000), income(7_300).replace("1,000", "1,234").replace("1,005", "1,111"))
    assessment = assess(extraction, load_gates(SKILL))
    assert (extraction.facts, assessment.decision) == ((), "needs_review")
    assert "Pages 1 and 2 each have" in assessment.reasons[0]


def test_two_columns_that_nothing_tells_apart_give_no_value():
    extraction = read(income(9_000, years=("North 2024", "South 2024")))
    assert (extraction.facts, [doubt.cause for doubt in extraction.doubts]) == ((), ["two_columns"])


@pytest.mark.parametrize("order", [1, -1])
def test_the_year_is_taken_where_the_quarter_has_a_page_of_its_own(order):
    pages = [
        income(3_000, unit="Quarters ended June 30 (in millions)"),
        income(9_000, unit="Years ended June 30 (in millions)"),
    ]
    assert periods(read(*pages[::order])) == {
        ("2024-06-30", 12): 9_000_000_000,
        ("2023-06-30", 12): 8_995_000_000,
    }


def test_a_half_year_stands_though_last_years_whole_is_beside_it():
    extraction = read("""
        Consolidated income statement
                                  Six months to    Six months to       Year ended
                                   30 June 2024     30 June 2023      31 Dec 2023
                                          £'000            £'000            £'000
        Revenue                           4,100            3,900            8,200
        Cost of sales                   (2,000)          (1,900)          (4,000)
        Gross profit                      2,100            2,000            4,200
    """)
    assert periods(extraction) == {("2024-06-30", 6): 4_100_000, ("2023-06-30", 6): 3_900_000}


def test_the_trailing_twelve_months_are_not_the_year_to_date():
    cash = """
        Consolidated Statements of Cash Flows
        (in millions)
                                                   Three Months Ended     Twelve Months Ended
                                                      2024       2023        2024        2023
        Depreciation                                 1,100      1,000       4,400       4,000
        Other                                        1,200      1,100       4,800       4,400
        Net cash from operating activities           2,300      2,100       9,200       8,400
    """
    extraction = read(income(3_000, unit="Three months ended March 31 (in millions)"), cash)
    assert amounts(extraction, "operating_cash_flow") == {"2024": 2_300_000_000, "2023": 2_100_000_000}


def test_a_retailers_year_ends_in_the_next():
    extraction = read(income(9_000, unit="Years ended February 1, 2025 and February 3, 2024 (in millions)"))
    assert set(periods(extraction)) == {("2025-02-01", 12), ("2024-02-03", 12)}


def test_a_table_of_adjusted_figures_does_not_continue_the_statement():
    adjusted = statement("Non-GAAP measures", ("Income before taxes", 5_555), ("Other items", 1_234))
    real = statement(
        "Statements of Income", ("Revenue", 9_000), ("Income before taxes", 4_444), ("Net income", 3_333)
    )
    assert amounts(read(real, adjusted), "income_before_tax")["2024"] == 4_444


def test_a_scale_that_no_statement_names_is_found_in_the_text():
    text = "Revenue was $91.7 million, gross profit $90.7 million\nand operating income $90.6 million."
    extraction = read(text, income(91_682, unit=""))
    assert amounts(extraction, "revenue")["2024"] == 91_682_000
    assert extraction.facts[0].unit.phrase.page == 1


@pytest.mark.parametrize("rest", ["cash and cash equivalents", "Cash and Cash Equivalents"])
def test_a_label_that_breaks_over_a_page_is_not_another_row(rest):
    first = statement("Balance sheet", ("Inventories", 1_500), ("Receivables", 1_900), ("Restricted",))
    second = statement("", (rest, 1_350), ("Cash and cash equivalents", 2_150), ("Total assets", 6_900))
    assert amounts(read(first, second), "cash_and_equivalents")["2024"] == 2_150


def test_earnings_per_share_of_continuing_operations_alone_are_not_the_total():
    def eps(*more):
        rows = ["Earnings per share from continuing operations:", f"{'Basic':40}{'1.35':>14}{'0.99':>14}"]
        for heading, value in more:
            rows += [heading, f"{'Basic':40}{value:>14}{value:>14}"]
        return {
            float(each) for each in amounts(read("\n".join([income(9_000), *rows])), "eps_basic").values()
        }

    discontinued = ("Loss per share from discontinued operations:", "(0.15)")
    assert eps() == {1.35, 0.99}
    assert eps(discontinued) == set()
    assert eps(discontinued, ("Earnings per share:", "1.20")) == {1.2}


GERMAN = """
    Konzern-Gewinn- und Verlustrechnung
    vom 1. Januar bis 31. Dezember 2024
    in TEUR                                     Anhang          2024          2023
    Umsatzerlöse                                   (4)       412.300       398.150
    Umsatzkosten                                   (5)      –301.200      –290.000
    Ergebnis vor Ertragsteuern                               111.100       108.150
    Ertragsteuern                                  (9)       –33.000       –32.000
    Konzernjahresüberschuss                                   78.100        76.150
    davon nicht beherrschende Anteile                          1.100         1.000
"""
FRENCH = """
    Compte de résultat consolidé
    (en millions d’euros)                        Notes    31/12/2024    31/12/2023
    Chiffre d’affaires                             4.1      12 412,3      11 398,1
    Coût des ventes                                4.2     (9 301,2)     (8 290,0)
    Résultat avant impôt                                     3 111,1       3 108,1
    Impôts sur les bénéfices                         9       (833,0)       (832,0)
    Résultat net de l’ensemble consolidé                     2 278,1       2 276,1
    Intérêts minoritaires                                       78,1          76,1
    Résultat net, part du groupe                             2 200,0       2 200,0
"""


@pytest.mark.parametrize(
    ("page", "revenue", "tax", "result"),
    [(GERMAN, 412_300_000, -33_000_000, 78_100_000), (FRENCH, 12_412_300_000, -833_000_000, 2_278_100_000)],
)
def test_german_and_french(page, revenue, tax, result):
    extraction = read(page)
    found = [
        periods(extraction, name).get(("2024-12-31", 12)) for name in ("revenue", "income_tax", "net_income")
    ]
    assert found == [revenue, tax, result]
    assert extraction.facts[0].currency == "EUR"


def test_in_france_the_last_total_of_liabilities_includes_equity():
    rows = [("Capitaux propres", 4_000), ("Total des passifs courants", 2_500), ("Total du passif", 6_500)]
    extraction = read(statement("Bilan consolidé", *rows))
    assert {fact.concept for fact in extraction.facts} == {
        "total_equity",
        "total_current_liabilities",
        "total_liabilities_and_equity",
    }


def test_only_the_pages_that_matter_have_their_words_placed(tmp_path):
    document, extraction = from_pdf(draw(*[PROSE] * 20, INCOME, *[PROSE] * 20), tmp_path)
    assert amounts(extraction, "revenue")["2024"] == 91_682_000
    assert [number for number in range(1, 42) if document.is_loaded(number)] == [1, 21, 22]


def test_a_minus_that_is_drawn_is_read_and_a_dashed_leader_is_not(tmp_path):
    pdf = draw(INCOME.replace("(", " ").replace(")", " "))
    for figure, strokes in (("32,450", 1), ("91,682", 5)):
        box = pdf[0].search_for(figure)[0]
        for n in range(strokes):
            y, right = (box.y0 + box.y1) / 2, box.x0 - 1 - 6 * n
            pdf[0].draw_line((right - 4, y), (right, y), width=0.5)
    extraction = from_pdf(pdf, tmp_path)[1]
    assert [amounts(extraction, name)["2024"] for name in ("net_income", "revenue")] == [
        -32_450_000,
        91_682_000,
    ]


def unmapped(pdf, page):
    """Tell the page's font that its digits are control characters, as a broken export does."""
    cmap = pdf.get_new_xref()
    pdf.update_object(cmap, "<<>>")
    ranges = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <30> <39> <e000> endbfrange"
    pdf.update_stream(cmap, f"begincmap {ranges} endcmap".encode())
    pdf.xref_set_key(pdf[page].get_fonts()[0][0], "ToUnicode", f"{cmap} 0 R")
    return pdf


def test_without_ocr_unmapped_digits_name_the_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "available", lambda: False)
    with pytest.raises(InputError, match=r"page 1: its text is garbled(?s:.*)skillgrow\[ocr\]"):
        from_pdf(unmapped(draw(INCOME), 0), tmp_path)


@pytest.mark.integration
@pytest.mark.skipif(not ocr.available(), reason="the ocr extra is not installed")
def test_a_scanned_statement_is_found_among_other_scans(tmp_path):
    source = draw(INCOME.replace("Consolidated Statements of Income", "Sales by region"), INCOME)
    pdf = draw(PROSE)
    for index in (0, 0, 0, 0, 1):
        page = pdf.new_page()
        page.insert_image(page.rect, pixmap=source[index].get_pixmap(dpi=150, colorspace=pymupdf.csGRAY))
    extraction = from_pdf(pdf, tmp_path)[1]
    assert extraction.pages[-1] == "ocr"
    assert amounts(extraction, "revenue") == {"2024": 91_682_000, "2023": 80_458_000}


def decided(*pages):
    """The pages' gross profit is left out, since last year's does not add up."""
    assessment = assess(
        read(*(page.replace("Gross profit", "Sundry items") for page in pages)), load_gates(SKILL)
    )
    return assessment.decision, assessment.reasons[0]


def test_a_statement_among_the_notes_is_not_accepted():
    notes = [f"Notes to the Consolidated Financial Statements\n{PROSE}"] * 4
    assert decided(income(9_000), *notes)[0] == "accepted"
    assert decided(*notes, income(9_000)) == (
        "needs_review",
        "The income statement on page 5 stands among the notes, so it may be a subsidiary's.",
    )


def test_a_quarter_is_not_accepted_beside_a_year_whose_title_was_misread():
    quarter = income(3_000, unit="Quarters ended June 30 (in millions)")
    year = income(
        9_000, unit="Years ended June 30 (in millions)", title="Consolidated Staterncnts of Incorne"
    )
    assert decided(quarter)[0] == "accepted"
    decision, reason = decided(quarter, year)
    assert decision == "needs_review" and "for a longer period" in reason


def test_a_scale_that_the_text_contradicts_is_not_accepted():
    text = "Sales were $91.7 million, gross profit was $90.7 million and we earned $90.5 million."
    assert decided(text, income(91_682, unit="(In thousands)"))[0] == "accepted"
    decision, reason = decided(text, income(91_682, unit="(In millions)"))
    assert decision == "needs_review" and "repeats its figures at another" in reason


def test_the_cash_flows_of_discontinued_operations_are_not_the_totals():
    flows = [(f"Net cash provided by {kind} activities",) for kind in ("operating", "investing", "financing")]
    rows = (
        [(*each, 9_000) for each in flows]
        + [("Discontinued operations:",)]
        + [(*each, 300) for each in flows]
    )
    facts = read(statement("Statements of Cash Flows", *rows)).facts
    assert [fact.amount for fact in facts if fact.year == "2024"] == [9_000] * 3
