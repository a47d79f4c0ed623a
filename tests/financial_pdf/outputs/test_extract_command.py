import csv
import hashlib
import shutil
from pathlib import Path

import openpyxl
import pymupdf
import pytest

from skillgrow.errors import InputError
from tests.financial_pdf.outputs.samples import BOOKS, SKILL, UNBALANCED, amounts, books, pdf, read, write_pdf


def test_profile_has_the_standard_files_and_fields():
    source = write_pdf(Path("lamps.pdf"))
    code, result = pdf("extract", source, "--out", "out")
    assert (code, result["skill"]["origin"]) == (0, "the bundled skill")
    folder = Path("out/lamps")
    summary = read(folder / "normalized/financial_summary.json")
    assert len(summary["metrics"]) == 28
    loss = {
        "statement": "Consolidated Statements of Income",
        "item": "Net income",
        "period": "2023",
        "value": "(365)",
        "normalized_value": "-365",
    }
    assert any(loss.items() <= metric.items() for metric in summary["metrics"])
    assert amounts(folder)["net_income", "2023"] == "-365000"
    table = read(folder / "normalized/normalized_tables.json")["tables"][1]
    assert (table["page"], table["table_type"]) == (2, "balance_sheet")
    assert table["rows"][-1] == {"item": "Total equity", "2024": "4,770", "2023": "3,330"}
    meta = read(folder / "meta/run_meta.json")
    assert meta["input_sha256"] == hashlib.sha256(source.read_bytes()).hexdigest()
    assert (meta["page_count"], meta["is_synthetic"], meta["status"]) == (2, False, "success")
    assert read(folder / "evaluation/quality_checks.json")["decision"] == "accepted"


def test_every_box_in_the_evidence_pack_holds_its_text():
    pdf("extract", write_pdf(Path("lamps.pdf")), "--out", "out")
    pack = read(Path("out/lamps/evidence/evidence_pack.json"))
    fact = next(f for f in pack["facts"] if (f["concept"], f["year"]) == ("total_assets", "2023"))
    cell, heading, unit = (pack["spans"][fact[part]]["text"] for part in ("cell", "heading", "unit"))
    assert (cell, heading) == ("7,130", "2023")
    assert "thousands" in unit
    assert len(pack["metrics"]) == 28
    with pymupdf.open("lamps.pdf") as document:
        for span in pack["spans"].values():
            assert document[span["page"] - 1].get_textbox(span["bbox"]).strip() == span["text"]


def test_our_own_markdown_gives_the_same_figures():
    pdf("extract", write_pdf(Path("lamps.pdf")), "--out", "out")
    pdf("extract", "out/lamps/raw/parsed.md", "--out", "out")
    assert amounts(Path("out/parsed")) == amounts(Path("out/lamps"))


def test_pdfplumber_gives_the_same_figures():
    pdf("extract", write_pdf(Path("lamps.pdf")), "--out", "one")
    pdf("extract", "lamps.pdf", "--out", "two", "--backend", "pdfplumber")
    assert amounts(Path("two/lamps")) == amounts(Path("one/lamps"))
    assert read(Path("two/lamps/meta/run_meta.json"))["execution_backend"] == "pdfplumber"


def test_files_with_one_stem_keep_their_own_profiles():
    write_pdf(Path("in/a/report.pdf"))
    write_pdf(Path("in/b/REPORT.PDF"), UNBALANCED)
    write_pdf(Path("in/c/report-2.pdf"))
    _, result = pdf("extract", "in", "in/a/report.pdf", "--out", "out")
    assert [(Path(d["profile"]).name, d["decision"]) for d in result["documents"]] == [
        ("report", "accepted"),
        ("REPORT-3", "rejected"),
        ("report-2", "accepted"),
    ]


