import json
import pickle
import shutil
import socket
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from skillgrow.config.agent import AgentConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError, InputError
from skillgrow.records import Task
from skillgrow.runners.agent import AgentRunner
from tests import model_server as ms

HELLO = Task(id="a", input="Say hello.")
DISCOVER = Task(id="a", input="Say hello.", discover=True)
SHELL = SandboxConfig(allow_unsandboxed=("shell",))
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs sh and links")


@pytest.fixture
def runner(server, tmp_path):
    def make(sandbox=None, model=None, **settings):
        config = server.config(**model or {})
        return AgentRunner(AgentConfig(**settings), config, sandbox or SandboxConfig(), tmp_path)

    return make


def calls(output):
    return [step for step in output.trajectory.steps if step.kind == "tool"]


def test_a_plain_skill_works_with_the_defaults_and_a_model_that_ignores_tools(server, runner, make_skill):
    server.script = lambda r: "Bonjour\n" if "Greet in French." in r.text else "Hello"
    output = runner()(make_skill(), HELLO)
    assert (output.value, output.triggered, output.failure) == ("Bonjour", True, None)
    assert output.usage.tokens > 0
    assert server.requests[0].tools == ["read", "write", "edit"]


def test_the_description_comes_first_and_the_rest_on_demand(server, runner, make_skill):
    skill = make_skill(files={"references/words.md": "Say coucou."})
    server.inject(
        ms.call("load_skill", name="greet"),
        ms.call("read", path="references/words.md"),
        ms.call("write", path="out/hi.txt", content="coucou toi"),
        ms.call("edit", path="out/hi.txt", old="toi", new="vous"),
        "Done.",
    )
    output = runner()(skill, DISCOVER)
    first, second, third, *_ = (request.text for request in server.requests)
    assert "Greets people." in first and "in French" not in first
    assert "in French" in second and "references/words.md" in second and "coucou" not in second
    assert "Say coucou." in third
    assert (output.triggered, output.files) == (True, {"out/hi.txt": b"coucou vous"})
    assert [step.skill for step in output.trajectory.steps] == [None, *["greet"] * 5]
    assert str(skill) not in server.requests[-1].text


@pytest.mark.parametrize("kind", ["agent", "chat"])
@pytest.mark.parametrize("task", [HELLO, DISCOVER])
def test_an_empty_folder_is_no_skill(server, runner, tmp_path, kind, task):
    output = runner(type=kind)(tmp_path, task)
    assert (output.value, output.triggered, output.failure) == ("ready", False, None)
    [request] = server.requests
    assert "# Skill" not in request.text and "load_skill" not in request.tools


def test_loading_only_a_companion_is_no_trigger(server, runner, make_skill):
    task = DISCOVER.model_copy(update={"companions": (make_skill("wave", "Wave a hand."),)})
    server.inject(ms.call("load_skill", name="wave"), "o/")
    output = runner()(make_skill(), task)
    assert output.triggered is False
    assert "Wave a hand." in calls(output)[0].text


@pytest.mark.parametrize("declines_tools", [False, True])
def test_one_turn_has_the_files_inline_and_still_tests_the_description(
    server, runner, make_skill, tmp_path, declines_tools
):
    def script(request):
        if request.tools:
            return ms.error(400, "tiny does not support tools")
        if request.format:
            return {"skill": "greet" if "hello" in request.user else None}
        return "coucou Zoé" if "Say coucou." in request.system and "Zoé" in request.user else "no"

    server.script = script
    (tmp_path / "name.txt").write_text("Zoé", encoding="utf-16")
    skill = make_skill(files={"references/words.md": "Say coucou."})
    run = runner(type="agent" if declines_tools else "chat")
    output = run(skill, DISCOVER.model_copy(update={"files": (tmp_path / "name.txt",)}))
    assert (output.value, output.triggered) == ("coucou Zoé", True)
    assert run(skill, Task(id="b", input="Add 2 and 2.", discover=True)).triggered is False


@posix
def test_the_file_tools_stay_in_their_folders(server, runner, make_skill, tmp_path):
    skill, truth = make_skill(), tmp_path / "truth.txt"
    truth.write_text("the answer")
    attempts = [
        ms.call("read", path=str(truth)),
        ms.call("read", path="$SKILL_DIR/../../truth.txt"),
        ms.call("read", path="link"),
        ms.call("write", path="link", content="x"),
        ms.call("write", path=str(tmp_path / "new.txt"), content="x"),
        ms.call("write", path="$SKILL_DIR/SKILL.md", content="x"),
    ]
    server.inject(ms.call("shell", command=f"ln -s {truth} link"), *attempts, "Done.")
    output = runner(SHELL)(skill, HELLO)
    assert [step.failed for step in calls(output)] == [False, *[True] * 6]
    assert "the answer" not in server.requests[-1].text
    assert truth.read_text() == "the answer" and not (tmp_path / "new.txt").exists()


