"""The bundled example and the real filings, through the command line."""

import pytest

from tests.financial_pdf.engine.pages import INCOME
from tests.shared import DATA, needs_shared


def test_the_example_learns_what_its_rules_do_not_know(cli, tmp_path):
    cli("init", ".", "--example", "financial-pdf")
    report = cli("evolve", "financial-pdf", "--apply", "--workers", 1, "--json").json
    assert report["verdict"] == "accepted"
    assert report["holdout"]["baseline"] < 0.8 < 0.95 < report["holdout"]["candidate"]
    assert {"unknown_item", "unknown_label", "statement_not_found"} <= {
        d["cause"] for d in report["diagnoses"]
    }
    assert "`rd_expense`" in (tmp_path / "skills/financial-pdf/references/lessons.md").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize(
    ("option", "hint"), [('reader = "pdfplumer"', "pdfplumber"), ('raeder = "x"', "reader")]
)
def test_a_mistyped_option_gets_a_suggestion(desk, option, hint):
    desk.add("a", [INCOME], {"revenue": 91_682_000})
    (desk.root / "skillgrow.toml").write_text(f"[skills.financial-pdf.options]\n{option}\n")
    ran = desk.run("replay")
    assert ran.code == 2
    assert f'"{hint}"' in ran.err


@needs_shared
def test_the_shipped_rules_read_the_real_filings(desk):
    assert desk.run("replay", "--cases", DATA / "filings").json["score"] >= 0.98
