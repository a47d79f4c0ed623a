"""What is said when the system will not let bubblewrap start. A script stands in for it."""

import os
import shutil

import pytest

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.records import Command
from skillgrow.sandboxes import open_sandbox


@pytest.mark.skipif(not shutil.which("prlimit"), reason="needs Linux")
@pytest.mark.parametrize(
    ("said", "remedy"),
    [
        ("setting up uid map: Permission denied", "AppArmor"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "AppArmor"),
        ("No permissions to create a new namespace", "docker"),
    ],
)
def test_the_remedy_fits_the_refusal(tmp_path, monkeypatch, said, remedy):
    (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {said}' >&2\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(HarnessError, match=f"{said}\n.*{remedy}"):
        open_sandbox(SandboxConfig(type="bubblewrap")).run(Command(argv=("true",), workdir=tmp_path))
