"""The package as a stranger gets it: installed outside the checkout, with no extras."""

import json
import os
import shutil
import socket
import subprocess
import time
import urllib.request

import psutil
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


def test_it_runs_the_example_and_the_dashboard(programs, tmp_path):
    project = tmp_path / "我的 project"
    run(programs / "skillgrow", "init", project, "--example", "financial-pdf", cwd=tmp_path)
    report = json.loads(run(programs / "skillgrow", "evolve", "financial-pdf", "--json", cwd=project))
    assert (report["verdict"], report["version"]) == ("accepted", "v2")
    assert "financial-pdf" in first_page(programs / "skillgrow", project)


def first_page(skillgrow, project):
    from playwright.sync_api import sync_playwright

    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    server = psutil.Popen([skillgrow, "dashboard", "--port", str(port)], cwd=project)
    try:
        wait_for(f"http://127.0.0.1:{port}", server)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(f"http://127.0.0.1:{port}")
            page.get_by_text("v2").first.wait_for(timeout=120_000)
            return page.inner_text("body")
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()


def wait_for(address, server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(240):
        assert server.poll() is None, "the dashboard ended"
        try:
            direct.open(address, timeout=5).close()
            return
        except OSError:
            time.sleep(0.5)
    raise TimeoutError(address)
