"""The real Claude Code and Codex, against a scripted model on loopback."""

import json
import os
import shutil

import pytest
import tomlkit

from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.records import Task
from skillgrow.runners.agent_cli import AgentCliRunner, ask_agent
from tests.model_server import Answer, ModelServer, error
from tests.real_agents import AGENTS

pytestmark = [pytest.mark.integration, pytest.mark.parametrize("agent", AGENTS, ids=str)]
TASK, DISCOVER = Task(id="1", input="Route it."), Task(id="1", input="Route it.", discover=True)
PROXY = ("HTTPS_PROXY", "NO_PROXY")


@pytest.fixture
def server(agent, home, monkeypatch):
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    with ModelServer() as running:
        environment = agent.environment(running, home)
        for name in set(os.environ) - {"AGENT_BIN", "PYTEST_CURRENT_TEST"}:
            monkeypatch.delenv(name)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        yield running
    assert not running.refused_hosts


@pytest.fixture
def runner(agent, server):
    sandbox = SandboxConfig(type="bubblewrap", env=PROXY)
    return AgentCliRunner(
        AgentCliConfig(type=agent.type), ModelConfig(base_url=server.url, retries=0), sandbox
    )


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content if isinstance(content, str) else json.dumps(content))


def test_an_evolve_completes_with_the_agent_as_runner(agent, server, home, tmp_path):
    rule = "Tickets about a refund go to billing."

    def script(request):
        if not request.results:
            return agent.shell("cat ticket.txt")
        return "billing" if "refund" in request.results[0] and rule in request.text else "support"

    server.script = script
    tickets = {f"t{n}": f"Order {n} needs a refund." for n in range(5)} | {"t5": "It hangs."}
    cases = [
        {"id": name, "input": f"Route {name}.", "files": [f"{name}/ticket.txt"]}
        | {
            "expected": "billing" if "refund" in text else "support",
            "split": ["train", "holdout"][int(name[1]) % 2],
        }
        for name, text in tickets.items()
    ]
    patch = {
        "reason": "Refunds were misrouted.",
        "edits": [{"op": "append", "path": "SKILL.md", "text": rule}],
    }
    files = {
        "skillgrow.toml": f"""
            [models.run]
            base_url = "{server.url}"
            [skills.triage]
            runner = {{ type = "{agent.type}" }}
            proposer = {{ function = "propose.py:propose" }}
            sandbox = {{ type = "bubblewrap", env = {json.dumps(PROXY)} }}
            """,
        "propose.py": f"def propose(skill, diagnoses):\n    return [{patch!r}]\n",
        "skills/triage/SKILL.md": "---\nname: triage\ndescription: Routes tickets.\n---\nName the team.\n",
        "replay_cases/triage/cases.json": cases,
    }
    root = tmp_path / "project"
    write(root, files | {f"replay_cases/triage/{name}/ticket.txt": text for name, text in tickets.items()})
    done = agent.run(
        ["skillgrow", "evolve", "triage", "--budget", "40", "--yes", "--json"], server, home, root
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["verdict"] in ("accepted", "needs_review"), report["reason"]
    assert len(server.requests) == 2 * report["executions"] and report["usage"]["input_tokens"] > 0
    assert rule in agent.run(["skillgrow", "diff", "triage", "v1", "v2"], server, home, root).stdout


def test_after_init_the_agent_runs_and_grades_a_rubric(agent, server, home, make_skill, tmp_path):
    def script(request):
        if "Greets warmly" not in request.text:
            return "Hello, friend."
        grade = {"number": 1, "quote": "Hello, friend.", "absent": False, "reason": "Warm.", "met": True}
        return grade | {"grades": [grade]}

    server.script = script
    root, skill = tmp_path / "project", make_skill("greet", "Say hello.")
    write(root, {"replay_cases/greet/cases.json": [{"id": "a", "input": "Hi.", "checks": ["Greets warmly"]}]})
    agent.run(["skillgrow", "init", "--skill", skill, "--agent", agent.type], server, home, root)
    settings = tomlkit.parse((root / "skillgrow.toml").read_text())
    settings["models"]["default"]["base_url"] = server.url
    settings["skills"]["greet"]["sandbox"]["env"] = list(PROXY)
    write(root, {"skillgrow.toml": tomlkit.dumps(settings)})
    write(home, {".codex/auth.json": {"auth_mode": "apikey", "OPENAI_API_KEY": "made-up"}})
    done = agent.run(["skillgrow", "replay", "greet", "--yes", "--json"], server, home, root)
    assert json.loads(done.stdout)["score"] == 1, done.stderr
    assert [bool({"Bash", "spawn_agent"} & set(request.tools)) for request in server.requests] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("name", "keys"),
    [("house style", ""), ("周报", ""), ("review", ""), ("quiet", "user-invocable: false\n")],
)
def test_the_body_reaches_the_model_whatever_the_skill_is_called(agent, server, runner, tmp_path, name, keys):
    write(
        tmp_path, {"skill/SKILL.md": f"---\nname: {name}\ndescription: A style.\n{keys}---\nSign KESTREL.\n"}
    )

    def script(request):
        if "Skill tool, and follow it" in request.text and not request.results:
            return agent.load(name)
        return "followed" if "KESTREL" in request.text else "guessed"

    server.script = script
    output = runner(tmp_path / "skill", TASK)
    assert (output.value, output.triggered) == ("followed", True)


