"""Each cause, and the place on the page that is cited for it."""

import pymupdf
import pytest

from tests.financial_pdf.engine.pages import statement

TITLE = "Consolidated Statements of Income"
ROWS = ("Revenue", 91_682), ("Royalties", 7_431), ("Net income", 32_450)
PAGE = statement(TITLE, *ROWS)
REVENUE = {"revenue": (91_682, 91_677)}

CAUSES = {
    "unknown_item": ([PAGE], {"royalties": 7_431}, "7,431"),
    "unknown_label": ([PAGE.replace("Revenue", "Takings")], REVENUE, "91,682"),
    "wrong_row": ([PAGE], {"revenue": (7_431, 7_426)}, "7,431"),
    "wrong_sign": ([PAGE], {"revenue": -91_682}, "91,682"),
    "wrong_scale": ([PAGE], {"revenue": 91_682_000}, "91,682"),
    "wrong_period": ([PAGE], {"revenue": 91_677}, "91,677"),
    "statement_not_found": ([statement("Consolidated trading report", *ROWS)], REVENUE, "91,682"),
    "wrong_statement": (
        [PAGE, statement("Parent Company Statements of Income", ("Revenue", 55_123), ("Net income", 1_234))],
        {"revenue": 55_123},
        "55,123",
    ),
    "unread_figure": (
        [PAGE, "Our order book stood at 123,456 when the year ended."],
        {"orders": 123_456},
        "123,456",
    ),
}


def diagnoses(desk):
    return desk.cli("diagnose", "financial-pdf", "--json", cwd=desk.root).json["diagnoses"]


@pytest.mark.parametrize("cause", CAUSES)
def test_a_cause_cites_the_box_that_holds_the_figure(desk, cause):
    pages, truth, figure = CAUSES[cause]
    desk.add("a", pages, truth)
    [diagnosis] = diagnoses(desk)
    assert (diagnosis["cause"], diagnosis["cases"]) == (cause, ["a"])
    cited = diagnosis["evidence"][0]
    with pymupdf.open(desk.cases / cited["source"]) as pdf:
        assert figure in pdf[cited["page"] - 1].get_textbox(cited["bbox"]).split()


def test_failures_with_one_cause_are_one_diagnosis(desk):
    for name in "ab":
        desk.add(name, [PAGE.replace("Revenue", f"Takings {name}")], REVENUE)
    [diagnosis] = diagnoses(desk)
    assert (diagnosis["category"], diagnosis["cases"]) == ("field_extraction", ["a", "b"])
    assert {(each["source"], each["row"]) for each in diagnosis["evidence"]} == {("a.pdf", 1), ("b.pdf", 1)}


def test_a_value_that_is_printed_nowhere_is_the_truths_fault(desk):
    desk.add("a", [PAGE], {"revenue": 123_456})
    assert [(each["cause"], each["fault"]) for each in diagnoses(desk)] == [
        ("doubtful_expectation", "expectation")
    ]


def test_a_broken_identity_needs_no_truth(desk):
    rows = ("Total assets", 9_000), ("Total liabilities", 5_000), ("Total equity", 3_000)
    desk.add("a", [statement("Consolidated Balance Sheets", *rows)], {})
    assert [each["cause"] for each in diagnoses(desk)] == ["broken_identity"]


def test_a_row_that_the_truth_names_by_its_label(desk):
    desk.add("a", [PAGE], {"Royalties": 7_431, "Rents": 1_000})
    truth = desk.cases / "a.json"
    truth.write_text(truth.read_text().replace("{", '{"keyed_by": "label", ', 1))
    [diagnosis] = diagnoses(desk)
    assert diagnosis["cause"] == "label_mismatch"
    assert [each["quote"] for each in diagnosis["evidence"]] == ["Rents for 2024 was not extracted."]


@pytest.mark.parametrize(
    ("file", "text", "complaint"),
    [
        ("concepts", "concepts: {x: {statement: s, patterns: ['(']}}", "is not a regular expression"),
        ("concepts", "concepts: {x: {statement: s, like: y}}", 'x is like "y"'),
        ("units", "currencies: {USD: ['[']}", "is not a regular expression"),
    ],
)
def test_a_broken_rule_file_is_named(desk, file, text, complaint):
    desk.add("a", [PAGE], REVENUE)
    (desk.skill / "rules" / f"{file}.yaml").write_text(text)
    [diagnosis] = diagnoses(desk)
    assert (diagnosis["category"], diagnosis["cause"]) == ("output_format", "invalid_output")
    assert f"{file}.yaml" in diagnosis["evidence"][0]["quote"]
    assert complaint in diagnosis["evidence"][0]["quote"]
