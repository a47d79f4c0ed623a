"""A reviewer's whole path, in Chromium."""

import io
import shutil
from pathlib import Path

import pytest
from PIL import Image

from skillgrow.project.project import Project
from tests.core.kit import files_of
from tests.dashboard.projects import HOSTILE, build

expect = pytest.importorskip("playwright.sync_api").expect

from tests.dashboard.browser import chromium, load, served  # noqa: E402

pytestmark = [
    pytest.mark.integration,
    pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH"),
]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def tab(browser):
    """Opens tabs at laptop width, and fails the test if one asks for anything but the app's own files."""
    requested, contexts = [], []

    def open_tab(url, **options):
        contexts.append(browser.new_context(viewport={"width": 1366, "height": 768}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("request", lambda request: requested.append(request.url))
        load(page, url)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    ours = ("http://127.0.0.1:", "data:", "blob:")
    assert [url for url in requested if not url.startswith(ours) or url.endswith("/leak.png")] == []


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_evolve_review_approve_and_roll_back(cli, tmp_path, tab):
    cli("init", ".", "--example", "financial-pdf")
    assert cli("evolve", "financial-pdf", "--json").json["verdict"] == "accepted"
    skill = tmp_path / "skills" / "financial-pdf"
    before = files_of(skill)
    with served(tmp_path) as url:
        page, stale = tab(url), tab(f"{url}/?page=review")
        follow(page, "Review")
        expect(page.get_by_text("v2 is better than v1")).to_be_visible()

        box = page.locator(".picture .box.bad")
        expect(box).to_be_visible()
        inside = Image.open(io.BytesIO(box.screenshot())).convert("L")
        width, height = inside.size
        assert inside.crop((3, 3, width - 3, height - 3)).getextrema()[0] < 128, "there is no ink in the box"

        page.get_by_label("Note, stored with your decision").fill("Read and agreed.")
        press(page, "Approve")
        expect(page.get_by_text("v2 is live.")).to_be_in_viewport()
        approved = files_of(skill)
        assert approved["rules/concepts.yaml"] != before["rules/concepts.yaml"]

        press(stale, "Approve")
        expect(stale.get_by_role("alert")).to_contain_text("v2 is already live")

        follow(page, "Versions")
        expect(page.get_by_text("Read and agreed.")).to_be_visible()
        follow(page, "Roll back to this")
        expect(page.get_by_text("Roll back from v2 to v1?")).to_be_visible()
        assert files_of(skill) == approved
        press(page, "Roll back")
        expect(page.get_by_text("v1 is live again.")).to_be_visible()
        assert files_of(skill) == before

        follow(page, "Cases")
        follow(page, "en-corvane-2024")
        expect(page.locator(".picture .box.good").first).to_be_visible()
        expect(page.get_by_text("Quality decision: accepted")).to_be_visible()
        follow(page, "Markdown")
        expect(
            page.locator("pre", has_text="| ---").or_(page.locator("pre", has_text="|---"))
        ).to_be_visible()


def test_a_stale_page_after_a_hand_edit_is_refused(root, subject, tab):
    with served(root) as url:
        page = tab(f"{url}/?page=review")
        with (subject.folder / "SKILL.md").open("a") as file:
            file.write("mine\n")
        edited = files_of(subject.folder)
        press(page, "Approve")
        expect(page.get_by_role("alert")).to_contain_text("the live skill is now v3 (hand edit)")
        assert files_of(subject.folder) == edited


def test_markup_stays_text_and_the_address_follows_the_page(tmp_path, tab):
    run = build(tmp_path, HOSTILE).report.run
    with served(tmp_path) as url:
        page = tab(url)
        page.evaluate("window.notReloaded = true")
        follow(page, "Cases")
        page.get_by_label("Find a case or tag").fill("c0")
        page.keyboard.press("Enter")
        expect(page.get_by_text("1 of 11 cases")).to_be_visible()
        follow(page, f"c0{HOSTILE}")
        page.get_by_text("Correct a wrong expectation").click()
        expect(page.get_by_label("The right value")).to_have_value(f"yes {HOSTILE}")
        page.go_back()
        expect(page.get_by_label("Find a case or tag")).to_have_value("c0")
        follow(page, "中文")
        expect(page.get_by_label("查找用例或标签")).to_have_value("c0")
        assert page.evaluate("window.notReloaded")

        for query in ("review", "traces", "traces&trace=t1", "cases&tab=drafts", f"runs&run={run}"):
            load(page, f"{url}/?page={query}")
            expect(page.locator("body")).to_contain_text('<img src="/leak.png">')
            assert page.locator("img").count() == 0 and "leak" not in page.title()
        with page.expect_download() as download:
            press(page, "Export HTML")
        assert "&lt;img src=" in Path(download.value.path()).read_text("utf-8")


def test_a_password_names_the_reviewer(root, tab):
    with served(root, SKILLGROW_DASHBOARD_PASSWORD="sesame") as url:
        credentials = {"username": "li", "password": "sesame"}
        page = tab(f"{url}/?page=review", http_credentials=credentials, locale="zh-CN")
        press(page, "驳回")
        expect(page.get_by_text("v2 已驳回")).to_be_visible()
    with Project(root) as project:
        assert project.store.versions("words").events()[-1].actor == "li"


def test_progress_moves_by_itself_and_a_draft_takes_files(root, subject, tab, tmp_path):
    runs = subject.project.store.runs
    with served(root) as url:
        page = tab(f"{url}/?page=runs")
        with runs.hold("r2"):
            runs.start("r2", "words", "", "{}")
            expect(page.get_by_text("Stage: starting")).to_be_visible()
        expect(page.get_by_text("skillgrow evolve words --resume")).to_be_visible()

        follow(page, "Cases")
        follow(page, "Drafts")
        (tmp_path / "sales.csv").write_text("1,2\n")
        with page.expect_response(lambda response: "upload_file" in response.url):
            page.locator("input[type=file]").set_input_files(tmp_path / "sales.csv")
        page.get_by_label("The exact answer").fill("3")
        press(page, "Confirm the case")
        expect(page.get_by_text("t1 is confirmed")).to_be_visible()
    assert (subject.cases_path / ".inputs" / "t1" / "sales.csv").read_text() == "1,2\n"