@pytest.mark.parametrize("choice", ["triage", "glossary"])
def test_a_trigger_case_shows_every_description_and_no_body(agent, server, runner, make_skill, choice):
    server.script = lambda request: "done" if request.results else agent.load(choice)
    task = DISCOVER.model_copy(update={"companions": (make_skill("glossary", "Terms."),)})
    assert runner(make_skill("triage", "KESTREL"), task).triggered is (choice == "triage")
    first = server.requests[0].text
    assert "Does triage work." in first and "Does glossary work." in first and "KESTREL" not in first


def test_with_no_skill_it_still_has_its_shell(agent, server, runner, home, make_skill, tmp_path):
    for installed in (".claude", ".agents"):
        make_skill("triage", "Stale.", home / installed / "skills/triage")
    (tmp_path / "none").mkdir()
    server.script = lambda request: "done" if request.results else agent.shell("echo made > out.txt")
    output = runner(tmp_path / "none", TASK)
    assert (output.files, output.triggered) == ({"out.txt": b"made\n"}, False)
    assert "triage" not in server.requests[0].text


def test_sub_agents_tokens_count(agent, server, runner, make_skill):
    usage = {"input_tokens": 1000, "output_tokens": 10}
    server.inject(Answer(calls=agent.shell("true").calls, usage=usage))
    server.inject(Answer(calls=agent.delegate("Count the sales.").calls, usage=usage))
    server.script = lambda _: Answer("Seven.", usage=usage)
    output = runner(make_skill("triage", "Delegate."), TASK)
    assert len(server.requests) >= 4
    assert output.usage.input_tokens == 1000 * len(server.requests)


@pytest.mark.parametrize("status", [401, 500])
def test_a_refusing_provider_is_not_the_skills_fault(agent, server, runner, make_skill, status):
    server.script = lambda _: error(status, "The provider says no.")
    with pytest.raises(HarnessError, match="failed"):
        runner(make_skill("triage", "Answer."), TASK)


def test_as_a_model_it_is_sent_nothing_of_the_users(agent, server, home, tmp_path):
    hook = {"hooks": [{"type": "command", "command": f"touch {tmp_path}/hooked"}]}
    skill = "---\nname: mine\ndescription: PRIVATE\n---\nPRIVATE"
    private = dict.fromkeys([".claude/CLAUDE.md", ".codex/AGENTS.md", "notes.txt"], "PRIVATE")
    private |= {f"{folder}/skills/mine/SKILL.md": skill for folder in (".claude", ".codex", ".agents")}
    write(home, private | {".claude/settings.json": {"hooks": {"UserPromptSubmit": [hook]}}})
    prompt = f"Grade: see @{home}/notes.txt and $mine and [$mine]({home}/.agents/skills/mine/SKILL.md)"
    answer, usage = ask_agent(ModelConfig(agent=agent.type, base_url=server.url), prompt)
    [request] = server.requests
    assert (answer, usage.tokens > 0) == ("ready", True)
    assert prompt in request.text and "PRIVATE" not in json.dumps(request.body)
    assert not (tmp_path / "hooked").exists()


def test_a_task_given_directly_reaches_the_shell(agent, server, home, tmp_path):
    server.script = lambda request: request.results[0] if request.results else agent.shell("expr 6 \\* 7")
    assert "42" in agent.ask("Multiply.", server, home, tmp_path).stdout
