"""The real server and a real browser, for the integration tests and the benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright


@contextmanager
def served(root: Path, python: str = sys.executable, **variables: str) -> Iterator[str]:
    """`skillgrow dashboard` on a free loopback port. Yields its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [python, "-m", "skillgrow", "dashboard", "--port", str(port)]
    with subprocess.Popen(command, cwd=root, env=os.environ | variables, stdout=subprocess.DEVNULL) as server:
        try:
            _wait_for(port, server)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            try:
                server.wait(30)
            finally:
                server.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def load(page: Page, url: str) -> None:
    """Return when the app's script has drawn its last element."""
    page.goto(url)
    page.wait_for_selector("#drawn", state="attached", timeout=120_000)


def _wait_for(port: int, server: subprocess.Popen[bytes]) -> None:
    """The command binds its port once to try it, so one answer is not enough."""
    deadline, answers = time.monotonic() + 120, 0
    while answers < 2:
        assert server.poll() is None and time.monotonic() < deadline, "the dashboard did not start"
        with socket.socket() as client:
            answers += client.connect_ex(("127.0.0.1", port)) == 0
        time.sleep(0.2)
