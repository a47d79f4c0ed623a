"""Approving, rejecting and rolling back on the financial example, and what is remembered of it."""

import io
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.core.kit import files_of
from tests.dashboard.in_browser.site import (
    NOTE,
    button,
    finish,
    follow,
    lacks,
    open_edit,
    press,
    sees,
    sees_in,
)

pytestmark = pytest.mark.integration


def test_approve_and_roll_back_by_double_clicks_and_the_change_stays_out(financial):
    before, page = files_of(financial.folder), financial.open()
    sees(page, "passed its tests", "kept out of sight", "Why v1 fails")
    sees(page, re.compile(r"\d+ edits for these causes of failure: .*unknown item"))
    lacks(page, "accepted")
    follow(page, "Review")
    sees(page, "v2 is better than v1", "waits for your decision", "Holdout cases were kept out of sight")

    page.get_by_label(NOTE).fill("Read and agreed.")
    page.locator(".diagnosis a").first.click()
    sees(page, "Expected and actual")
    page.go_back()
    expect(page.get_by_label(NOTE)).to_have_value("Read and agreed.")

    stale = financial.open("review")
    button(page, "Approve").dblclick()
    sees(page, "v2 is live.", "Read and agreed.")
    lacks(page, "Refused")
    press(stale, "Approve")
    sees(stale, "v2 is live.")
    approved = files_of(financial.folder)
    assert approved["rules/concepts.yaml"] != before["rules/concepts.yaml"]

    follow(page, "Skills")
    sees(page, "v2 fails no case.")
    lacks(page, "unknown label")
    scores = page.locator(".bars").first.inner_text()
    assert financial.command("evolve", "--json").json["verdict"] == "no_change"
    page.reload()
    expect(page.locator(".bars").first).to_have_text(scores, use_inner_text=True)
    sees(financial.open("cases", split="holdout"), re.compile(r"^\d\d of 32 cases"))

    follow(page, "Versions")
    follow(page, "Roll back to this")
    sees(page, "Roll back from v2 to v1?")
    assert files_of(financial.folder) == approved
    page.get_by_label(NOTE).fill("Too broad for us.")
    button(page, "Roll back").dblclick()
    sees(page, "v1 is live again.")
    lacks(page, "Refused")
    assert files_of(financial.folder) == before

    follow(page, "Runs")
    follow(page, "Look for a better version")
    finish(page)
    sees(page, "it was rolled back. The note was: Too broad for us.")
    follow(page, "Review")
    sees(page, "v2 was rolled back")


def test_a_rejected_change_looks_rejected_stays_out_and_can_be_restored(financial):
    rejected = {trial.patch.id for trial in financial.report().edits}
    page = financial.open("review")
    page.get_by_label(NOTE).fill("Not these keywords.")
    button(page, "Reject").dblclick()
    sees_in(page, ".notice.bad", re.compile("v2 was rejected.*Not these keywords."))
    lacks(page, "v2 is better than v1")
    lacks(page, "Refused")
    assert financial.states() == ["live", "rejected"]

    with (financial.folder / "SKILL.md").open("a") as file:
        file.write("\nA line of my own.\n")
    financial.command("evolve")
    report = financial.report()
    assert report.baseline == "v3" and not rejected & {trial.patch.id for trial in report.edits}
    sees(
        financial.open("runs", run=report.run), "repeat v2 were left out", "The note was: Not these keywords."
    )

    press(page, "Undo the rejection")
    sees(page, "v2 is no longer rejected.", "It was made from v1, but v3 is live now.")


def test_each_edit_has_its_own_diagnosis_and_a_title_that_tells_all(financial):
    report, page = financial.report(), financial.open("review")
    box = page.locator(".picture .box.bad").first
    inside = Image.open(io.BytesIO(box.screenshot())).convert("L")
    assert inside.crop((3, 3, inside.width - 3, inside.height - 3)).getextrema()[0] < 128, "no ink in the box"

    [number] = [
        n for n, trial in enumerate(report.edits, 1) if "/concepts/revenue/" in str(trial.patch.edits)
    ]
    open_edit(page, number)
    assert len(report.diagnoses) > 5
    expect(page.locator(".diagnosis")).to_have_count(1)
    expect(page.locator(".diagnosis .value").first).to_contain_text("Sales to members and customers")

    broad = [(n, t.patch) for n, t in enumerate(report.edits, 1) if "keywords" in str(t.patch.edits)]
    assert broad
    for number, patch in broad:
        open_edit(page, number)
        sees(page, f"{number}. {patch.reason}")
        assert "a similar label with the words" in patch.reason


def test_dropping_an_edit_makes_a_measured_version_and_the_edit_stays_out(financial):
    edits, page = financial.report().edits, financial.open("review")
    open_edit(page, 2)
    sees(page, f"2. {edits[1].patch.reason}", re.compile(r"It adds about \+\d"))
    page.get_by_role("radiogroup").get_by_text("Drop").click()
    sees(page, "You drop 1 edit")
    expect(button(page, "Approve")).to_be_disabled()
    follow(page, "Measure it as a new version")
    finish(page)
    follow(page, "Review v3")
    sees(page, "v3 is better than v1", f"Dropped: {edits[1].patch.reason}")
    assert [t.patch.id for t in financial.report().edits] == [t.patch.id for t in edits if t is not edits[1]]

    press(page, "Approve")
    sees(page, "v3 is live.")
    financial.command("evolve")
    assert edits[1].patch.id not in [trial.patch.id for trial in financial.report().edits]
    assert [(each.version, each.action) for each in financial.report().turned_down] == [("v2", "dropped")]


def test_changed_truth_makes_the_evidence_old_and_versions_are_compared_like_with_like(financial):
    page = financial.open("review")
    lacks(page, "This evidence is old")
    path = financial.cases / "en-corvane-2024.json"
    truth = json.loads(path.read_text("utf-8"))
    truth["metrics"][0]["expected"] = 1
    path.write_text(json.dumps(truth))
    page.reload()
    sees(page, "This evidence is old")

    few = financial.root / "few"
    few.mkdir()
    for file in [*financial.cases.glob("en-corvane-2024.*"), *financial.cases.glob("en-alderwick-2024.*")]:
        (few / file.name).write_bytes(file.read_bytes())
    financial.command("replay", "--version", "v2", "--cases", few)
    follow(page, "Cases")
    sees(page, "v1 and v2 ran only 1 of these 32 cases with the same expectations")
    sees_in(page, "thead", "v2 100.0%")
    page.get_by_label("Find a case or tag").fill("corvane-2024")
    page.keyboard.press("Enter")
    sees(page, "1 of 32 cases", "the case changed")
    follow(page, "en-corvane-2024")
    sees(page, "graded against different expectations")
    expect(page.locator(".picture .box.good").first).to_be_visible()


def test_a_stale_page_after_a_hand_edit_is_refused(words):
    page = words.open("review")
    with (words.folder / "SKILL.md").open("a") as file:
        file.write("mine\n")
    edited = files_of(words.folder)
    press(page, "Approve")
    sees_in(page, "[role=alert]", "The live skill is now v3")
    assert files_of(words.folder) == edited