def test_a_bad_input_is_named_and_the_rest_go_on():
    Path("broken.pdf").write_text("<html>Not found</html>")
    Path("empty").mkdir()
    code, result = pdf(
        "extract", "broken.pdf", "gone.pdf", "empty", write_pdf(Path("ok.pdf")), "--out", "out"
    )
    errors = [document["error"] for document in result["documents"]]
    assert code == 2
    assert errors[0].startswith("broken.pdf: this is not a PDF")
    assert errors[1].startswith("gone.pdf")
    assert "holds no PDF" in errors[2]
    assert [folder.name for folder in Path("out").iterdir()] == ["ok"]


def test_an_output_folder_that_is_a_file_is_named():
    Path("out").write_text("mine")
    code, result = pdf("extract", write_pdf(Path("ok.pdf")), "--out", "out")
    assert (code, Path("out").read_text()) == (2, "mine")
    assert "cannot be written" in result["documents"][0]["error"]


def test_table_flags_each_figure():
    pdf("extract", write_pdf(Path("lamps.pdf"), UNBALANCED), "--out", "out", "--table", "all.csv")
    with Path("all.csv").open(encoding="utf-8-sig") as stream:
        rows = {(row["item"], row["year"]): row for row in csv.DictReader(stream)}
    assert rows["total_equity", "2024"]["quality"] == "suspect"
    assert rows["total_equity", "2023"]["quality"] == "confirmed"
    assert rows["cash_and_equivalents", "2023"]["quality"] == "footed"
    assert (rows["net_income", "2023"]["amount"], rows["net_income", "2023"]["page"]) == ("-365000", "1")


@pytest.mark.parametrize("table", ["all.csv", "all.xlsx"])
def test_the_table_reads_back_as_truth(table):
    pdf("extract", write_pdf(Path("lamps.pdf")), "--out", "out", "--table", table)
    count = len(amounts(Path("out/lamps")))
    reasons = pdf("check", "out", "--truth", table)[1]["reasons"]
    assert reasons[-1] == f"{count} of {count} expected values are right."


def test_a_name_like_a_formula_stays_text_in_the_workbook():
    pdf("extract", write_pdf(Path("=1+1.pdf"), company=""), "--out", "out", "--table", "all.xlsx")
    issuer, _, _, amount, *_ = openpyxl.load_workbook("all.xlsx").active[2]
    assert (issuer.value, issuer.data_type, amount.data_type) == ("=1+1", "s", "n")


def test_markup_in_a_label_is_escaped_in_the_markdown():
    source = write_pdf(Path("x.pdf"), books(Equipment=[("![a](b) <img> | x", "4,480", "4,010")]))
    pdf("extract", source, "--out", "out")
    assert r"| !\[a\](b) \<img> \| x | 4,480 |" in Path("out/x/raw/parsed.md").read_text(encoding="utf-8")


def test_a_named_skill_supplies_the_rules_and_the_gates():
    shutil.copytree(SKILL, "mine")
    Path("mine/gates/identities.yaml").write_text("sums: []")
    _, result = pdf("extract", write_pdf(Path("x.pdf"), UNBALANCED), "--out", "out", "--skill", "mine")
    assert result["documents"][0]["decision"] == "accepted"


def test_a_table_of_another_kind_is_refused_before_any_work():
    with pytest.raises(InputError, match="CSV or XLSX"):
        pdf("extract", write_pdf(Path("x.pdf")), "--out", "out", "--table", "all.ods")
    assert not Path("out").exists()


def test_tables_outside_the_statements_are_found_on_request():
    sites = [("Leeds", "41", "38"), ("Porto", "17", "12"), ("Suzhou", "66", "70")]
    write_pdf(Path("x.pdf"), {"Staff by site": sites} | BOOKS)
    pdf("extract", "x.pdf", "--out", "out", "--all-tables")
    tables = read(Path("out/x/normalized/normalized_tables.json"))["tables"]
    assert [table["table_type"] for table in tables] == ["general", "income_statement", "balance_sheet"]
    assert [tuple(row.values()) for row in tables[0]["rows"]] == sites
