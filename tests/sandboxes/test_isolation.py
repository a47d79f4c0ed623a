"""What bubblewrap and Docker keep from a script. Each refusal is shown beside the same act succeeding."""

import socket
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import pytest

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.records import Command
from skillgrow.sandboxes import open_sandbox
from skillgrow.sandboxes.mounts import access_to, plan_mounts
from tests.sandboxes.test_commands import SLEEP, eventually, running

only_bubblewrap = pytest.mark.parametrize("real", ["bubblewrap"], indirect=True)
only_docker = pytest.mark.parametrize("real", ["docker"], indirect=True)


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "tools" / "project"
    for name in (
        *("skillgrow.toml", "skills/s/SKILL.md", "replay_cases/s/input.txt", "replay_cases/s/truth.csv"),
        *(".skillgrow/store.db", "workspaces/mine/own.txt", "workspaces/other/out.txt", "../compiler"),
    ):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("text")
    monkeypatch.chdir(root)
    return root


def openable(bench, paths, mode, **fields):
    script = f"""
for path in {[str(path) for path in paths]}:
    try:
        with open(path, {mode!r}) as file:
            if file.writable() or file.read():
                print(path)
    except OSError:
        pass
"""
    done = bench.python(script, **fields)
    assert done.exit_code == 0, done.stderr
    return {Path(line).name for line in done.stdout.splitlines()}


@pytest.mark.parametrize("under_a_shown_folder", [False, True])
def test_truth_store_and_other_executions_are_out_of_sight(real, project, under_a_shown_folder):
    files = [path for path in project.parent.rglob("*") if path.is_file()]
    readable = (project / "skills/s", project / "replay_cases/s/input.txt")
    readable += (project.parent,) * under_a_shown_folder
    fields = {"workdir": project / "workspaces/mine", "readable": readable}
    tools = {"compiler"} if under_a_shown_folder else set()
    assert openable(real, files, "r", **fields) == {"SKILL.md", "input.txt", "own.txt"} | tools
    new = [project / "skills/s/new", project / "in-project", Path("/in-root"), Path("/usr/in-usr")]
    written = openable(real, new, "w", **fields) | openable(real, files, "r+", **fields)
    assert written - {"in-project"} == {"own.txt"}  # Under /tmp, that name is in the private /tmp.
    assert not any(path.exists() for path in new)


def test_an_input_inside_the_folder_is_read_only_too(real):
    for name in ("input", "draft"):
        (real.workdir / name).write_text("text")
    assert openable(real, ["input", "draft"], "a", readable=(real.workdir / "input",)) == {"draft"}


