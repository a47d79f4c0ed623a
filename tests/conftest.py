import json
import shutil
from dataclasses import dataclass
from importlib.util import find_spec

import pytest

from skillgrow.cli import main
from skillgrow.project.host import AGENT_VARIABLES

# Playwright is in the `browser` group, which the README's test command does not install.
collect_ignore = [] if find_spec("playwright") else ["dashboard/in_browser"]


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "user-cache"))


@pytest.fixture(autouse=True)
def _outside_any_agent(monkeypatch):
    """The tests may be started by a coding agent, whose transcript they must not read."""
    for name in AGENT_VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def browser():
    """One for all the tests, since Playwright cannot be started twice in a thread."""
    from playwright.sync_api import expect

    from tests.dashboard.browser import chromium

    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=60_000)
    with chromium() as running:
        yield running


@pytest.fixture
def no_agents(monkeypatch):
    """With a coding agent on PATH, the next step is to set it up."""
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name in ("claude", "codex") else which(name))


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command line in this process, by default in the test's own folder."""

    def run(*arguments, cwd=tmp_path):
        monkeypatch.chdir(cwd)
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Ran(ended.value.code or 0, *capsys.readouterr())

    return run
