"""One browser and one server for all these tests. Each test puts its own project in the server's folder."""

import contextlib
import io

import pytest

from skillgrow.cli import main
from skillgrow.files.writing import remove_tree
from skillgrow.project.project import Project
from tests.dashboard import replies
from tests.model_server import ModelServer


def pytest_collection_modifyitems(items):
    """A move can race with Streamlit's redrawing, so a test in the browser gets a second try."""
    for item in items:
        if "site" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=1))


def run(root, *arguments):
    with (
        contextlib.chdir(root),
        contextlib.redirect_stdout(io.StringIO()),
        pytest.raises(SystemExit) as ended,
    ):
        main(list(arguments))
    assert not ended.value.code


@pytest.fixture(scope="session")
def context(browser):
    shared = browser.new_context(viewport={"width": 1366, "height": 768})
    shared.set_default_timeout(60_000)
    return shared


@pytest.fixture(scope="session")
def _server(browser, tmp_path_factory):
    from tests.dashboard.browser import served

    root = tmp_path_factory.mktemp("served").resolve()
    (root / "skillgrow.toml").touch()
    with served(root, XDG_CACHE_HOME=str(tmp_path_factory.getbasetemp() / "user-cache")) as url:
        yield root, url


@pytest.fixture
def site(_server, context, cli):
    """Fails the test if a page asks for anything but the app's own files, or shows an exception."""
    from tests.dashboard.in_browser.site import Site

    root, url = _server
    opened = Site(root, url, context, cli)
    yield opened
    crashed = [page.url for page in context.pages if page.locator("[data-testid=stException]").count()]
    for page in context.pages:
        page.close()
    opened.stop_work()
    for entry in root.iterdir():
        remove_tree(entry) if entry.is_dir() else entry.unlink()
    ours = ("http://127.0.0.1:", "data:", "blob:")
    assert [url for url in opened.requested if not url.startswith(ours) or url.endswith("/leak.png")] == []
    assert not crashed


@pytest.fixture(scope="session")
def _financial(browser, tmp_path_factory):
    root = tmp_path_factory.mktemp("financial")
    run(root, "init", ".", "--example", "financial-pdf")
    run(root, "evolve", "financial-pdf")
    return root


@pytest.fixture
def financial(site, _financial):
    """The financial example, in which v2 waits."""
    return site.holding(_financial, "financial-pdf")


@pytest.fixture(scope="session")
def _model_server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def model(_model_server):
    script = _model_server.script = replies.Model()
    _model_server.requests.clear()
    yield _model_server
    script.may_answer.set()


@pytest.fixture(scope="session")
def _noisy(browser, _model_server, tmp_path_factory):
    for budget in range(16, 40, 2):  # The least that finds both edits leaves too little for their proof.
        root = tmp_path_factory.mktemp("noisy")
        replies.make_project(root, _model_server.url)
        _model_server.script = replies.Model()
        run(root, "evolve", "replies", "--budget", str(budget), "--yes")
        with Project(root) as project:
            report = project.store.runs.report("latest")
        if len(report.edits) == 2:
            break
    assert (report.verdict, len(report.edits)) == ("needs_review", 2), report.reason
    return root


@pytest.fixture
def noisy(site, _noisy, model):
    """A skill that a model runs and grades, in which v2 waits, unproven for want of budget."""
    return site.holding(_noisy, "replies")


@pytest.fixture
def words(site, _built):
    return site.holding(_built, "words")
