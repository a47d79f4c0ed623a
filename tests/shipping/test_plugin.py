"""The plugin's files, and the real Claude Code and Codex using it against a scripted model on loopback."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tomllib

import pytest

from skillgrow.patch.supplied import read_patches
from skillgrow.skill.lint import lint_path
from tests.core.kit import HEADER, WORDS, append, make_project
from tests.model_server import Answer, ModelServer, call
from tests.real_agents import AGENTS, ClaudeCode
from tests.release.pages import ROOT, blocks

SKILL = ROOT / "plugin/skills/improve-skill"
PLUGIN = "skillgrow@skillgrow"
ONLY_IN_THE_BODY = "You stay blind to the held-out cases."
SETTINGS = """
[models.run]
base_url = "{url}"
[skills.words]
runner = {{ type = "{agent}" }}
sandbox = {{ type = "bubblewrap", env = ["HTTPS_PROXY", "NO_PROXY"] }}
"""
CODEX_WAITS = """// @exec: {"yield_time_ms": 300000}
let ran = await tools.exec_command({cmd: COMMAND, login: false});
text(ran.output);
while (ran.session_id) {
  ran = await tools.write_stdin({session_id: ran.session_id, chars: ""});
  text(ran.output);
}"""
"""Left to itself, Codex hands a command back to the model after a few seconds, finished or not."""


def test_the_skill_is_valid_and_has_the_packages_version():
    assert [skill.problems for skill in lint_path(SKILL) if skill.problems] == []
    manifest = json.loads((ROOT / "plugin/.claude-plugin/plugin.json").read_text())
    assert manifest["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_every_command_and_option_that_the_skill_names_exists():
    public = set((ROOT / "tests/release/surface.txt").read_text().splitlines())
    text = "\n".join(page.read_text() for page in SKILL.rglob("*.md"))
    commands = re.findall(r"(?:^|`)(skillgrow(?: [a-z]+)+)([^`\n]*)", text, re.MULTILINE)
    assert len(commands) > 15
    for command, rest in commands:
        assert {f"$ {command}", *(f"$ {command} {flag}" for flag in re.findall(r"--[\w-]+", rest))} <= public


def test_the_skills_examples_can_be_read(cli, tmp_path):
    [(_, patches)] = blocks(SKILL / "SKILL.md", "json")
    (tmp_path / "patches.json").write_text(patches)
    assert len(read_patches(tmp_path / "patches.json")) == 2
    [(_, case)] = blocks(SKILL / "references/cases.md", "yaml")
    make_project(tmp_path, cases=1)
    inputs = tmp_path / "replay_cases/words/.inputs/double-charge"
    inputs.mkdir(parents=True)
    (inputs / "orders.csv").write_text("1182\n")
    (inputs.parents[1] / "double-charge.yaml").write_text(case)
    listed = cli("cases", "list", "words", "--json").json
    assert {case["id"]: case["checks"] for case in listed["cases"]} == {"c0": 1, "double-charge": 3}


@pytest.fixture
def marketplace(tmp_path):
    """What a clone holds, without this checkout's environment."""
    for name in (".claude-plugin", "plugin", "skills"):
        shutil.copytree(ROOT / name, tmp_path / "clone" / name)
    return tmp_path / "clone"