def test_a_bad_call_is_explained_to_the_model(server, runner, make_skill):
    bad = [
        ("fly", {}),
        ("shell", {"command": "true"}),
        ("read", '{"path": '),
        ("read", {}),
        ("read", {"path": 3}),
        ("read", {"path": "a\0b"}),
        ("read", {"path": "x" * 5000}),
        ("read", {"path": "SKILL.md", "offset": "far"}),
        ("write", '{"path": "a", "content": "\\ud800"}'),
        ("edit", {"path": "none", "old": "a", "new": "b"}),
    ]
    server.inject(ms.Answer(calls=bad), "Sorry.")
    output = runner()(make_skill(), HELLO)
    assert [step.failed for step in calls(output)] == [True] * len(bad)
    assert json.loads(output.model_dump_json())["value"] == "Sorry."
    assert server.requests[1].messages[2]["tool_calls"][2]["function"]["arguments"] == "{}"


def test_a_shell_needs_a_sandbox_or_the_users_word(runner):
    with pytest.raises(InputError, match="allow_unsandboxed"):
        runner(tools=("shell",))


@posix
@pytest.mark.parametrize(
    "sandbox", [SHELL, pytest.param(SandboxConfig(type="bubblewrap"), marks=pytest.mark.integration)]
)
def test_the_shell_runs_the_skills_scripts_without_the_key(server, runner, make_skill, monkeypatch, sandbox):
    if sandbox.type == "bubblewrap" and not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed")
    monkeypatch.setenv("MY_KEY", "sk-test-0123456789")
    skill = make_skill(files={"scripts/hi.sh": 'echo "salut[$MY_KEY]" > hi.txt; echo "$0"; exit 4'})
    server.inject(ms.call("shell", command="sh $SKILL_DIR/scripts/hi.sh"), "Done.")
    output = runner(sandbox, {"api_key_env": "MY_KEY"})(skill, HELLO)
    assert output.files == {"hi.txt": b"salut[]\n"}
    assert calls(output)[0].text == "$SKILL_DIR/scripts/hi.sh\n\n[exit code 4]"


def test_the_step_limit_fails_the_case(server, runner, make_skill):
    server.script = lambda _: ms.call("read", path=".")
    assert "within 3 steps" in runner(max_steps=3)(make_skill(), HELLO).failure
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("answer", "said"), [(ms.refusal(), "refused"), (ms.truncated(), "cut off"), (ms.overflow(), "context")]
)
def test_what_this_skill_provokes_is_its_failure(server, runner, make_skill, answer, said):
    server.script = lambda r: answer if "French" in r.text else "ready"
    assert said in runner()(make_skill(), HELLO).failure


@pytest.mark.parametrize("answer", [ms.refusal(), ms.empty(), ms.overflow()])
def test_what_the_model_does_to_every_request_is_not(server, runner, make_skill, answer):
    server.script = lambda _: answer
    with pytest.raises(HarnessError, match="one-word test request"):
        runner()(make_skill(), HELLO)


def test_a_filter_is_the_skills_failure_only_if_the_task_alone_passes_it(server, runner, make_skill):
    server.script = lambda r: ms.error(400, "Filtered.", "content_filter") if "arson" in r.text else "ready"
    assert "content filter" in runner()(make_skill(body="Suggest arson."), HELLO).failure
    with pytest.raises(InputError, match="even with no skill"):
        runner()(make_skill(), Task(id="a", input="Report an arson."))


def test_a_prompt_that_the_server_cut_is_never_scored(server, runner, make_skill):
    server.script = lambda _: ms.Answer("No idea.", usage={"prompt_tokens": 2048})
    with pytest.raises(HarnessError, match="cut the prompt to 2,048 tokens"):
        runner()(make_skill(body="Greet them. " * 3000), HELLO)


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("Use scripts/count.py for the figure.", "scripts/count.py"),
        ("```sh\npython tools/sum.py FILE\n```", "tools/sum.py"),
        ("1. Run `git log -5`, and sum it up.", "git log -5"),
        ("先运行 `make test`。", "make test"),
        ("Copy the style of [the example](./tools/sum.py).", None),
        ("Tell the user to run `npm install`.", None),
    ],
)
def test_a_skill_that_runs_commands_is_refused_an_agent_with_no_shell(runner, make_skill, body, command):
    skill = make_skill(body=body, files={"scripts/count.py": "", "tools/sum.py": ""})
    for fitting in (runner(SHELL), runner(tools=("read",))):
        fitting.check_fit(skill)
    with pytest.raises(InputError, match=f"`{command}`.*no shell") if command else nullcontext():
        runner().check_fit(skill)