def test_a_link_to_a_shown_folder_does_not_uncover_the_project(real, project, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(project.parent)
    paths = [link / "compiler", link / "project/replay_cases/s/truth.csv"]
    assert openable(real, paths, "r", readable=(link,)) == {"compiler"}


def test_a_link_planted_in_the_folder_is_not_followed(real, project):
    link = real.workdir / "input"
    link.symlink_to(project / "replay_cases/s/truth.csv")
    assert openable(real, [link], "r", readable=(link,)) == set()


def test_a_named_file_can_be_hidden(real, project):
    paths, fields = [project.parent / "compiler"], {"readable": (project.parent,)}
    assert openable(real, paths, "r", **fields) == {"compiler"}
    assert openable(real, paths, "r", settings={"hidden": (str(paths[0]),)}, **fields) == set()


@pytest.mark.parametrize("network", [False, True])
def test_loopback_is_reached_only_where_allowed(real, network):
    with socket.create_server(("127.0.0.1", 0)) as server:
        done = real.python(
            f"import socket; socket.create_connection({server.getsockname()})", {"network": network}
        )
    assert done.exit_code == (0 if network else 1)
    assert ("ConnectionRefusedError" in done.stderr) != network


def test_only_named_devices_are_there(real):
    device = next((path for path in ("/dev/fuse", "/dev/loop-control") if Path(path).exists()), None)
    if device is None:
        pytest.skip("this machine has no device to spare")
    script = f"import pathlib; print(pathlib.Path({device!r}).is_char_device())"
    assert real.python(script).stdout == "False\n"
    assert real.python(script, {"devices": (device,)}).stdout == "True\n"


def test_a_mistyped_path_is_named(real, tmp_path):
    with pytest.raises(HarnessError, match=r"toolchian.*does not exist"):
        real.python("", {"readable": (str(tmp_path / "toolchian"),)})


def test_nothing_is_left_behind(real, request, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    assert real.python("open('/tmp/litter', 'w')").exit_code == 0
    assert real.python(SLEEP, timeout=0.3).limit == "time"
    assert not any((tmp_path / "temp").iterdir())
    if real.config.type == "docker":
        assert not request.getfixturevalue("engine").containers.list(all=True)


def test_a_script_does_not_outlive_a_killed_skillgrow(real, request, monkeypatch):
    mark = f"mark-{real.workdir}"
    command = Command(argv=(sys.executable, "-c", SLEEP, mark), workdir=real.workdir, timeout=600)
    # Docker's backstop is the limit plus a grace. Here it is cut short, so that only the backstop can act.
    script = f"""
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.records import Command
from skillgrow.sandboxes import docker, open_sandbox
docker._GRACE_SECONDS = -590
open_sandbox(SandboxConfig.model_validate_json({real.config.model_dump_json()!r})).run(
    Command.model_validate_json({command.model_dump_json()!r}))
"""
    monkeypatch.setenv("TMPDIR", str(real.workdir.parent))
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        started = eventually(lambda: any(p.info["cmdline"][1] == "-c" for p in running(mark)))
        parent.kill()
    assert started
    assert eventually(lambda: not running(mark))
    if real.config.type == "docker":
        later = time.time() + 60
        monkeypatch.setattr(time, "time", lambda: later)
        real.python("")
        assert not request.getfixturevalue("engine").containers.list(all=True)


@pytest.mark.integration
@only_bubblewrap
def test_this_python_and_its_packages_work_inside(real):
    done = real.python("import pydantic, skillgrow.errors, sys; print(sys.prefix)")
    assert done.stdout == f"{sys.prefix}\n", done.stderr


@pytest.mark.integration
@only_bubblewrap
@pytest.mark.parametrize("place", [".venv", "."])
def test_an_environment_inside_the_project_shows_none_of_it(real, project, place, monkeypatch):
    prefix = project / place
    venv.create(prefix, symlinks=True)
    monkeypatch.setattr(sys, "prefix", str(prefix))
    monkeypatch.setattr(sys, "executable", str(prefix / "bin/python"))
    assert real.python("import sys; print(sys.prefix)").stdout == f"{prefix}\n"
    assert openable(real, [prefix / "pyvenv.cfg", project / "replay_cases/s/truth.csv"], "r") == {
        "pyvenv.cfg"
    }


@pytest.mark.integration
@only_bubblewrap
def test_a_program_outside_the_sandbox_says_how_to_let_it_in(real, tmp_path):
    tool = tmp_path / "tool"
    tool.write_text("#!/bin/sh\necho ran")
    tool.chmod(0o755)
    command = Command(argv=(str(tool),), workdir=real.workdir)
    with pytest.raises(HarnessError, match="`readable`"):
        real.sandbox().run(command)
    assert real.sandbox(readable=(str(tool),)).run(command).stdout == "ran\n"


@pytest.mark.integration
@only_docker
def test_a_missing_image_says_how_to_get_it(real):
    with pytest.raises(HarnessError, match="docker pull absent"):
        real.python("", {"image": "absent"})


def test_a_bubblewrap_that_cannot_start_is_not_a_failed_script(tmp_path, monkeypatch):
    for name in ("bwrap", "prlimit"):
        (tmp_path / name).write_text("#!/bin/sh\necho 'bwrap: no permission' >&2; exit 1")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HarnessError, match="no permission"):
        open_sandbox(SandboxConfig(type="bubblewrap")).run(Command(argv=(sys.executable,), workdir=tmp_path))


def test_the_deepest_mount_decides(project):
    workdir = project / "workspaces/mine"
    mounts = plan_mounts(SandboxConfig(), [project.parent, project, project / "skills/s"], workdir)
    assert access_to(project.parent / "compiler", mounts) == "read"
    assert access_to(project / "replay_cases/s/truth.csv", mounts) == "none"
    assert access_to(project / "skills/s/SKILL.md", mounts) == "read"
    assert access_to(workdir / "own.txt", mounts) == "write"
