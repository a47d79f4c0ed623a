"""Real PDF files: turned, stamped, unreadable, too large, and read only once."""

import json
import os
import subprocess
import sys

import pymupdf
import pytest

from skillgrow.errors import InputError
from skillgrow.scenarios.financial_pdf.reading.file import read_pdf
from skillgrow.scenarios.financial_pdf.reading.pdf import MAX_BYTES, open_pdf
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from tests.financial_pdf.engine.pages import INCOME, SKILL, amounts, draw

REVENUE = {"2024": 91_682_000, "2023": 80_458_000}


def extracted(pdf, tmp_path):
    pdf.save(tmp_path / "report.pdf")
    return read_report(tmp_path / "report.pdf", load_rules(SKILL))[1]


@pytest.mark.parametrize(("drawn", "shown"), [(0, 90), (90, 0), (90, 90), (180, 0), (270, 0), (0, 180)])
def test_a_turned_page_is_read_and_cited_as_it_is_shown(tmp_path, drawn, shown):
    pdf = pymupdf.open()
    page = pdf.new_page(width=842, height=842)
    page.show_pdf_page(page.rect, draw(INCOME), rotate=drawn)
    page.set_rotation(shown)
    extraction = extracted(pdf, tmp_path)
    assert amounts(extraction, "revenue") == REVENUE
    cell = extraction.facts[0].cell
    assert pymupdf.Rect(cell.bbox).contains(page.search_for(cell.text)[0] * page.rotation_matrix)


def test_a_watermark_and_text_up_the_margin_are_left_out(tmp_path):
    pdf, centre = draw(INCOME), pymupdf.Point(60, 240)
    pdf[0].insert_text(centre, "DRAFT COPY 2019", fontsize=36, morph=(centre, pymupdf.Matrix(25)))
    pdf[0].insert_text((25, 240), "For personal use only", fontsize=14, rotate=90)
    assert extracted(pdf, tmp_path).tables == extracted(draw(INCOME), tmp_path).tables


def blank():
    pdf = pymupdf.open()
    pdf.new_page()
    return pdf.tobytes()


UNREADABLE = {
    "encrypted": (
        lambda: draw(INCOME).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret"),
        "this PDF is encrypted",
    ),
    "cut-short": (lambda: draw(INCOME).tobytes()[:60], "this PDF is damaged"),
    "empty": (lambda: b"", "the file is empty"),
    "blank": (blank, "its pages are blank"),
    "web-page": (lambda: b"<html>Not found</html>", "it looks like a web page"),
    "workbook": (lambda: b"PK\x03\x04" + bytes(50), "it looks like a ZIP archive"),
}


def test_each_unreadable_file_is_named_with_its_cause_and_the_other_cases_run(desk):
    for name in ["good", *UNREADABLE]:
        desk.add(name, [INCOME], {"revenue": REVENUE["2024"]})
    for name, (content, _) in UNREADABLE.items():
        (desk.cases / f"{name}.pdf").write_bytes(content())
    ran = desk.run("replay")
    cases = {case["id"]: case for case in ran.json["cases"]}
    assert (ran.code, ran.json["score"], cases["good"]["status"]) == (2, 1, "passed")
    for name, (_, cause) in UNREADABLE.items():
        assert cases[name]["status"] == "error"
        assert f"{name}.pdf" in cases[name]["error"]
        assert cause in cases[name]["error"]
    assert "Traceback" not in ran.err


def test_too_many_pages_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(f"{open_pdf.__module__}.MAX_PAGES", 2)
    with pytest.raises(InputError, match="it has 3 pages, and the limit is 2"):
        extracted(draw(INCOME, INCOME, INCOME), tmp_path)


def test_too_many_bytes_are_refused(tmp_path):
    draw(INCOME).save(path := tmp_path / "report.pdf")
    os.truncate(path, 2 * MAX_BYTES)
    with pytest.raises(InputError, match="it is 1,024 MB, and the limit is 512 MB"):
        read_pdf(path)


def test_replaying_a_rule_change_opens_no_pdf(desk, monkeypatch):
    desk.add("a", [INCOME], {"revenue": REVENUE["2024"]})
    assert desk.run("replay").json["score"] == 1
    monkeypatch.delattr(pymupdf, "open")
    (desk.skill / "rules" / "units.yaml").write_text("scales: {}")
    [case] = desk.run("replay").json["cases"]
    assert [check["actual"] for check in case["checks"] if check["problem"]] == ["91682"]


def test_a_damaged_cache_is_only_slower(tmp_path):
    draw(INCOME).save(path := tmp_path / "report.pdf")
    first = list(read_pdf(path, tmp_path / "cache").pages)
    assert list(read_pdf(path, tmp_path / "cache").pages) == first
    [entry] = (tmp_path / "cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:40])
    assert list(read_pdf(path, tmp_path / "cache").pages) == first


def test_the_skills_script_prints_facts_with_their_place(tmp_path):
    draw(INCOME).save(path := tmp_path / "report.pdf")
    printed = subprocess.check_output([sys.executable, SKILL / "scripts" / "extract.py", path, "--metrics"])
    result = json.loads(printed)
    assert {"concept": "revenue", "amount": "91682000", "page": 1}.items() <= result["facts"][0].items()
    assert "Design costs" in {metric["label"] for metric in result["metrics"]}
