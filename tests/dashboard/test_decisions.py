"""What a reviewer can change, and when that is refused."""

from skillgrow.cases import load_cases
from skillgrow.cases.splits import Ledger
from skillgrow.project.corrections import read_corrections
from skillgrow.project.review import shared_notes
from tests.core.kit import HEADER, files_of

NOTE, SHARE = "Note, stored with your decision", "Pass the note to the proposer"


def states(subject):
    return [version.state for version in subject.live.versions.all()]


def test_approve_then_roll_back(visit, root, subject):
    before = files_of(subject.folder)
    page = visit(root, page="review")
    page.widget("text_area", NOTE).set_value("Worth it.")
    assert "v2 is live" in page.click("Approve").text
    assert "alpha" in (subject.folder / "SKILL.md").read_text()
    assert "Worth it." in visit(root, page="versions").text
    assert shared_notes(subject) == [] and not Ledger.read(subject.ledger_path).exposed

    page = visit(root, page="versions", rollback="v1")
    assert "Roll back from v2 to v1?" in page.text and states(subject) == ["past", "live"]
    assert "v1 is live again" in page.click("Roll back").text
    assert files_of(subject.folder) == before


def test_a_note_that_is_passed_on_exposes_the_holdout(visit, root, subject):
    page = visit(root, page="review")
    page.widget("checkbox", SHARE).check()
    assert "Refused: there is no note" in page.click("Reject").text
    page.widget("text_area", NOTE).set_value("Keep fragile.")
    assert "v2 is rejected" in page.click("Reject").text
    assert shared_notes(subject) == ["Keep fragile."]
    assert "fragile" in Ledger.read(subject.ledger_path).exposed


def test_a_browser_that_starts_the_fields_afresh_gets_what_was_entered(visit, root):
    """After a quick Back, it has only their defaults to go by."""
    page = visit(root, page="review")
    page.widget("text_area", NOTE).set_value("Worth it.")
    page.widget("checkbox", SHARE).check()
    page.run()
    assert page.widget("text_area", NOTE).proto.default == "Worth it."
    assert page.widget("checkbox", SHARE).proto.default
    page.widget("text_area", NOTE).set_value("")
    assert page.run().widget("text_area", NOTE).value == ""


def test_approving_after_a_hand_edit_is_refused(visit, root, subject):
    page = visit(root, page="review")
    (subject.folder / "SKILL.md").write_text(HEADER + "mine\n")
    assert "The live skill is now v3" in page.click("Approve").text
    assert (subject.folder / "SKILL.md").read_text() == HEADER + "mine\n"
    assert page.widget("button", "Approve").disabled


def test_approving_what_another_reviewer_rejected_is_refused(visit, root, subject):
    page = visit(root, page="review")
    subject.live.reject("v2")
    assert "Refused: words: v2 was rejected" in page.click("Approve").text
    assert states(subject) == ["live", "rejected"]


def test_approving_on_superseded_evidence_is_refused(visit, root, subject):
    page, runs = visit(root, page="review"), subject.project.store.runs
    later = runs.report("latest").model_copy(update={"run": "later"})
    runs.start("later", "words", "", "{}")
    runs.finish(later, "", "", [])
    subject.live.versions.reconsider(subject.live.versions.get("v2"), "later", "needs_review")
    assert "a later run has tested v2 again" in page.click("Approve").text
    assert states(subject) == ["live", "pending"]


def test_a_rollback_from_a_stale_page_is_refused(visit, root, subject):
    subject.live.apply()
    page = visit(root, page="versions", rollback="v1")
    (subject.folder / "SKILL.md").write_text(HEADER + "mine\n")
    assert "v3 has become live" in page.click("Roll back").text
    assert states(subject) == ["past", "past", "live"]


def test_another_address_is_read_only(visit, bind, root, subject):
    drawn_before = visit(root, page="review")
    bind("0.0.0.0")
    assert "Refused: This dashboard is read-only" in drawn_before.click("Approve").text
    (subject.folder / "SKILL.md").write_text(HEADER + "mine\n")
    views = {"page": "review"}, {"page": "cases", "case": "c1"}, {"page": "cases", "tab": "drafts"}
    for params in (*views, {"page": "traces", "trace": "t1"}):
        page = visit(root, **params)
        assert "read-only" in page.text and page.app.button and all(b.disabled for b in page.app.button)
    assert states(subject) == ["live", "pending"]


def test_one_who_may_only_read_can_start_and_stop_nothing(visit, bind, root, subject):
    bind("0.0.0.0")
    for params in ({"page": "runs", "start": "evolve"}, {"page": "compare", "start": "compare"}):
        page = visit(root, **params)
        assert "This dashboard is read-only." in page.text and not page.app.button
    assert not visit(root, page="review").app.radio
    runs = subject.project.store.runs
    with runs.hold("r2"):
        runs.start("r2", "words", "", "{}")
        assert visit(root, page="runs").widget("button", "Stop").disabled


def test_with_a_password_nothing_is_shown_to_one_who_has_not_given_it(visit, root, monkeypatch):
    monkeypatch.setenv("SKILLGROW_DASHBOARD_PASSWORD", "sesame")
    assert "words" not in visit(root).text


def test_an_expectation_is_corrected(visit, root, subject):
    page = visit(root, page="cases", case="fragile")
    assert "Refused: that is the value" in page.click("Save the correction").text
    page.widget("text_area", "The right value").set_value("no")
    page.widget("text_area", "Why").set_value("It is no word.")
    assert "Corrected expected: yes → no" in page.click("Save the correction").text
    [saved] = read_corrections(subject).corrections
    assert (saved.case, saved.now, saved.note) == ("fragile", "no", "It is no word.")


def test_a_trace_becomes_a_draft_and_the_draft_a_case(visit, root, subject):
    page = visit(root, page="traces", trace="t2").click("Draft a case from this trace")
    assert "Refused: the draft still lacks an expected answer" in page.click("Confirm the case").text
    page.widget("text_area", "Text that the answer must hold, one a line").set_value("Sales\n\nTotal")
    assert "t2 is confirmed" in page.click("Confirm the case").text
    draft, case = load_cases(subject.cases_path).cases
    assert draft.draft and not case.draft
    assert (case.input, [check.value for check in case.checks]) == (
        "Make the sales report. For May. ",
        ["Sales", "Total"],
    )


def test_a_draft_edited_meanwhile_is_not_overwritten(visit, root, subject):
    page, path = visit(root, page="cases", tab="drafts"), subject.cases_path / "t1.yaml"
    path.write_text(edited := path.read_text() + "expected: mine\n")
    assert "the draft has changed" in page.click("Confirm the case").text
    assert path.read_text() == edited
