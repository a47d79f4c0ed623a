import json
import shutil
from pathlib import Path

import pymupdf
import pytest

from skillgrow.errors import InputError
from skillgrow.scenarios.financial_pdf import ocr
from tests.financial_pdf.outputs.samples import (
    BOOKS,
    SKILL,
    UNBALANCED,
    books,
    edit,
    pdf,
    read,
    write_foreign_profile,
    write_pdf,
)
from tests.model_server import ModelServer, error

SUMMARY = "normalized/financial_summary.json"


def extracted(statements=BOOKS, name="lamps"):
    pdf("extract", write_pdf(Path(f"{name}.pdf"), statements), "--out", "out")
    return Path("out", name)


def test_a_sound_profile_is_accepted_and_runs_form_a_chain():
    folder = extracted()
    first = read(folder / "review/manifest.json")
    code, result = pdf("check", folder)
    second = read(folder / "review/manifest.json")
    assert (code, result["decision"]) == (0, "accepted")
    assert second["parent_run"] == first["run"] != second["run"]
    assert read(folder / f"review/runs/{first['run']}.json") == first
    assert len(second["artifacts"]) == 7
    assert not (folder / "review/review_request.json").exists()


def test_a_broken_identity_is_rejected_with_a_report_and_a_request():
    folder = extracted(UNBALANCED)
    code, result = pdf("check", folder)
    assert (code, result["decision"]) == (1, "rejected")
    assert "the gap is 600,000" in result["reasons"][0]
    assert "the gap is 600,000" in (folder / "review/report.md").read_text(encoding="utf-8")
    (item,) = read(folder / "review/review_request.json")["items"]
    assert item["figures"][-1]["evidence"]["quote"] == "Total equity 4,170"


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda folder: edit(folder / SUMMARY, "9400000", "9500000"), "financial_summary.json was altered"),
        (lambda folder: (folder / "raw/parsed.md").unlink(), "parsed.md was removed"),
        (lambda folder: (folder / "review/manifest.json").unlink(), "manifest.json is missing"),
        (lambda folder: edit(folder / "review/manifest.json", "accepted", "degraded"), "was altered"),
        (lambda folder: write_pdf(Path("lamps.pdf"), UNBALANCED), "stale"),
    ],
)
def test_stale_or_altered_artifacts_are_refused_every_time(damage, reason):
    folder = extracted()
    damage(folder)
    for _ in range(2):
        code, result = pdf("check", folder)
        assert (code, result["decision"], result["documents"][0]["run"]) == (1, "rejected", None)
        assert reason in result["reasons"][0]
    assert pdf("check", extracted())[1]["decision"] == "accepted"


def test_a_profile_can_be_moved_away_from_its_pdf():
    shutil.move(extracted(), "elsewhere")
    Path("lamps.pdf").unlink()
    assert pdf("check", "elsewhere")[1]["decision"] == "accepted"


def test_a_total_that_was_not_read_is_unknown_and_no_pass():
    folder = extracted(books(Net_income=[("What remained", "1,440", "(365)")]))
    code, result = pdf("check", folder)
    assert (code, result["decision"]) == (0, "needs_review")
    assert pdf("check", folder, "--strict")[0] == 1


def test_a_total_that_is_not_printed_is_not_applicable():
    assert pdf("check", extracted(books(Total_liabilities=[])))[1]["decision"] == "accepted"


def test_a_scanned_page_that_was_not_read_degrades_the_result(monkeypatch):
    monkeypatch.setattr(ocr, "available", lambda: False)
    with pymupdf.open(write_pdf(Path("text.pdf"))) as document:
        picture = document[0].get_pixmap()
        page = document.new_page()
        page.insert_image(page.rect, pixmap=picture)
        document.save("mixed.pdf")
    (result,) = pdf("extract", "mixed.pdf", "--out", "out")[1]["documents"]
    assert result["decision"] == "degraded"
    assert "ocr extra" in result["reasons"][-1]
    assert read(Path("out/mixed/meta/run_meta.json"))["status"] == "partial"


def test_a_folder_gets_the_gravest_decision():
    extracted()
    extracted(UNBALANCED, "wrong")
    (write_foreign_profile(Path("out/broken")) / SUMMARY).write_text("{")
    code, result = pdf("check", "out")
    assert [document["decision"] for document in result["documents"]] == ["rejected", "accepted", "rejected"]
    assert (code, result["decision"], len(result["reasons"])) == (2, "rejected", 2)


def test_a_bare_pdf_is_checked_and_nothing_is_written():
    assert pdf("check", write_pdf(Path("x.pdf"), UNBALANCED))[1]["decision"] == "rejected"
    assert [path.name for path in Path().iterdir()] == ["x.pdf"]


def test_a_folder_with_nothing_to_check_is_bad_input():
    with pytest.raises(InputError, match="no profile and no PDF"):
        pdf("check", ".")


@pytest.mark.parametrize(
    ("item", "expected", "decision"),
    [("revenue", "9400000", "accepted"), ("revenue", "9400", "rejected"), ("goodwill", "1", "needs_review")],
)
def test_truth(item, expected, decision):
    Path("truth.json").write_text(
        json.dumps({"metrics": [{"item": item, "period": "2024", "expected": expected}]})
    )
    assert pdf("check", extracted(), "--truth", "truth.json")[1]["decision"] == decision


def test_truth_that_is_about_other_files_is_said_to_be_so():
    Path("truth.csv").write_text("document,item,period,expected\nother.pdf,revenue,2024,1\n")
    _, result = pdf("check", extracted(), "--truth", "truth.csv")
    assert result["decision"] == "accepted"
    assert "truth.csv says nothing about" in result["reasons"][-1]


