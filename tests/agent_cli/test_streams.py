"""Claude Code and Codex, played by a stand-in program that prints a stream and notes how it was called."""

import json
import pickle
import sys

import pytest
from pydantic import ValidationError

from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError, InputError
from skillgrow.records import Task
from skillgrow.runners.agent_cli import AgentCliRunner, ask_agent
from tests.shared import DATA, needs_shared

UNSANDBOXED = SandboxConfig(allow_unsandboxed=("shell",))
TASK, DISCOVER = Task(id="1", input="Route it."), Task(id="1", input="Route it.", discover=True)
STAND_IN = """#!{python} -S
import json, os, sys
here = os.path.dirname(__file__)
files = sorted(os.path.join(parent, name) for parent, _, names in os.walk(".") for name in names)
with open(here + "/call.json", "w") as note:
    json.dump(dict(argv=sys.argv[1:], stdin=sys.stdin.read(), env=dict(os.environ), files=files), note)
with open(here + "/stream") as stream:
    print(stream.read().replace("<folder>", os.getcwd()), flush=True)
{then}
"""


class StandIn:
    def __init__(self, folder):
        self.folder = folder

    def plays(self, stream, then=""):
        text = stream if isinstance(stream, str) else "\n".join(map(json.dumps, stream))
        (self.folder / "stream").write_text(text)
        for name in ("claude", "codex"):
            (self.folder / name).write_text(STAND_IN.format(python=sys.executable, then=then))
            (self.folder / name).chmod(0o755)

    @property
    def call(self):
        return json.loads((self.folder / "call.json").read_text())


