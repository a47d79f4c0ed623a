"""What each page shows."""

import html
import re
from typing import get_args
from urllib.parse import parse_qsl

import pytest
from markdown_it import MarkdownIt

from dashboard import diffs
from skillgrow import Case
from skillgrow.evolution import search_exact
from skillgrow.project.project import Project
from skillgrow.records import Action, CaseResult, Check, Comparison, Evidence, Fault, Trial, Verdict, Version
from skillgrow.report.export import to_html, to_markdown
from skillgrow.report.sections import report_page
from skillgrow.skill import Tree
from skillgrow.store.runs import Progress, Run
from skillgrow.wording import catalogue
from tests.core.kit import evolve_words, make_skill, offering, word_cases
from tests.dashboard.projects import HOSTILE, build

PAGES = ("skills", "review", "cases", "compare", "traces", "runs", "versions")


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text)


def test_skills_shows_the_live_version_scores_what_waits_and_causes(visit, root):
    text = visit(root).text
    assert in_order(
        text, "v1 is live", "Waiting for review v2 needs your judgement", "9.1%", "90.9%", "expected wrong"
    )


def test_review_answers_the_four_questions_with_harm_first(visit, root):
    text = visit(root, page="review").text
    assert in_order(text, "some things got worse", "6 train cases", "2 edits", "+60.0 points", "95% interval")
    assert in_order(
        text, "What broke? 1 check", "broken fragile holdout", "fixed c6", "What changed, and why"
    )
    assert in_order(text, "Add alpha", "+ alpha", 'The check "expected" fails on 6 cases', "c0")


def test_a_noisy_gain_is_not_said_to_break_nothing(visit, tmp_path):
    (tmp_path / "skillgrow.toml").touch()
    assert evolve_words(tmp_path, word_cases(24)).verdict == "accepted"
    text = visit(tmp_path, page="review").text
    assert in_order(text, "by more than chance explains", "No case got reliably worse", "can move by chance")


def test_a_fix_that_does_not_generalise_is_not_called_better(visit, tmp_path):
    (tmp_path / "skillgrow.toml").touch()
    splits = {"alpha": "train", "beta": "holdout"}
    cases = [Case(id=word, input=word, expected="yes", split=split) for word, split in splits.items()]
    assert evolve_words(tmp_path, cases, deterministic=True).verdict == "accepted"
    assert "gains nothing on unseen cases" in visit(tmp_path, page="review").text


@pytest.mark.parametrize(("allowance", "counts"), [(400, ["3"]), (0, [])])
def test_the_cases_that_need_an_edit_are_counted_only_where_it_was_weighed(
    visit, tmp_path, monkeypatch, allowance, counts
):
    monkeypatch.setattr(search_exact, "_MOST_FOR_WEIGHING", allowance)
    (tmp_path / "skillgrow.toml").touch()
    splits = ["train"] * 9 + ["holdout"] * 3
    cases = [case.model_copy(update={"split": s}) for case, s in zip(word_cases(), splits, strict=True)]
    assert evolve_words(tmp_path, cases, deterministic=True).verdict == "accepted"
    assert re.findall(r"needed by (\d+)", visit(tmp_path, page="review").text) == counts


def test_a_run_with_no_version_says_why_each_candidate_went(visit, tmp_path):
    (tmp_path / "skillgrow.toml").touch()
    report = evolve_words(tmp_path, proposer=offering("useless"), deterministic=True).report
    assert in_order(visit(tmp_path, page="runs", run=report.run).text, "dropped", report.trials[0].why)
    assert "skillgrow evolve words" in visit(tmp_path, page="review").text
    assert "c1" in visit(tmp_path, page="cases", run=report.run).text


@pytest.mark.parametrize(
    ("params", "cases"),
    [
        ({"show": "worse"}, ["fragile"]),
        ({"show": "failed"}, ["fragile"]),
        ({"show": "worse", "old": "v2", "new": "v1", "split": "holdout"}, ["c6", "c7", "c8", "c9"]),
        ({"find": "ODD", "split": "train"}, ["c1", "c3", "c5"]),
        ({"split": "holdout", "from": "nonsense", "show": "nonsense"}, ["fragile", "c6", "c7", "c8", "c9"]),
    ],
)
def test_the_matrix_is_filtered_by_the_address(visit, root, params, cases):
    assert re.findall(r'case=(\w+)"', visit(root, page="cases", **params).html) == cases


def test_a_case_shows_both_versions_with_its_rubric(visit, root, subject):
    case = Case(id="essay", input="Write.", checks=["It is polite."])
    for version, score in zip(subject.live.versions.all(), (0, 1), strict=True):
        evidence = (Evidence(source="answer", quote=f"words of {version.version}"),)
        check = Check(id="rubric", score=score, expected="It is polite.", message="So.", evidence=evidence)
        subject.project.store.evaluations.save(
            "words", version.digest, None, [CaseResult(case=case, checks=(check,))]
        )
    text = visit(root, page="cases", case="essay").text
    assert in_order(
        text, "v1 0.0% failed", "v2 100.0% passed", "Rubric", "It is polite.", "failed So. words of v1"
    )
    assert "passed So. words of v2" in text


def test_a_scenario_supplies_its_own_view(visit, cli, tmp_path):
    cli("init", ".", "--example", "ascend-profile")
    cli("replay", "ascend-profile")
    assert in_order(visit(tmp_path, page="cases", case="mfu-1").text, "In detail", "MFU on", "GFLOPs a call")


