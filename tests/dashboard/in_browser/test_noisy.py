"""A skill that a scripted model runs and grades: its evidence, and work that is started from the page."""

import html
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import model_server
from tests.dashboard.in_browser.site import NOTE, button, choose, finish, follow, lacks, press, sees, sees_in

pytestmark = pytest.mark.integration


def test_an_unproven_version_says_what_would_settle_it_and_more_budget_does(noisy):
    page = noisy.open("review")
    sees(page, "not proved on unseen cases", "What would settle it?", re.compile(r"tokens, \$0\.\d+"))
    expect(page.locator(".diagnosis .value").first).to_have_text("The reply only promises to look.")
    expect(page.locator("tbody tr").first).to_contain_text(re.compile("failed.*passed"))
    follow(page, "Spend more on the proof")
    sees(page, re.compile(r"At most \d+ executions · [\d,]+ tokens · \$0\.\d+"))
    page.get_by_label("At most this many executions").fill("120")
    page.keyboard.press("Enter")
    sees(page, "At most 120 executions")
    finish(page)
    follow(page, "Review v2")
    sees(page, "by more than chance explains")

    for _ in range(2):
        noisy.command("replay", "--version", "v2", "--no-cache", "--yes")
    follow(page, "Cases")
    with noisy.subject() as subject:
        v2, observations = subject.live.versions.get("v2"), subject.project.store.observations
        case = "refund-cy"
        seen = observations.of_case("replies", v2.digest, case)
    passed = sum(each.checks[0].passed for each in seen)
    assert 0 < passed < len(seen)
    follow(page, case)
    sees(page, f"v2 passed {passed} of {len(seen)}", re.compile(r"v1 passed 0 of \d"))
    page.locator(".executions").last.locator("tr", has=page.locator(".score.good")).first.locator("a").click()
    sees(page, "It says so outright.", "The reply only promises to look.")


def test_a_grade_is_overruled_and_later_runs_count_it(noisy):
    page = noisy.open("cases", case="refund-ada")
    sees(page, "Apologises for the trouble", "The reply only promises to look.")
    page.get_by_label("Why you overrule a grade").fill("Good enough.")
    press(page, "Overrule: it passes")
    sees(page, "A person overruled the grader. Good enough.", "agreed with the grader on 0 of 1 grade")
    follow(page, "Review")
    sees(page, "a grade has been overruled since")
    cases = noisy.command("replay", "--json", "--yes").json["cases"]
    assert [case["id"] for case in cases if case["status"] == "passed"] == ["refund-ada"]


def test_a_reworded_edit_is_measured_as_a_new_version(noisy, model):
    wording = "Offer a sincere apology when money is owed, or the status page for downtime."
    page = noisy.open("review")
    page.get_by_role("radiogroup").get_by_text("Reword").click()
    expect(page.get_by_label("Your wording")).to_have_value(re.compile("money|downtime"))
    page.get_by_label("Your wording").fill(wording)
    page.get_by_label("Your wording").blur()
    follow(page, "Measure it as a new version")
    finish(page)
    follow(page, "Review v3")
    sees_in(page, "ins", wording)
    assert any(wording in request.text for request in model.requests)
    assert noisy.states() == ["live", "pending", "pending"]


def test_a_shared_note_reaches_the_proposer(noisy, model):
    page = noisy.open("review")
    page.get_by_label(NOTE).fill("Never promise a date.")
    page.get_by_text("Pass the note to the proposer").click()
    press(page, "Reject")
    sees(page, "Passed to the proposer.")
    follow(page, "Runs")
    follow(page, "Look for a better version")
    finish(page)
    told = {request.system[:11] for request in model.requests if "Never promise a date." in request.text}
    assert told == {"You improve"}


def test_any_two_versions_or_no_skill_are_compared(noisy):
    page = noisy.open("compare")
    choose(page, "better than this one?", "no skill")
    sees(page, "skillgrow compare replies none v2")
    follow(page, "See the cost")
    finish(page)
    follow(page, "See the report")
    sees(page, "v2 is better than no skill", "Cases that differ", "What each used")
    sees(noisy.open("compare", a="none", b="v2"), "v2 is better than no skill", "v2 against no skill")


def test_a_run_is_watched_stopped_resumed_and_exported_with_the_same_facts(noisy, model):
    with (noisy.folder / "SKILL.md").open("a") as file:
        file.write("Be kind.\n")
    answer = model.script

    def pausing(request):
        if request.system.startswith("You diagnose") and not model.paused:
            model.paused = True
            answer.may_answer.clear()
        return answer(request)

    model.paused, model.script = False, pausing
    page = noisy.open("runs", start="evolve")
    button(page, "Start").dblclick()
    sees(page, "Stage: search", re.compile(r"\d executions so far · [\d,]+ tokens"))
    fill, track = (page.locator(part).bounding_box()["width"] for part in (".fill", ".track"))
    assert 0.1 < fill / track < 0.8
    press(page, "Stop")
    sees(page, "It stops when the next execution ends.")
    answer.may_answer.set()
    follow(page, "Go on with it here")
    press(page, "Go on")
    sees(page, "The run has finished.")
    with noisy.subject() as subject:
        assert [run.state for run in subject.project.store.runs.all()] == ["finished", "finished"]

    follow(page, noisy.report().run)
    sees(page, "Scores", "Seconds")
    with page.expect_download() as download:
        press(page, "Export HTML")
    exported = re.findall("<(?:h1|h2|p|td|th)>([^<]+)<", Path(download.value.path()).read_text("utf-8"))
    shown = page.locator("body").inner_text()
    assert noisy.report().reason in map(html.unescape, exported)
    assert [fact for fact in map(html.unescape, exported) if fact not in shown] == []


def test_a_run_that_failed_says_so_with_its_reason(noisy, model):
    with (noisy.folder / "SKILL.md").open("a") as file:
        file.write("Be kind.\n")
    model.script = lambda request: model_server.error(401, "That key is revoked.")
    page = noisy.open("runs", start="evolve")
    press(page, "Start")
    sees(page, "The last run failed.", "That key is revoked.")
    expect(page.locator("tbody tr").first).to_contain_text("failed")
    lacks(page, "--resume")
    lacks(page, "interrupted")
