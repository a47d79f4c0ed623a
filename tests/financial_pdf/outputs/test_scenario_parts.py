"""The view, the scorecard and profiles as cases, through the scenario."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pymupdf
import pytest

from skillgrow.errors import InputError
from skillgrow.project.active import active_skill
from skillgrow.records import Case, CaseResult, Check, ImageBlock, Output, Usage
from skillgrow.scenarios.financial_pdf.quality.scorecard import scorecard
from skillgrow.scenarios.financial_pdf.scenario import FinancialPdf
from tests.financial_pdf.outputs.samples import SKILL, UNBALANCED, write_foreign_profile, write_pdf


@pytest.fixture
def scenario():
    return FinancialPdf(active_skill("financial-pdf").setup)


def replayed(scenario, case):
    output = scenario.runner()(SKILL, case.task)
    return CaseResult(case=case, output=output, checks=tuple(scenario.scorer()(case, output)))


@pytest.fixture
def wrong_assets(scenario):
    entries = [{"item": "revenue", "period": "2024", "expected": "9400000"}]
    entries.append({"item": "total_assets", "period": "2023", "expected": "1"})
    return replayed(scenario, Case(id="x", files=(write_pdf(Path("x.pdf")),), expected={"entries": entries}))


def test_the_view_leads_with_what_failed_and_boxes_it(scenario, wrong_assets):
    decision, compared, page, *rest = scenario.view(wrong_assets)
    assert decision.title == "Quality decision: rejected"
    assert compared.rows[0] == ("truth:total_assets:2023", "1", "7130000", "wrong", 2)
    assert (page.title, page.marks[0].ok, rest[-1].title) == ("Page 2", False, "Markdown")
    with pymupdf.open("x.pdf") as document:
        zoom = pymupdf.Pixmap(page.png).width / document[1].rect.width
        assert document[1].get_textbox([edge / zoom for edge in page.marks[0].box]).strip() == "7,130"


def test_the_view_can_be_asked_for_from_many_threads(scenario, wrong_assets):
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(scenario.view, [wrong_assets] * 4)
    assert all(other == first for other in others)


def test_the_view_draws_no_boxes_on_a_pdf_that_has_changed(scenario, wrong_assets):
    write_pdf(Path("x.pdf"), UNBALANCED)
    blocks = scenario.view(wrong_assets)
    assert not any(isinstance(block, ImageBlock) for block in blocks)
    assert "moved or changed" in blocks[2].text


def test_diagnose_finds_a_broken_identity_in_another_tools_profiles(cli):
    write_foreign_profile(Path("theirs/good"))
    write_foreign_profile(Path("theirs/bad"), UNBALANCED)
    Path("skillgrow.toml").write_text(f"[skills.financial-pdf]\npath = {json.dumps(str(SKILL))}")
    (diagnosis,) = cli("diagnose", "financial-pdf", "theirs", "--json").json["diagnoses"]
    assert (diagnosis["cause"], diagnosis["cases"]) == ("broken_identity", ["bad"])


def test_an_unreadable_profile_does_not_stop_the_others(scenario):
    write_foreign_profile(Path("theirs/good"))
    write_foreign_profile(Path("theirs/bad"), metrics="none")
    found = scenario.load_cases(Path("theirs"))
    assert [case.id for case in found.cases] == ["good"]
    assert "financial_summary.json" in found.unreadable[0].message


def result(scores, tags=(), cost=0.0, **case):
    checks = tuple(Check(id=str(number), score=score) for number, score in enumerate(scores))
    return CaseResult(
        case=Case(id="c", tags=tags, **case), output=Output(usage=Usage(cost=cost)), checks=checks
    )


def test_the_scorecard_keeps_kinds_apart_and_follows_the_weights():
    results = [
        result([1, 0, 0, 0], cost=0.1),
        result([0], expect_error="encrypted"),
        result([1], ["synthetic"]),
        result([0], ["unverified"]),
    ]
    weights = {"financial_accuracy": 2, "abnormal_input": 1, "cost": 1}
    (card,) = scorecard(results, {"scorecard": {"weights": weights}})
    rows = {name: cells for name, _, *cells in card.rows}
    assert card.columns[2:] == ("Real (2)", "Unverified truth (1)", "Synthetic (1)")
    assert rows["Financial accuracy"] == ["25.0%", "0.0%", "100.0%"]
    assert rows["Abnormal input"] == ["0.0%", "-", "-"]
    assert rows["Cost"][0] == "50.0%"
    assert rows["Total"] == ["25.0%", "33.3%", "100.0%"]


def test_a_misspelt_weight_is_named():
    with pytest.raises(InputError, match='Did you mean "cost"'):
        scorecard([], {"scorecard": {"weights": {"costs": 1}}})
