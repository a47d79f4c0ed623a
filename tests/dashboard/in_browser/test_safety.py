"""Users' text stays text, and a password names the reviewer."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from skillgrow.project.project import Project
from tests.dashboard.browser import load, served
from tests.dashboard.in_browser.site import follow, press, unfold
from tests.dashboard.projects import HOSTILE, build

pytestmark = pytest.mark.integration


def test_markup_stays_text_and_the_address_follows_the_page(tmp_path, site):
    run = build(tmp_path, HOSTILE).report.run
    page = site.holding(tmp_path, "words").open()
    page.evaluate("window.notReloaded = true")
    follow(page, "Cases")
    page.get_by_label("Find a case or tag").fill("c0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 of 11 cases")).to_be_visible()
    follow(page, f"c0{HOSTILE}")
    unfold(page, "Correct a wrong expectation")
    expect(page.get_by_label("The right value")).to_have_value(f"yes {HOSTILE}")
    page.go_back()
    expect(page.get_by_label("Find a case or tag")).to_have_value("c0")
    follow(page, "中文")
    expect(page.get_by_label("查找用例或标签")).to_have_value("c0")
    assert page.evaluate("window.notReloaded")

    for query in ("review", "traces", "traces&trace=t1", "cases&tab=drafts", f"runs&run={run}"):
        load(page, f"{site.url}/?page={query}")
        expect(page.locator("body")).to_contain_text('<img src="/leak.png">')
        assert page.locator("img").count() == 0 and "leak" not in page.title()
    with page.expect_download() as download:
        press(page, "Export HTML")
    assert "&lt;img src=" in Path(download.value.path()).read_text("utf-8")


def test_a_password_names_the_reviewer(root, browser):
    with served(root, SKILLGROW_DASHBOARD_PASSWORD="sesame") as url:
        credentials = {"username": "li", "password": "sesame"}
        page = browser.new_page(http_credentials=credentials, locale="zh-CN")
        load(page, f"{url}/?page=review")
        press(page, "驳回")
        expect(page.get_by_text("v2 已驳回")).to_be_visible()
        page.close()
    with Project(root) as project:
        assert project.store.versions("words").events()[-1].actor == "li"