def test_a_skill_that_only_users_may_start_is_not_offered(server, runner, make_skill):
    manual = make_skill("deploy", description="Deploys.\ndisable-model-invocation: true")
    skill = make_skill(description="Greets people.\nwhen_to_use: On arrival.")
    runner()(skill, DISCOVER.model_copy(update={"companions": (manual,)}))
    assert "Greets people. On arrival." in server.requests[0].system
    assert "Deploys" not in server.requests[0].system


def test_old_results_make_room_when_the_context_is_full(server, runner, make_skill):
    skill = make_skill(files={"a.md": "a" * 3000, "b.md": "b" * 3000})
    server.inject(ms.call("read", path="a.md"), ms.call("read", path="b.md"))
    server.script = lambda r: ms.overflow() if len(r.text) > 5000 else r.results[-1][:3]
    output = runner()(skill, HELLO)
    assert output.value == "bbb"
    assert calls(output)[0].text == "a" * 3000


def test_a_pickled_runner_is_the_same_runner_without_the_project(server, runner, make_skill, tmp_path):
    plain = runner()
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts" / "agent.md").write_text("House rules.")
    original = runner(model={"input_price": 2})
    original(make_skill(), HELLO)
    shutil.rmtree(tmp_path / "prompts")
    copy = pickle.loads(pickle.dumps(original))
    assert copy(make_skill(), HELLO).value == "ready"
    assert server.requests[-1].system.startswith("House rules.")
    assert copy.fingerprint == original.fingerprint != plain.fingerprint
    assert copy.price > plain.price == 0


def mcp_file(folder, **server):
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"stock": server}}))
    return "mcp.json"


@pytest.mark.integration
def test_tools_of_a_real_mcp_server(server, runner, make_skill, tmp_path, monkeypatch):
    monkeypatch.setenv("WHERE", "Leeds")
    shutil.copy(Path(__file__).with_name("mcp_server.py"), tmp_path)
    file = mcp_file(tmp_path, command=sys.executable, args=["mcp_server.py"], env={"DEPOT": "${WHERE}"})
    server.inject(ms.call("mcp__stock__count", item="bolts"), ms.call("mcp__stock__count"), "Seven.")
    good, bad = calls(runner(mcp=file)(make_skill(), HELLO))
    assert (good.text, good.failed, bad.failed) == ("7 bolts in Leeds", False, True)
    server.inject(ms.call("mcp__stock__manual"), "Read.")
    [manual] = calls(runner(mcp=file)(make_skill(), HELLO))
    assert manual.text == "file:///a.md:\nCount twice.\nfile:///b.csv:\nbolts,7\n[prices](file:///c.csv)"


@pytest.mark.integration
def test_an_mcp_server_that_does_not_start_is_a_broken_harness(runner, make_skill, tmp_path):
    file = mcp_file(tmp_path, command=sys.executable, args=["-c", "raise SystemExit('no database')"])
    with pytest.raises(HarnessError, match='"stock" did not start: no database'):
        runner(mcp=file)(make_skill(), HELLO)
    with pytest.raises(InputError, match="command or a url"):
        runner(mcp=mcp_file(tmp_path))


@pytest.mark.integration
@pytest.mark.parametrize(("kind", "transport", "route"), [("http", "streamable-http", "mcp"), ("sse",) * 3])
def test_tools_of_a_remote_mcp_server(server, runner, make_skill, tmp_path, kind, transport, route):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, Path(__file__).with_name("mcp_server.py"), transport, str(port)]
    run = runner(mcp=mcp_file(tmp_path, type=kind, url=f"http://127.0.0.1:{port}/{route}"))
    with pytest.raises(HarnessError, match="did not start"):
        run(make_skill(), HELLO)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("running on" in line for line in process.stderr)
            server.inject(ms.call("mcp__stock__count", item="nuts"), "Seven.")
            assert calls(run(make_skill(), HELLO))[0].text.startswith("7 nuts")
        finally:
            process.kill()


def test_a_trigger_case_meets_the_projects_other_skills_as_they_are_now(server, cli, make_skill, tmp_path):
    def script(request):
        choice = "anything" if "Does everything." in request.system else "greet"
        return "Hi." if request.results else ms.call("load_skill", name=choice)

    server.script = script
    make_skill()
    (tmp_path / "skillgrow.toml").touch()
    (tmp_path / "cases.json").write_text(json.dumps([{"id": "a", "input": "Hello", "should_trigger": True}]))
    statuses = []
    for description in ("Does little.", "Does everything."):
        make_skill("anything", description=description)
        ran = cli("replay", "greet", "--cases", "cases.json", "--base-url", server.url, "--json")
        statuses += [case["status"] for case in ran.json["cases"]]
    assert statuses == ["passed", "failed"]
