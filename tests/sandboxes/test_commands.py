"""What every sandbox does for a command, and the limits that it holds it to."""

import json
import pickle
import subprocess
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.records import Command
from skillgrow.sandboxes import interrupt_all, open_sandbox

SLEEP = "import time; time.sleep(600)"


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def running(mark):
    return [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or ())]


def test_input_output_files_and_exit_code(every):
    script = (
        "import sys; t = input(); print(t); sys.stderr.write('e'); open('out', 'w').write(t); sys.exit(7)"
    )
    done = pickle.loads(pickle.dumps(every.sandbox())).run(every.command(script, stdin="营业收入\n"))
    assert (done.exit_code, done.stdout.strip(), done.stderr, done.limit) == (7, "营业收入", "e", None)
    assert [(p.name, p.read_text("utf-8")) for p in every.workdir.iterdir()] == [("out", "营业收入")]


def test_large_input_need_not_be_read_and_output_need_not_be_text(every):
    done = every.python("import os; os.write(1, b'a\\xff')", stdin="x" * 3_000_000)
    assert (done.exit_code, done.stdout) == (0, "a\ufffd")


def test_only_named_variables_get_in(every, monkeypatch):
    monkeypatch.setenv("A_SECRET", "1")
    monkeypatch.setenv("NAMED", "2")
    script = "import json, os; open(os.path.expanduser('~/x'), 'w'); print(json.dumps(dict(os.environ)))"
    env = json.loads(every.python(script, {"env": ("NAMED",)}, env={"LD_GIVEN": "3"}).stdout)
    assert (env.get("A_SECRET"), env["NAMED"], env["LD_GIVEN"]) == (None, "2", "3")
    assert not any(every.workdir.iterdir())


def test_a_missing_program_is_not_the_skills_fault(every):
    with pytest.raises(HarnessError, match="cannot start no-such-program"):
        every.sandbox().run(Command(argv=("no-such-program",), workdir=every.workdir))


def test_a_script_that_exits_127_is(every):
    assert every.python("raise SystemExit(127)").exit_code == 127


@pytest.mark.parametrize(
    ("limit", "settings", "script"),
    [
        ("time", {"timeout": 0.5}, "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)"),
        ("memory", {"memory_mb": 64}, "held = b'x' * (200 << 20)"),
        ("output", {"output_mb": 1}, "print('x' * (3 << 20))"),
        ("disk", {"disk_mb": 1}, "[open(str(n), 'w').write('x' * 900_000) for n in range(3)]"),
    ],
)
def test_limits_end_the_command(every, limit, settings, script):
    done = every.python(f"{script}\n{SLEEP}", {"timeout": 60} | settings)
    assert (done.limit, done.exit_code != 0) == (limit, True)
    assert len(done.stdout) <= 1 << 20


def test_processes_are_capped(every):
    start = "threading.Thread(target=time.sleep, args=[600], daemon=True).start()"
    script = f"import threading, time\nfor _ in range(40): {start}"
    done = every.python(f"{script}\n{SLEEP}", {"processes": 16, "timeout": 60})
    assert done.limit == "processes" or "can't start new thread" in done.stderr


def test_children_end_with_the_command(every):
    mark = uuid.uuid4().hex
    detach = every.sandbox().isolates  # Only a real sandbox can catch a daemon that is quick enough.
    child = f"[sys.executable, '-c', {SLEEP!r}, {mark!r}]"
    done = every.python(f"import subprocess, sys; subprocess.Popen({child}, start_new_session={detach})")
    assert (done.exit_code, done.limit) == (0, None)
    assert eventually(lambda: not running(mark))


def test_an_interrupted_command_has_no_result_and_no_survivors(every):
    mark = uuid.uuid4().hex
    child = f"[sys.executable, '-c', {SLEEP!r}, {mark!r}]"
    script = f"import subprocess, sys; subprocess.Popen({child}, start_new_session=True)\n{SLEEP}"
    with ThreadPoolExecutor() as pool:
        future = pool.submit(every.python, script)
        assert eventually(lambda: running(mark))
        assert eventually(lambda: interrupt_all() or future.done())
    assert isinstance(future.exception(), HarnessError)
    assert eventually(lambda: not running(mark))


def test_a_wrapped_server_answers_line_by_line(every):
    server = every.command("import sys\nfor line in sys.stdin: print(line.upper(), end='', flush=True)")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with (
        every.sandbox().wrap(server) as wrapped,
        subprocess.Popen(wrapped.argv, env=wrapped.env, cwd=wrapped.workdir, **pipes) as process,
    ):
        for word in ("one\n", "two\n"):
            process.stdin.write(word)
            assert process.stdout.readline() == word.upper()
    assert process.returncode == 0


@pytest.mark.parametrize("kind", ["bubblewrap", "docker"])
def test_a_missing_sandbox_is_an_error_and_nothing_runs(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent.sock")
    with pytest.raises(HarnessError, match=f"(?i){kind}"):
        open_sandbox(SandboxConfig(type=kind)).run(Command(argv=("/bin/sh", "-c", ">ran"), workdir=tmp_path))
    assert not (tmp_path / "ran").exists()