@pytest.fixture
def agent(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return StandIn(tmp_path / "bin")


@pytest.fixture
def skill(make_skill):
    return make_skill("triage", "Answer billing.")


def runner(kind="claude-code", model=None, sandbox=UNSANDBOXED, **settings):
    return AgentCliRunner(AgentCliConfig(type=kind, **settings), model, sandbox)


def claude(*middle, skills=("triage",), **result):
    usage = {"usage": {"input_tokens": 10, "output_tokens": 2}, "total_cost_usd": 0.25}
    return [
        {"type": "system", "subtype": "init", "session_id": "s", "skills": skills},
        *middle,
        {"type": "result", "subtype": "success", "result": "billing"} | usage | result,
    ]


def says(role, text):
    return {"type": role, "isSynthetic": True, "message": {"content": [{"type": "text", "text": text}]}}


def codex(*items):
    done = [*items, {"type": "agent_message", "text": "billing"}]
    return [
        {"type": "thread.started", "thread_id": "t"},
        *({"type": "item.completed", "item": item} for item in done),
        {"type": "turn.completed", "usage": {"input_tokens": 1_000_000, "output_tokens": 2}},
    ]


@pytest.mark.parametrize(
    ("kind", "stream", "folder", "mention"),
    [("claude-code", claude(), ".claude", "/triage"), ("codex", codex(), ".agents", "$triage")],
)
def test_the_candidate_is_placed_and_named(agent, skill, make_skill, home, kind, stream, folder, mention):
    agent.plays(stream, then="open('out.txt', 'w').write('made')")
    companions = (make_skill("glossary", "Terms."), make_skill("triage", "Stale.", home / "triage"))
    output = pickle.loads(pickle.dumps(runner(kind)))(
        skill, TASK.model_copy(update={"companions": companions})
    )
    assert (output.value, output.files, output.triggered) == ("billing", {"out.txt": b"made"}, True)
    assert agent.call["files"] == [f"./{folder}/skills/{name}/SKILL.md" for name in ("glossary", "triage")]
    assert agent.call["stdin"] == f"{mention} Route it."
    assert agent.call["env"]["HOME"] != str(home)


def test_a_trigger_case_does_not_name_the_skill(agent, skill):
    agent.plays(claude())
    assert runner()(skill, DISCOVER).triggered is False
    assert agent.call["stdin"] == "Route it."
    agent.plays(claude(says("user", "Base directory for this skill: <folder>/.claude/skills/triage\n\nBody")))
    assert runner()(skill, DISCOVER).triggered is True


@pytest.mark.parametrize(
    ("kind", "stream", "cause"),
    [
        ("claude-code", claude(skills=["other"]), "did not find the candidate"),
        (
            "claude-code",
            claude(says("user", "Base directory for this skill: /opt/skills/triage")),
            "loaded /opt",
        ),
        (
            "codex",
            codex({"type": "command_execution", "command": "cat /opt/skills/triage/SKILL.md"}),
            "loaded /opt",
        ),
        ("claude-code", claude(is_error=True, result="Not logged in"), "Not logged in"),
        (
            "codex",
            [*codex()[:-1], {"type": "turn.failed", "error": {"message": "Out of credit"}}],
            "of credit",
        ),
        ("claude-code", claude(says("assistant", "Starting."))[:-1], "before it finished"),
        ("codex", "error: unexpected argument", "unexpected argument"),
    ],
)
def test_what_says_nothing_of_the_skill_is_never_scored(agent, skill, kind, stream, cause):
    agent.plays(stream)
    with pytest.raises(HarnessError, match=cause):
        runner(kind)(skill, TASK)


def test_a_skill_missing_from_codexs_catalogue_is_noticed(agent, skill):
    rollout = (
        "d = os.environ['HOME'] + '/.codex/sessions/1'; os.makedirs(d); open(d + '/rollout-1.jsonl', 'w')"
    )
    agent.plays(codex(), then=f"{rollout}.write('skills/triage/SKILL.md')")
    assert runner("codex")(skill, TASK).value == "billing"
    agent.plays(codex(), then=f"{rollout}.write('skills/other/SKILL.md')")
    with pytest.raises(HarnessError, match="did not find the candidate"):
        runner("codex")(skill, TASK)


def test_running_out_of_turns_is_the_skills_failure(agent, skill):
    agent.plays(claude(subtype="error_max_turns", result=None))
    output = runner()(skill, TASK)
    assert ("out of steps" in output.failure, output.usage.cost) == (True, 0.25)


def test_a_limit_is_the_skills_failure_only_once_the_model_has_replied(agent, skill):
    capped, flood = runner(sandbox=UNSANDBOXED.model_copy(update={"output_mb": 1})), "print('x' * 2_000_000)"
    agent.plays(claude(says("assistant", "Starting."))[:-1], then=flood)
    output = capped(skill, TASK)
    assert (output.failure, output.timed_out) == ("the agent reached the output limit.", True)
    retrying = {"type": "system", "subtype": "api_retry", "error": "overloaded"}
    for stream in (claude()[:-1], claude(says("assistant", "Starting."), retrying)[:-1]):
        agent.plays(stream, then=flood)
        with pytest.raises(HarnessError, match="without a reply"):
            capped(skill, TASK)


def test_openclaw_running_out_of_time_in_a_tool_is_the_skills_failure(agent, skill):
    calling = {"content": [{"type": "toolCall", "id": "1", "name": "exec", "arguments": {}}]}
    aborted = {"content": [], "stopReason": "error", "errorMessage": "request timed out"}
    events = [{"type": "message", "message": {"role": "assistant"} | said} for said in (calling, aborted)]
    transcript, export = "\n".join(map(json.dumps, events)), ".agent-home/.openclaw/trajectory-exports/run"
    write = f"open('{export}/events.jsonl', 'w').write({transcript!r})"
    agent.plays(
        [{"ok": False, "sessionId": "s", "error": {"message": "Exec failed"}}],
        then=f"os.makedirs({export!r}, exist_ok=True)\n{write}",
    )
    brief = UNSANDBOXED.model_copy(update={"timeout": 1e-9})
    output = runner("openclaw", ModelConfig(name="m"), brief, executable="claude")(skill, TASK)
    assert output.failure == "the agent reached the time limit."


def test_only_the_named_login_is_lent_and_it_never_comes_back(agent, skill, home, monkeypatch):
    key, token = "plainlowercasekey", "averyplainlowercasetoken"
    monkeypatch.setenv("MY_KEY", key)
    monkeypatch.setenv("OTHER_KEY", "unnamed")
    (home / ".claude").mkdir()
    for name in ("login.json", "history"):
        (home / ".claude" / name).write_text(json.dumps({"access": token}))
    both = f"{key} {token}"
    agent.plays(claude(says("assistant", both), result=both), then=f"open('env', 'w').write({both!r})")
    output = runner(model=ModelConfig(name="m", api_key_env="MY_KEY"), login=("~/.claude/login.json",))(
        skill, TASK
    )
    assert [name for name in agent.call["files"] if "home" in name] == ["./.agent-home/.claude/login.json"]
    assert (agent.call["env"]["ANTHROPIC_API_KEY"], agent.call["env"].get("OTHER_KEY")) == (key, None)
    assert output.value == output.files["env"].decode() == "[secret MY_KEY] [secret agent_login]"
    assert not {key, token} & set(output.trajectory.steps[0].text.split())


def test_a_transcript_is_not_read_through_a_link(agent, skill, tmp_path):
    outside = tmp_path / "outside.jsonl"
    events = [
        {"type": "assistant_message", "content": "billing"},
        {"type": "session_finished", "exit_code": 0},
    ]
    outside.write_text("\n".join(map(json.dumps, events)))
    msagent = runner("msagent", ModelConfig(name="m"), executable="claude")
    agent.plays("", then=f"os.link({str(outside)!r}, '.agent-home/trace.jsonl')")
    assert msagent(skill, TASK).value == "billing"
    agent.plays("", then=f"os.symlink({str(outside)!r}, '.agent-home/trace.jsonl')")
    with pytest.raises(HarnessError):
        msagent(skill, TASK)


def test_bad_settings_are_refused_before_anything_runs(agent, skill):
    with pytest.raises(InputError, match="allow_unsandboxed"):
        runner(sandbox=SandboxConfig())
    with pytest.raises(InputError, match="needs a model"):
        runner("openclaw")
    with pytest.raises(ValidationError, match="under your home folder"):
        runner(login=("~/../other/auth.json",))
    with pytest.raises(HarnessError, match="claude was not found"):
        runner()(skill, TASK)
    agent.plays(claude())
    with pytest.raises(HarnessError, match="login cannot be read"):
        runner(login=("~/absent.json",))(skill, TASK)
    with pytest.raises(HarnessError, match="ABSENT_KEY is not set"):
        runner(model=ModelConfig(name="m", api_key_env="ABSENT_KEY"))(skill, TASK)


def test_the_fingerprint_follows_the_agents_version_and_the_model(agent):
    agent.plays("1.0")
    first = runner().fingerprint
    assert first == runner(price=1).fingerprint != runner(model=ModelConfig(name="m")).fingerprint
    agent.plays("1.1")
    assert runner().fingerprint != first


def test_the_fingerprint_follows_lent_settings_and_not_a_renewed_login(agent, home, monkeypatch):
    def fingerprint(login, settings):
        monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", login * 30)
        (home / "auth.json").write_text(login)
        (home / "settings.json").write_text(settings)
        sandbox = UNSANDBOXED.model_copy(update={"env": ("CLAUDE_CODE_OAUTH_TOKEN",)})
        return runner(sandbox=sandbox, login=("~/auth.json", "~/settings.json")).fingerprint

    agent.plays("1.0")
    assert fingerprint("a", "a") == fingerprint("b", "a") != fingerprint("a", "b")


def test_prices(agent, skill):
    assert runner().price > 0
    assert runner(price=0).price == 0
    assert runner(model=ModelConfig(name="m", base_url="http://127.0.0.1:1/v1")).price == 0
    agent.plays(codex())
    assert runner("codex", ModelConfig(name="m", input_price=2))(skill, TASK).usage.cost == 2
    assert runner("codex")(skill, TASK).usage.unpriced_tokens == 1_000_002
    free = ModelConfig(name="m", input_price=0, output_price=0)
    assert [each.billed for each in (runner(), runner(price=0), runner(model=free))] == [True, False, False]


@pytest.mark.parametrize(("kind", "stream"), [("claude-code", claude(skills=())), ("codex", codex())])
def test_with_no_skill_the_agent_keeps_its_tools_and_is_told_of_none(agent, tmp_path, kind, stream):
    agent.plays(stream)
    (tmp_path / "none").mkdir()
    output = runner(kind)(tmp_path / "none", TASK)
    assert (output.value, output.triggered, output.failure) == ("billing", False, None)
    assert (agent.call["stdin"], agent.call["files"]) == ("Route it.", [])
    assert not {"--tools", "read-only"} & set(agent.call["argv"])


@pytest.mark.parametrize(
    ("kind", "stream", "no_tools"),
    [("claude-code", claude(), "--tools"), ("codex", codex(), "features.shell_tool=false")],
)
def test_an_agent_answers_as_a_model_under_the_users_own_login(agent, kind, stream, no_tools):
    agent.plays(stream)
    answer, usage = ask_agent(ModelConfig(agent=kind), "Judge this.")
    assert (answer, usage.output_tokens) == ("billing", 2)
    assert no_tools in agent.call["argv"]
    assert agent.call["stdin"] == "Judge this."


def test_codex_as_a_model_has_the_login_and_no_more_and_can_renew_it(agent, home):
    (home / ".codex").mkdir()
    for name in ("auth.json", "AGENTS.md"):
        (home / ".codex" / name).write_text("old")
    agent.plays(codex(), then="open(os.environ['HOME'] + '/.codex/auth.json', 'w').write('renewed')")
    ask_agent(ModelConfig(agent="codex"), "Judge this.")
    assert agent.call["files"] == ["./.agent-home/.codex/auth.json"]
    assert (home / ".codex/auth.json").read_text() == "renewed"


def test_a_gateways_notice_to_every_prompt_is_never_scored(agent, skill):
    agent.plays(claude(result="Your quota is used up."))
    with pytest.raises(HarnessError, match="notice in place of an answer"):
        runner()(skill, TASK)


def test_an_agent_that_cannot_answer(agent):
    agent.plays(claude(is_error=True, result="Usage limit reached"))
    with pytest.raises(HarnessError, match="Usage limit"):
        ask_agent(ModelConfig(agent="claude-code"), "Judge this.")
    with pytest.raises(InputError, match="base_url"):
        ask_agent(ModelConfig(agent="msagent"), "Judge this.")


def recorded(name):
    return (DATA / "trajectories" / f"{name}.jsonl").read_text()


@needs_shared
def test_a_recorded_claude_run(agent, make_skill):
    stream, skill = (
        recorded("claude-stream/earthquake-plate-calculation-4"),
        make_skill("geospatial-analysis", ""),
    )
    agent.plays(stream)
    with pytest.raises(HarnessError, match="not the candidate"):
        runner()(skill, DISCOVER)
    agent.plays(stream.replace("/root/.claude", "<folder>/.claude"))
    output = runner()(skill, DISCOVER)
    assert (output.value, output.triggered) == (json.loads(stream.splitlines()[-1])["result"], True)
    assert output.usage.cost > 0


@needs_shared
def test_recorded_codex_runs(agent, make_skill, skill):
    agent.plays(recorded("codex-exec/hvac-with-skills"))
    assert "could not load the skill" in runner("codex")(make_skill("safety-interlocks", ""), TASK).failure
    agent.plays(recorded("codex-exec/hvac-without-skills"))
    output = runner("codex")(skill, DISCOVER)
    assert (output.failure, output.triggered, output.trajectory.tool_calls > 0) == (None, False, True)
    agent.plays(recorded("codex-exec/cruise-without-skills"))
    with pytest.raises(HarnessError, match="Quota exceeded"):
        runner("codex")(skill, TASK)