SOUND = {"reason": "Fine.", "doubts": [], "verdict": "sound"}
DOUBTFUL = {"reason": "Odd row.", "doubts": [{"concept": "revenue", "year": "2024"}], "verdict": "doubtful"}


@pytest.mark.parametrize(
    ("statements", "reply", "decision"),
    [
        (BOOKS, SOUND, "accepted"),
        (BOOKS, DOUBTFUL, "needs_review"),
        (BOOKS, "no idea", "degraded"),
        (BOOKS, error(401, "Bad key."), "degraded"),
        (UNBALANCED, SOUND, "rejected"),
    ],
)
def test_the_judge_can_only_ask_for_a_review(statements, reply, decision):
    with ModelServer(lambda request: reply) as server:
        _, result = pdf("check", extracted(statements), "--model", "scripted", "--base-url", server.url)
    assert result["decision"] == decision
    assert "revenue 2024 = 9400000" in server.requests[0].text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("judge: {failed: needs_review", "judge: {failed: rejected", "the judge cannot reject"),
        ("unknown: needs_review}", "unknown: accepted}", "unknown"),
        ("  truth:", "  # truth:", "lacks truth"),
    ],
)
def test_a_policy_cannot_break_the_promises(old, new, message):
    shutil.copytree(SKILL, "mine")
    edit(Path("mine/gates/policy.yaml"), old, new)
    with pytest.raises(InputError, match=rf"policy\.yaml.*{message}"):
        pdf("check", write_pdf(Path("x.pdf")), "--skill", "mine")


class TestAnotherToolsProfile:
    def test_metrics_alone_are_enough(self):
        folder = write_foreign_profile(Path("theirs"))
        assert pdf("check", folder)[1]["decision"] == "accepted"
        assert read(folder / "evaluation/quality_checks.json") == {"theirs": True}
        _, result = pdf("check", write_foreign_profile(Path("wrong"), UNBALANCED))
        assert result["decision"] == "rejected"
        assert "the gap is 600,000" in result["reasons"][0]

    def test_figures_may_be_listed_column_by_column_under_statement_keys(self):
        metrics = read(write_foreign_profile(Path("theirs"), UNBALANCED) / SUMMARY)["metrics"]
        keyed = [m | {"statement": "balance_sheet"} for m in metrics if "Balance" in m["statement"]]
        write_foreign_profile(Path("theirs"), UNBALANCED, metrics=sorted(keyed, key=lambda m: m["period"]))
        assert "the gap is 600,000" in pdf("check", "theirs")[1]["reasons"][0]

    def test_its_own_facts_are_what_is_checked(self):
        fact = {"concept": "total_assets", "year": "2024", "amount": "7930000", "label": "Total assets"}
        assert pdf("check", write_foreign_profile(Path("theirs"), facts=[fact]))[1]["decision"] == "rejected"

    def test_a_missing_file_breaks_the_contract(self):
        (write_foreign_profile(Path("theirs")) / "meta/run_meta.json").unlink()
        assert pdf("check", "theirs")[1]["reasons"] == ["The profile lacks meta/run_meta.json."]

    def test_a_lost_sign_is_found(self):
        edit(write_foreign_profile(Path("theirs")) / SUMMARY, '"-365"', '"365"')
        assert any("(365) as 365" in reason for reason in pdf("check", "theirs")[1]["reasons"])

    def test_a_figure_that_is_not_in_the_pdf_is_found(self):
        folder = write_foreign_profile(Path("theirs"), books(Receivables=[("Receivables", "2,280", "2,140")]))
        _, result = pdf("check", folder, "--pdf", write_pdf(Path("x.pdf")))
        assert (result["decision"], result["reasons"]) == (
            "needs_review",
            ["Figures that are not in the PDF's text: 2,280."],
        )

    def test_a_change_after_the_first_check_is_refused(self):
        pdf("check", folder := write_foreign_profile(Path("theirs")))
        edit(folder / "raw/parsed.md", "Revenue", "Sales")
        assert "parsed.md was altered" in pdf("check", folder)[1]["reasons"][0]

    @pytest.mark.parametrize(("equity", "decision"), [("500", "accepted"), ("300", "rejected")])
    def test_small_amounts_of_this_year_in_a_table_known_only_by_its_type(self, equity, decision):
        rows = {"Total assets": "900", "Total liabilities": "400", "Total equity": equity}
        metrics = [
            {"item": k, "period": "Current year", "value": v, "table_id": "t"} for k, v in rows.items()
        ]
        folder = write_foreign_profile(Path("theirs"), {}, metrics=metrics, period="2024")
        table = {"table_id": "t", "table_type": "balance_sheet", "rows": [rows]}
        (folder / "normalized/normalized_tables.json").write_text(json.dumps({"tables": [table]}))
        assert pdf("check", folder)[1]["decision"] == decision

    def test_its_amounts_per_share_ignore_the_unit_of_the_table(self):
        statements = books(Net_income=[("Net income", "1,440", "(365)"), ("Diluted", "1.44", "(0.37)")])
        fact = {"concept": "eps", "year": "2024", "amount": "1.44"}
        folder = write_foreign_profile(Path("theirs"), statements, facts=[fact])
        assert pdf("check", folder)[1]["decision"] == "accepted"

    def test_a_statement_may_go_on_with_a_blank_first_cell(self):
        metrics = read(write_foreign_profile(Path("theirs"), UNBALANCED) / SUMMARY)["metrics"]
        loans = metrics[-1] | {"item": "Loans", "value": "3,800", "normalized_value": "3800"}
        paged = [m | {"page": 1} for m in metrics[:-4]] + [m | {"page": 2} for m in [loans, *metrics[-4:]]]
        write_foreign_profile(Path("theirs"), UNBALANCED, metrics=paged)
        assert "the gap is 600,000" in pdf("check", "theirs")[1]["reasons"][0]
