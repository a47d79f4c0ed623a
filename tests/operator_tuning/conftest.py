import shutil

import pytest

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.sandboxes import open_sandbox


@pytest.fixture
def sandbox():
    if not shutil.which("sh"):
        pytest.skip("needs a POSIX shell")
    return open_sandbox(SandboxConfig())


@pytest.fixture
def repository(tmp_path):
    """A source tree whose "kernel" states its answer and its time, so that no test depends on a clock."""

    def repository(name, answer=42, time=100):
        folder = tmp_path / name
        folder.mkdir()
        (folder / "kernel").write_text(f"ANSWER={answer}; TIME={time}\n")
        (folder / "build.sh").write_text("sh -n kernel && cp kernel built\n")
        (folder / "check.sh").write_text('. ./built; test "$ANSWER" = 42\n')
        (folder / "bench.sh").write_text('. ./built; echo "large: ${STRATEGY_TIME:-$TIME} us"\n')
        return folder

    return repository


@pytest.fixture
def steps():
    return {"build": "sh build.sh", "check": "sh check.sh", "benchmark": "sh bench.sh", "rounds": 2}
