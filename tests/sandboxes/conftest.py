import shutil
import sys

import pytest

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.records import Command
from skillgrow.sandboxes import open_sandbox

REAL = [pytest.param(name, marks=pytest.mark.integration) for name in ("bubblewrap", "docker")]


@pytest.fixture(scope="package")
def engine():
    pytest.importorskip("docker")
    from tests.sandboxes.engine import NoEngine, private_engine

    try:
        with private_engine() as client:
            yield client
    except NoEngine as reason:
        pytest.skip(str(reason))


class Bench:
    """One kind of sandbox, and a folder to run commands in."""

    def __init__(self, request, tmp_path):
        self.config = SandboxConfig(type=request.param)
        if request.param == "docker":
            request.getfixturevalue("engine")
            from tests.sandboxes.engine import DOCKER

            self.config = DOCKER
        elif request.param == "bubblewrap" and not shutil.which("bwrap"):
            pytest.skip("bubblewrap is not installed")
        self.workdir = tmp_path / "work"
        self.workdir.mkdir()

    def sandbox(self, **settings):
        return open_sandbox(self.config.model_copy(update=settings))

    def command(self, script, **fields):
        return Command(argv=(sys.executable, "-c", script), **{"workdir": self.workdir} | fields)

    def python(self, script, settings=None, **fields):
        return self.sandbox(**settings or {}).run(self.command(script, **fields))


@pytest.fixture(params=["process", *REAL])
def every(request, tmp_path):
    return Bench(request, tmp_path)


@pytest.fixture(params=REAL)
def real(request, tmp_path):
    return Bench(request, tmp_path)
