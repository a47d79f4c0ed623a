"""Every page on a phone, and Review in Chinese."""

import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.browser import load
from tests.dashboard.in_browser.site import follow, open_edit, press, sees

pytestmark = pytest.mark.integration

PHONE = 390
OUT_OF_SIGHT = """() => [...document.querySelectorAll(".sg a, button, input")]
    .filter((each) => !each.closest(".scroll") && each.getBoundingClientRect().right > innerWidth)
    .map((each) => each.outerHTML)"""
OUR_TEXT = """() => {
    const page = document.querySelector("[data-testid=stMain]").cloneNode(true);
    page.querySelectorAll(".diff, pre, .value, style, script").forEach((each) => each.remove());
    const texts = [], walker = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) texts.push(walker.currentNode.data);
    return texts.join("\\n");
}"""
QUOTED = re.compile(r'"[^"\n]*["…]|“[^”\n]*[”…]|`[^`]*`|skillgrow [ -~]+')
ENGLISH = re.compile(r"[A-Za-z]{2,},? [A-Za-z]{2,}")


def test_every_page_fits_a_phone(financial):
    financial.command("apply")
    page = financial.open(width=PHONE)
    run, pdf = financial.report().run, "en-corvane-2024"
    views = [f"cases&case={pdf}", f"cases&tab=teach&document={pdf}.pdf&figure=3", f"runs&run={run}"]
    for query in ("skills", "review", "compare", "runs&start=evolve", *views, "cases"):
        load(page, f"{financial.url}/?page={query}")
        assert page.evaluate(OUT_OF_SIGHT) == [], query
    expect(page.get_by_role("combobox")).to_have_count(4)
    assert min(each.bounding_box()["width"] for each in page.get_by_role("combobox").all()) > 70
    follow(page, "Versions")
    sees(page, "Roll back to this")
    assert page.evaluate(OUT_OF_SIGHT) == []


def english_on_review(site, *theirs):
    """Any two English words in a row, apart from quotations and `theirs`, which a model or a user wrote."""
    page, texts = site.open("review", lang="zh"), []
    for number in range(1, len(site.report().edits) + 1):
        open_edit(page, number)
        texts.append(page.evaluate(OUR_TEXT))
    page.get_by_role("radiogroup").get_by_text("去掉").click()
    follow(page, "作为新版本测量")
    sees(page, "可能的花费")
    texts.append(page.evaluate(OUR_TEXT))
    page.get_by_text("把备注传给补丁生成器").click()
    press(page, "驳回")
    sees(page, "未执行")
    texts.append(page.evaluate(OUR_TEXT))
    page.get_by_text("把备注传给补丁生成器").click()
    press(page, "驳回")
    sees(page, "驳回了 v2")
    text = QUOTED.sub("", "\n".join([*texts, page.evaluate(OUR_TEXT)]))
    return {words for words in ENGLISH.findall(text) if not any(words in each for each in theirs)}


def test_review_of_the_financial_example_is_all_in_chinese(financial):
    assert english_on_review(financial) == set()


def test_review_of_a_noisy_skill_is_in_chinese_apart_from_what_the_model_wrote(noisy):
    report = noisy.report()
    written = [f"{each.summary} {each.cause.replace('_', ' ')}" for each in report.diagnoses]
    assert english_on_review(noisy, *written, report.diff) == set()