def test_the_diagnosis_stands_beside_the_failing_step(visit, root):
    steps = visit(root, page="traces", trace="t1").html.split('<div class="step ')[1:]
    assert len(steps) == 13
    assert steps[10].startswith("bad") and "call failed" in steps[10] and "--format" in steps[10]
    assert not any(step.startswith("bad") for step in steps[:10])


def test_runs_shows_progress_and_then_the_interruption(visit, root, subject):
    runs = subject.project.store.runs
    with runs.hold("r2"):
        runs.start("r2", "words", "", "{}")
        runs.advance("r2", Progress(stage="search", executions=30, budget=120))
        page = visit(root, page="runs")
        assert in_order(page.text, "running evolve r2", "Stage: search", "30 executions so far")
    assert in_order(page.run().text, "skillgrow evolve words --resume", "interrupted")


def test_a_run_shows_its_spending_and_every_candidate(visit, root, subject):
    report = subject.project.store.runs.report("latest")
    page = visit(root, page="runs", run=report.run)
    assert in_order(page.text, f"{report.usage.tokens:,} tokens", "$0.", "baseline", "search", "gate")
    assert {trial.outcome for trial in report.trials} == {"kept", "dropped", "refused"}
    assert all(" ".join(trial.why.split()) in page.text for trial in report.trials)


@pytest.mark.parametrize("page", PAGES)
def test_an_empty_project_says_what_to_run(visit, tmp_path, page):
    (tmp_path / "skillgrow.toml").touch()
    assert "skillgrow init . --example financial-pdf" in visit(tmp_path, page=page).text
    make_skill(tmp_path)
    assert re.search("skillgrow (evolve|replay|compare|traces import) words", visit(tmp_path, page=page).text)


def test_bad_input_is_put_into_words(visit, root):
    assert "no skill called nope" in visit(root, skill="nope").text
    assert "no result for nope" in visit(root, page="cases", case="nope").text
    assert "a version called v9" in visit(root, page="review", version="v9").text
    assert 'no imported trace has the id "nope"' in visit(root, page="traces", trace="nope").text
    (root / "skillgrow.toml").write_text("[skills")
    assert "not valid TOML" in visit(root).text


def test_users_text_stays_text_wherever_a_link_leads(visit, tmp_path):
    build(tmp_path, HOSTILE)
    with Project(tmp_path) as project:
        project.skill("words").live.apply(note=HOSTILE, actor=HOSTILE)
    waiting, kinds, shown = [{}], set(), 0
    while waiting:
        params = waiting.pop()
        kind = (
            params.get("page"),
            *sorted(params.keys() - {"page", "skill", "lang", "run"}),
            "run" in params,
        )
        if kind in kinds:
            continue
        kinds.add(kind)
        page = visit(tmp_path, **params)
        assert not re.search("<img|<script", page.html), params
        # These are Markdown to Streamlit, as is any element's label.
        assert not [*page.app.markdown, *page.app.caption, *page.app.toast, *page.app.error, *page.app.info]
        assert not any("leak" in getattr(getattr(each, "proto", None), "label", "") for each in page.app.main)
        shown += HOSTILE in page.text
        waiting += [dict(parse_qsl(html.unescape(q))) for q in re.findall(r'href="\?([^"]*)"', page.html)]
    assert {kind[0] for kind in kinds} >= set(PAGES) and shown > 10


def test_an_exported_report_keeps_text_as_text(tmp_path):
    report = report_page(build(tmp_path, HOSTILE).report)
    for page in (to_html(report), MarkdownIt("commonmark").enable("table").render(to_markdown(report))):
        assert not re.search("<img|<script", page) and HOSTILE in html.unescape(page)
        assert in_order(page.replace("\n", ""), "Time", "baseline", "search", "gate")


def test_the_interface_speaks_chinese(visit, root):
    page = visit(root, page="review", lang="zh")
    assert in_order(page.text, "技能", "部分结果变差了", "6 个训练用例", "被破坏")
    assert [button.label for button in page.app.button] == ["批准", "驳回"]


def test_every_value_of_the_enumerations_has_its_chinese():
    models = (Version, "state"), (Version, "origin"), (Trial, "outcome"), (Run, "state"), (Run, "kind")
    fields = (model.model_fields[name].annotation for model, name in (*models, (Comparison, "outcome")))
    names = {name.replace("_", " ") for each in (Action, Fault, Verdict, *fields) for name in get_args(each)}
    assert names - catalogue("zh").keys() == set()


def test_the_projects_language_comes_before_the_browsers_and_after_the_readers(visit, root):
    (root / "skillgrow.toml").write_text('language = "zh"')
    assert "等待评审" in visit(root).text and "Waiting for review" in visit(root, lang="en").text


def test_a_diff_is_not_fooled_by_its_own_content():
    old = Tree({}).with_file("a.md", b"-- a/other\nsame\n").with_file("gone.md", b"x")
    new = Tree({}).with_file("a.md", "++ b/other\nsame\nhid\u200bden\n".encode()).with_file("new.md", b"y\n")
    files = diffs.parse(old.diff(new))
    assert [file.title for file in files] == ["a.md", "gone.md", "new.md"]
    assert files[0].lines[:3] == [("-", 1, "-- a/other"), ("+", 1, "++ b/other"), (" ", 2, "same")]
    assert "hid<mark>U+200B</mark>den" in diffs.render(files)