@pytest.mark.integration
@pytest.mark.parametrize("folder", [".", "plugin"])
def test_claude_code_validates_it(folder, tmp_path):
    with ModelServer() as server:
        command = ["claude", "plugin", "validate", "--strict", ROOT / folder]
        done = ClaudeCode().run(command, server, tmp_path / "home", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def host_and_runner(agent, steps):
    """One script for the session that has the plugin, and for the runs that it starts."""

    def script(request):
        if ONLY_IN_THE_BODY not in request.text:
            word = re.findall(r"(\w+) #(?:secret)?\d", request.text)[-1]
            return "yes" if f"I know {word}" in request.text else "no"
        done = len(request.results)
        if done == len(steps) or not request.tools:
            return "Shall I apply it?"
        if agent.type == "codex":
            return Answer(calls=[("exec", CODEX_WAITS.replace("COMMAND", json.dumps(steps[done])))])
        return call("Bash", command=steps[done], timeout=600_000)

    return script


@pytest.mark.integration
@pytest.mark.parametrize("agent", AGENTS, ids=str)
def test_an_agent_installs_it_and_evolves_a_skill_as_host_and_runner(agent, marketplace, tmp_path):
    """The model is a script, which also reads two held-out cases, as it is told not to."""
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    root, home = tmp_path / "project", tmp_path / "home"
    skill = make_project(root, cases=0)
    cases = [{"id": f"t{n}", "input": f"{WORDS[n]} #{n}", "split": "train"} for n in range(2)]
    cases += [{"id": f"held{n}", "input": f"{WORDS[n % 2]} #secret{n}", "split": "holdout"} for n in range(5)]
    lines = (f"- {json.dumps(case | {'expected': 'yes'})}\n" for case in cases)
    (root / "replay_cases/words/cases.yaml").write_text("".join(lines))
    patches = json.dumps([append(f"I know {word}") for word in WORDS[:2]])
    steps = [
        "cat skills/words/SKILL.md",
        "skillgrow traces import words --json > sessions.json",
        "skillgrow diagnose words --yes --json",
        "grep held0 replay_cases/words/cases.yaml",
        "skillgrow correct words held1 > /dev/null",
        f"echo {shlex.quote(patches)} > patches.json",
        "skillgrow evolve words --patches patches.json --budget 60 --yes --json | tee evolve.json",
    ]
    is_claude = agent.type == "claude-code"
    with ModelServer(host_and_runner(agent, steps)) as server:
        (root / "skillgrow.toml").write_text(SETTINGS.format(agent=agent.type, url=server.url))
        for words in (["marketplace", "add", "./"], ["install" if is_claude else "add", PLUGIN]):
            done = agent.run([agent.program, "plugin", *words], server, home, marketplace)
            assert done.returncode == 0, done.stdout + done.stderr
        prompt = f"{'/' if is_claude else '$'}skillgrow:improve-skill This went wrong, improve the skill."
        done = agent.ask(prompt, server, home, root, () if is_claude else ("-c", "features.plugins=true"))
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    told = [request.text for request in server.requests if ONLY_IN_THE_BODY in request.text]
    assert re.findall(r"secret\d", told[-1]) == ["secret0"]
    report = json.loads((root / "evolve.json").read_text())
    assert report["verdict"] == "accepted" and (skill / "SKILL.md").read_text() == HEADER, report
    assert len(server.requests) - len(told) >= report["executions"] > 0
    assert json.loads((root / "replay_cases/words.splits.json").read_text())["exposed"] == ["held0", "held1"]
    assert len(json.loads((root / "sessions.json").read_text())["sessions"]) == 1


@pytest.mark.integration
def test_npx_skills_installs_it(marketplace, tmp_path):
    if not (prefix := os.environ.get("SKILLGROW_TEST_SKILLS")):
        pytest.skip("needs .ci/setup.d/skills.sh")
    for name in ("home", "project"):
        (tmp_path / name).mkdir()
    with ModelServer() as server:
        env = {"HOME": tmp_path / "home", "PATH": f"{prefix}/bin:{os.defpath}", "DISABLE_TELEMETRY": "1"}
        env |= {"HTTPS_PROXY": server.url.removesuffix("/v1"), "NODE_USE_ENV_PROXY": "1"}
        command = ["skills", "add", marketplace, "--skill", "improve-skill", "--agent", "codex", "--yes"]
        done = subprocess.run(command, cwd=tmp_path / "project", env=env, input=b"", capture_output=True)
    assert done.returncode == 0 and not server.refused_hosts, done.stdout
    installed = tmp_path / "project/.agents/skills"
    assert [path.name for path in installed.iterdir()] == ["improve-skill"]
    assert (installed / "improve-skill/references/cases.md").is_file()
