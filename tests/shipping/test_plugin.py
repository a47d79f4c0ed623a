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
from tests.model_server import Answer, ModelServer
from tests.real_agents import AGENTS, ClaudeCode
from tests.release.pages import ROOT, blocks

SKILL = ROOT / "plugin/skills/improve-skill"
PLUGIN = "skillgrow@skillgrow"
ONLY_IN_THE_BODY = "You stay blind to the held-out cases."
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


@pytest.mark.integration
@pytest.mark.parametrize("agent", AGENTS, ids=str)
def test_an_agent_installs_it_loads_it_and_follows_its_steps(agent, marketplace, tmp_path):
    """The model is a script, which also reads one held-out case from its file, as it is told not to."""
    root, home = tmp_path / "project", tmp_path / "home"
    skill = make_project(root, cases=0)
    cases = [{"id": f"t{n}", "input": f"{word} #{n}", "split": "train"} for n, word in enumerate(WORDS)]
    cases += [{"id": f"held{n}", "input": f"{w} #secret{n}", "split": "holdout"} for n, w in enumerate(WORDS)]
    lines = (f"- {json.dumps(case | {'expected': 'yes'})}\n" for case in cases)
    (root / "replay_cases/words/cases.yaml").write_text("".join(lines))
    steps = [
        "cat skills/words/SKILL.md",
        "skillgrow traces import words --json > sessions.json",
        "skillgrow diagnose words --yes --json",
        "grep held0 replay_cases/words/cases.yaml",
        f"echo {shlex.quote(json.dumps([append(word) for word in WORDS]))} > patches.json",
        "skillgrow evolve words --patches patches.json --budget 80 --yes --json | tee evolve.json",
        "skillgrow correct words held1 > /dev/null",
    ]

    def script(request):
        done = len(request.results)
        if done == len(steps) or not request.tools:
            return "Shall I apply it?"
        if agent.type == "codex":
            return Answer(calls=[("exec", CODEX_WAITS.replace("COMMAND", json.dumps(steps[done])))])
        return agent.shell(steps[done])

    is_claude = agent.type == "claude-code"
    with ModelServer(script) as server:
        for words in (["marketplace", "add", marketplace], ["install" if is_claude else "add", PLUGIN]):
            done = agent.run([agent.program, "plugin", *words], server, home, root)
            assert done.returncode == 0, done.stdout + done.stderr
        prompt = f"{'/' if is_claude else '$'}skillgrow:improve-skill This went wrong, improve the skill."
        done = agent.ask(prompt, server, home, root, () if is_claude else ("-c", "features.plugins=true"))
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    told = [request.text for request in server.requests if request.tools]
    assert ONLY_IN_THE_BODY in told[0]
    assert "secret0" in told[-1] and "secret1" not in told[-1] and "secret2" not in told[-1]
    report = json.loads((root / "evolve.json").read_text())
    assert report["verdict"] == "accepted" and (skill / "SKILL.md").read_text() == HEADER
    ledger = json.loads((root / "replay_cases/words.splits.json").read_text())
    assert (ledger["exposed"], list(ledger["shown"].values())) == (["held0"], ["held1"])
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
