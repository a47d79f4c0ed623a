import html
import re
import shutil

import pytest

from skillgrow.files.bundled import BUNDLED
from skillgrow.project.project import Project
from tests.dashboard.projects import build


class Page:
    """The app as Streamlit's own test harness runs it."""

    def __init__(self, **params):
        from streamlit.testing.v1 import AppTest

        self.app = AppTest.from_file(BUNDLED / "dashboard" / "app.py", default_timeout=120)
        self.app.query_params.update(params)
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, self.app.exception[0].value
        return self

    @property
    def html(self):
        return "".join(e.proto.body for e in self.app.get("html") if 'class="sg"' in e.proto.body)

    @property
    def text(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.html)).split())

    def widget(self, kind, label):
        [found] = [each for each in getattr(self.app, kind) if each.label == label]
        return found

    def click(self, label):
        self.widget("button", label).click()
        return self.run()


@pytest.fixture(scope="session")
def _built(tmp_path_factory):
    root = tmp_path_factory.mktemp("words")
    build(root)
    return root


@pytest.fixture
def root(_built, tmp_path):
    return shutil.copytree(_built, tmp_path / "project")


@pytest.fixture
def subject(root):
    with Project(root) as project:
        yield project.skill("words")


@pytest.fixture
def bind():
    """Tell the app which address it is served on. Nothing listens there."""
    from streamlit import config

    yield lambda address: config.set_option("server.address", address)
    config.set_option("server.address", None)


@pytest.fixture
def visit(bind, monkeypatch):
    def open_page(root, **params):
        monkeypatch.chdir(root)
        return Page(**params)

    # Streamlit would search every installed package for components, for each page.
    manager = "streamlit.components.v2.component_manager.BidiComponentManager"
    monkeypatch.setattr(f"{manager}.discover_and_register_components", lambda *_, **__: None)
    monkeypatch.delenv("SKILLGROW_DASHBOARD_PASSWORD", raising=False)
    bind("127.0.0.1")
    return open_page
