"""The package as a stranger gets it: installed outside the checkout, with no extras."""

import json
import os
import shutil
import subprocess

import pytest

from tests.release.pages import ROOT

pytestmark = pytest.mark.integration

UV = os.environ.get("UV") or shutil.which("uv") or str(ROOT / "uvw")


def run(*arguments, cwd):
    done = subprocess.run(list(map(str, arguments)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture(params=["wheel", "git URL"])
def programs(request, tmp_path):
    """The bin folder of a new environment that holds the package."""
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        run(UV, "build", "--out-dir", tmp_path / "dist", cwd=ROOT)
        [source] = (tmp_path / "dist").glob("*.whl")
    run(UV, "venv", "env", cwd=tmp_path)
    run(UV, "pip", "install", "--python", "env", source, cwd=tmp_path)
    return tmp_path / "env" / "bin"


def test_it_runs_the_example_and_the_dashboard(programs, browser, tmp_path):
    from tests.dashboard.browser import load, served

    project = tmp_path / "我的 project"
    run(programs / "skillgrow", "init", project, "--example", "financial-pdf", cwd=tmp_path)
    report = json.loads(run(programs / "skillgrow", "evolve", "financial-pdf", "--json", cwd=project))
    assert (report["verdict"], report["version"]) == ("accepted", "v2")
    with served(project, str(programs / "python")) as url, browser.new_page() as page:
        load(page, f"{url}/?page=review")
        assert "v2 is better than v1" in page.inner_text("body")
