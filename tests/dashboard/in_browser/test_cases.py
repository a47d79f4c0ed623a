"""Teaching, correcting and drafting cases."""

import json
import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from skillgrow.cases.drafts import write_draft
from skillgrow.project.corrections import read_corrections
from tests.core.kit import make_project
from tests.dashboard.in_browser.site import choose, follow, lacks, press, sees, sees_in, unfold
from tests.dashboard.projects import failing_trace

pytestmark = pytest.mark.integration

ANSWER = "The exact answer, if there is one"


def correct(site, page, typed):
    """Returns the value that was stored."""
    page.get_by_label("The right value").fill(typed)
    with site.subject() as subject:
        made = len(read_corrections(subject).corrections)
    press(page, "Save the correction")
    expect(page.get_by_text(re.compile("^Corrected "))).to_have_count(made + 1)
    expect(page.get_by_label("The right value").last).not_to_have_value(typed)
    with site.subject() as subject:
        return read_corrections(subject).corrections[-1].now


def test_a_figure_that_is_pointed_at_becomes_truth_that_evolve_learns(financial, tmp_path):
    report = tmp_path / "new report.pdf"
    report.write_bytes((financial.cases / "en-alderwick-2024.pdf").read_bytes())
    metrics = json.loads((financial.cases / "en-alderwick-2024.json").read_text("utf-8"))["metrics"]
    truth = {m["period"]: Decimal(str(m["expected"])) for m in metrics if m["item"] == "rd_expense"}
    for file in financial.cases.iterdir():
        file.unlink()

    page = financial.open("cases", tab="teach")
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(report)
    press(page, "Add the report")
    sees_in(page, "table", "revenue")
    expect(page.locator("table", has_text="rd_expense")).to_have_count(0)
    page.locator(f'a.box.plain[title*="2024: "][title*="{truth["2024"] // 1000:,}"]').click()
    choose(page, "What is this figure?", "rd_expense")
    press(page, "Save as truth")
    sees(page, "Saved 3 figures as rd_expense.")

    financial.command("evolve")
    review = financial.open("review")
    sees(review, "rd_expense", "No held-out case could screen it for harm.")
    press(review, "Approve")
    sees(review, "v3 is live.")
    page.reload()
    row = page.locator("tr", has_text="rd_expense").first
    expect(row).to_contain_text(f"{truth['2024']}")
    expect(row.locator(".badge.good")).to_have_text("truth")


def test_amounts_are_corrected_as_people_write_them_until_the_source_changes(financial):
    page = financial.open("cases", case="en-corvane-2024")
    unfold(page, "Correct a wrong expectation")
    amounts = {"7.03bn": 7030000000, "7,032,675,000": 7032675000, "(628,446)": -628446, "70.3亿": 7030000000}
    for typed, meant in amounts.items():
        assert Decimal(correct(financial, page, typed)) == meant

    path = financial.cases / "en-corvane-2024.json"
    truth = json.loads(path.read_text("utf-8"))
    truth["metrics"][0]["expected"] = 5
    path.write_text(json.dumps(truth))
    page.reload()
    sees(page, "This correction no longer holds")
    expect(page.locator(".notice.info")).to_have_count(0)


def test_a_figure_from_a_sheet_in_millions_is_corrected_in_millions(financial):
    for file in financial.cases.iterdir():
        if file.name != "en-corvane-2024.pdf":
            file.unlink()
    sheet = "document,item,period,expected (millions)\nen-corvane-2024.pdf,revenue,2024,9000.1\n"
    (financial.cases / "truth.csv").write_text(sheet)
    financial.command("replay")
    page = financial.open("cases", case="en-corvane-2024", old="v1", new="v1")
    unfold(page, "Correct a wrong expectation")
    sees(page, "in units of 1,000,000")
    assert Decimal(correct(financial, page, "9837.5")) == 9_837_500_000


def test_a_draft_that_could_not_run_is_refused(financial):
    write_draft(failing_trace("t1"), financial.cases)
    page = financial.open("cases", tab="drafts")
    page.get_by_label(ANSWER).fill("42")
    press(page, "Confirm the case")
    sees_in(page, "[role=alert]", "Refused: it could not be graded")

    (financial.cases / "t1.yaml").write_text("{id: t1, input: Read it., draft: true, checks: [Is polite]}\n")
    page.reload()
    press(page, "Confirm the case")
    sees_in(page, "[role=alert]", "it has a rubric, which only a model can grade")
    assert financial.command("replay", "--version", "v2").code == 0


def test_a_trace_becomes_one_case_whose_json_answer_is_compared_and_corrected_as_json(site, tmp_path):
    make_project(tmp_path, cases=1)
    (tmp_path / "parts.py").write_text("def run(skill, task):\n    return {'rows': 2, 'total': 3}\n")
    site.holding(tmp_path, "words")
    with site.subject() as subject:
        for name, task in (("t1", ""), ("t2", "For May.")):
            subject.project.store.traces.add("words", failing_trace(name, task))
    write_draft(failing_trace("t2", "For May."), site.cases)

    page = site.open("traces", trace="t1")
    press(page, "Draft a case from this trace")
    sees(page, "The draft is called t1.")
    (tmp_path / "sales.csv").write_text("1,2\n")
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(tmp_path / "sales.csv")
    page.get_by_label(ANSWER).fill('{"total":3, "rows":2}')
    press(page, "Confirm the case")
    sees(page, "t1 is confirmed")
    assert (site.cases / ".inputs" / "t1" / "sales.csv").read_text() == "1,2\n"
    assert {c["id"]: c["status"] for c in site.command("replay", "--json").json["cases"]}["t1"] == "passed"

    (site.cases / "cases.yaml").write_text("- {id: c0, input: alpha, expected: {rows: 2, total: 4}}\n")
    site.command("replay")
    wrong = site.open("cases", case="c0")
    unfold(wrong, "Correct a wrong expectation")
    expect(wrong.get_by_label("The right value")).to_have_value("4")

    follow(page, "Traces")
    follow(page, "t1")
    press(page, "Draft a case from this trace")
    sees(page, "This trace is already the case t1.", "Made from a trace")
    lacks(page, "For May.")
    press(page, "Make it a draft again")
    sees(page, "t1 is a draft again")
