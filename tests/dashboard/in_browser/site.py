"""The served project, and a reader's moves in it."""

import re
import shutil
import time
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect

from skillgrow.project.project import Project
from tests.dashboard.browser import load

NOTE = "Note, stored with your decision"


class Site:
    def __init__(self, root, url, context, cli):
        self.root, self.url, self._context, self._cli = root, url, context, cli
        self.requested = []

    def holding(self, project, skill):
        shutil.copytree(project, self.root, dirs_exist_ok=True)
        self.skill, self.folder = skill, self.root / "skills" / skill
        self.cases = self.root / "replay_cases" / skill
        return self

    def open(self, name="skills", width=1366, **params):
        page = self._context.new_page()
        page.set_viewport_size({"width": width, "height": 768})
        page.on("request", lambda request: self.requested.append(request.url))
        load(page, f"{self.url}/?{urlencode({'page': name} | params)}")
        return page

    def command(self, verb, *arguments):
        return self._cli(verb, self.skill, *arguments, cwd=self.root)

    @contextmanager
    def subject(self):
        with Project(self.root) as project:
            yield project.skill(self.skill)

    def report(self):
        with Project(self.root) as project:
            return project.store.runs.report("latest")

    def stop_work(self):
        """What a failed test left running must not write into the next test's project."""
        with Project(self.root) as project:
            while running := [run for run in project.store.runs.all() if run.state == "running"]:
                project.store.runs.request_stop(running[0].id)
                time.sleep(0.2)

    def states(self):
        with self.subject() as subject:
            return [version.state for version in subject.live.versions.all()]


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def open_edit(page, number):
    numbered = re.compile(rf"^{number}\. ")
    page.locator(".list a").get_by_text(numbered).click()
    expect(page.locator("p > b", has_text=numbered)).to_be_visible()


def unfold(page, title):
    """Return when it is fully open. Until then its contents move, and a click may miss."""
    page.get_by_text(title).click()
    page.wait_for_function(
        "part => part.open && !part.getAnimations().length",
        arg=page.locator("details", has_text=title).element_handle(),
    )


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def press(page, name):
    button(page, name).click()


def sees(page, *texts):
    for text in texts:
        expect(page.locator(".sg").get_by_text(text).first).to_be_visible()


def sees_in(page, selector, text):
    """Parts of the page before stay for a moment, so the selector may match more than it will."""
    expect(page.locator(selector, has_text=text).first).to_be_visible()


def lacks(page, text):
    expect(page.get_by_text(text)).to_have_count(0)


def choose(page, label, option):
    """In a drop-down list."""
    field = page.get_by_role("combobox", name=label)
    field.click()
    field.fill(option)
    page.get_by_role("option", name=option).first.click()


def finish(page):
    """Start the work on offer, and wait for its end."""
    sees(page, "What it may cost")
    press(page, "Start")
    expect(page.get_by_text("The run has finished.")).to_be_visible(timeout=600_000)
