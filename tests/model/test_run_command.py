import io
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from skillgrow.errors import InputError
from skillgrow.runners.agent.rules import AllowRules
from tests import model_server as ms

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs sh and signals")


@pytest.fixture
def run(cli, server, make_skill, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_skill()
    Path("skillgrow.toml").write_text(f'[models.default]\nname = "m"\nbase_url = "{server.url}"\n')

    def command(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return cli("run", "greet", *arguments)

    return command


def test_the_answer_is_streamed_alone_and_the_steps_go_to_standard_error(run, server):
    Path("guest.txt").write_text("Zoe")
    server.inject(ms.call("read", path="guest.txt"), "Bonjour \x1b[2J[bold]Zoe")
    done = run("Greet the guest.")
    assert (done.code, done.out) == (0, "Bonjour [2J[bold]Zoe\n")
    assert "> read guest.txt" in done.err
    assert all(request.body["stream"] for request in server.requests)


def test_a_conversation_remembers_also_after_it_was_left(run, server):
    server.script = lambda request: "+".join(request.texts("user"))
    assert run(typed="one\n\ntwo\n/exit\nnever\n").out == "one\none+two\n"
    assert run("three", "--resume", "--json").json["answer"] == "one+two+three"


@pytest.mark.parametrize(
    ("options", "typed", "written"),
    [
        ([], "", ""),
        ([], "no\nsure\n\n", ""),
        ([], "y\nn\nyes\n", "ab"),
        (["--allow", "write(out/a*)"], "", "a"),
        (["--allow", "write"], "", "ab"),
    ],
)
def test_a_write_needs_approval_or_a_rule(run, server, options, typed, written):
    paths = ["out/a", "out/a", "out/a/../b"]
    server.inject(ms.Answer(calls=[("write", {"path": path, "content": "x"}) for path in paths]), "Done.")
    assert run("Write.", *options, typed=typed).code == 0
    assert "".join(sorted(path.name for path in Path().glob("out/*"))) == written


@posix
def test_always_covers_only_the_same_command(run, server):
    server.inject(*(ms.call("shell", command=f"echo {word} >> log") for word in "aab"), "Done.")
    run("Log.", typed="a\n")
    assert Path("log").read_text() == "a\na\n"


@pytest.mark.parametrize(
    ("command", "allowed"),
    [
        ("ls -l", True),
        ("ls $SKILL_DIR/scripts", True),
        ("make && make test", True),
        ("lsof", False),
        *(
            (f"ls a{more}", False)
            for more in ("; b", " && b", " | b", " > b", "\nb", " $(b)", " `b`", " ${a@P}")
        ),
    ],
)
def test_a_wildcard_allows_one_command(command, allowed):
    assert AllowRules(["shell(ls *)", "shell(make && make test)"]).allow("shell", command) == allowed


@pytest.mark.parametrize("rule", ["", "shell(", "wirte", "Bash(ls *)"])
def test_a_rule_that_could_never_match_is_refused(rule):
    with pytest.raises(InputError):
        AllowRules([rule])


@posix
@pytest.mark.parametrize("stop", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_an_interrupted_run_repeats_no_finished_call(run, server, stop):
    waiting = threading.Event()

    def script(request):
        if not request.results:
            return ms.call("shell", command="echo paid >> ledger")
        waiting.set()
        return ms.timeout()

    server.script = script
    command = [sys.executable, "-m", "skillgrow", "run", "greet", "Pay.", "--allow", "shell"]
    # A test run in the background inherits an ignored SIGINT.
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        assert waiting.wait(120)
        assert "still going on" in run("--resume").err
        process.send_signal(stop)
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    server.script = lambda request: f"Paid after {len(request.results)} call."
    assert run("--resume", "--allow", "shell").out == "Paid after 1 call.\n"
    assert Path("ledger").read_text() == "paid\n"


@posix
def test_a_call_that_was_under_way_is_reported_and_the_rest_are_made(run, server):
    server.inject(ms.Answer(calls=[("shell", {"command": f"echo {n} >> log"}) for n in (1, 2, 3)]), "Done.")
    run("Count.", "--allow", "shell")
    [record] = Path(".skillgrow").rglob("*.jsonl")
    lines = record.read_bytes().splitlines(keepends=True)
    record.write_bytes(b"".join(lines[:4]) + lines[4][:20])
    Path("log").unlink()
    assert run("--resume", "--allow", "shell").code == 0
    assert Path("log").read_text() == "3\n"
    assert server.requests[-1].results[1].startswith("Interrupted")


def test_one_command_makes_a_case_that_replay_runs(run, cli, server):
    Path("guest.txt").write_text("Zoe")
    server.inject(ms.call("read", path="guest.txt"), "Hello Zoe")
    run("Greet the guest.")
    assert run("--to-case", "--expected", "Bonjour Zoe").code == 0
    Path("guest.txt").unlink()
    server.script = lambda request: "Bonjour Zoe" if "Zoe" in request.user else "Who?"
    [case] = cli("replay", "greet", "--json").json["cases"]
    assert case["status"] == "passed"


def test_without_an_answer_the_case_is_a_draft(run):
    assert run("--to-case").code == 2
    run("Greet.")
    made = run("--to-case", "--json").json
    assert "draft: true" in Path(made["file"]).read_text()


def test_a_key_that_the_agent_reads_is_not_kept(run, server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "0123456789abcdef")
    Path(".env").write_text("MY_KEY=0123456789abcdef")
    server.inject(ms.call("read", path=".env"), "Seen.")
    done = run("Look.", "--api-key-env", "MY_KEY")
    [record] = Path(".skillgrow").rglob("*.jsonl")
    assert "MY_KEY=[secret MY_KEY]" in record.read_text()
    assert "0123456789abcdef" not in record.read_text() + done.err


def test_exit_codes(run, server):
    server.inject(ms.truncated("Bonj"), ms.error(401, "No."))
    assert [run("Greet.").code, run("Greet.").code, run("Greet.", "--expected", "x").code] == [1, 3, 2]
