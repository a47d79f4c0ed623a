"""The steps of action.yml, run with bash as a runner would run them, in a shallow clone."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from skillgrow.cli.action import check_changes
from skillgrow.files.documents import read_document
from tests.core.kit import HEADER, WORDS, make_project
from tests.model_server import ModelServer
from tests.release.pages import ROOT, blocks

ACTION = read_document(ROOT / "action.yml")
KNOWING = HEADER + "alpha\n"
ASKS = "---\nname: asks\ndescription: Asks a model.\n---\nAnswer.\n"


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)
    return done.stdout.decode().strip()


def commit(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Change")
    return git(root, "rev-parse", "HEAD")


@pytest.fixture
def origin(tmp_path):
    root = tmp_path / "origin"
    make_project(root)
    git(root, "init", "-q")
    return root


def add_model_skill(root, url):
    model = f'[models.default]\nname = "scripted"\nbase_url = "{url}"\napi_key_env = "MY_KEY"\n'
    files = {
        "skillgrow.toml": (root / "skillgrow.toml").read_text() + model,
        "skills/asks/SKILL.md": ASKS,
        "replay_cases/asks/cases.yaml": "- {id: one, input: Hello, expected: ready}\n",
    }
    return commit(root, files)


def run_steps(origin, inputs, fork=False):
    """Returns the last step's result, and the summary. Only GitHub can evaluate the test for a fork."""
    checkout, summary = origin.parent / "checkout", origin.parent / "summary.md"
    git(origin.parent, "clone", "-q", "--depth=1", origin.as_uri(), checkout)
    given = {name: table["default"] for name, table in ACTION["inputs"].items()} | inputs

    def evaluated(text):
        named = re.fullmatch(r"\$\{\{ inputs\.([\w-]+) \}\}", text)
        return given[named[1]] if named else json.dumps(fork)

    runner = {"GITHUB_STEP_SUMMARY": summary, "GITHUB_ACTION_PATH": ROOT, "RUNNER_TEMP": origin.parent}
    for step in ACTION["runs"]["steps"]:
        if "if" in step:
            name, operator = re.fullmatch(r"inputs\.(\w+) (==|!=) ''", step["if"]).groups()
            if (given[name] == "") != (operator == "=="):
                continue
        env = os.environ | runner | {name: evaluated(value) for name, value in step.get("env", {}).items()}
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=checkout / given["project"],
            env=env,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            break
    assert summary.exists(), done.stderr
    return done, summary.read_text()


def checked(root, monkeypatch, base):
    monkeypatch.chdir(root)
    with pytest.raises(typer.Exit) as ended:
        check_changes(base, 60, root.parent / "summary.md")
    return ended.value.exit_code, (root.parent / "summary.md").read_text()


def test_a_fork_is_told_what_was_skipped_and_the_rest_is_compared(origin):
    with ModelServer() as server:
        base = add_model_skill(origin, server.url)
        commit(origin, {"skills/words/SKILL.md": KNOWING, "skills/asks/SKILL.md": ASKS + "Briefly.\n"})
        done, summary = run_steps(origin, {"base": base, "python": sys.executable}, fork=True)
    assert done.returncode == 0 and not server.requests
    assert "# asks: skipped" in summary and "from a fork" in summary
    assert f"# words: live is better than git:{base[:12]}" in summary


@pytest.mark.integration
def test_the_action_installs_itself_and_spends_the_key_within_the_budget(origin):
    with ModelServer(lambda request: "no" if "Briefly" in request.text else "ready") as server:
        base = add_model_skill(origin, server.url)
        commit(origin, {"skills/asks/SKILL.md": ASKS + "Briefly.\n"})
        inputs = {"base": base, "budget": "6", "api-key": "key-for-the-test", "api-key-env": "MY_KEY"}
        done, summary = run_steps(origin, inputs)
    assert "# asks: " in summary and "words" not in summary, done.stderr
    assert 2 <= len(server.requests) <= 6
    assert {request.headers["authorization"] for request in server.requests} == {"Bearer key-for-the-test"}
    assert "key-for-the-test" not in summary + done.stdout + done.stderr


def test_a_skill_that_got_worse_fails_the_job(origin, monkeypatch):
    base = commit(origin, {"skills/words/SKILL.md": HEADER + "\n".join(WORDS)})
    commit(origin, {"skills/words/SKILL.md": KNOWING, "skills/asks/SKILL.md": ASKS})
    code, summary = checked(origin, monkeypatch, base)
    assert code == 1 and "words: live is worse" in summary
    assert "asks: skipped" in summary and "no confirmed case" in summary


@pytest.mark.parametrize(
    ("base", "code", "said"),
    [("HEAD~1", 0, "No skill has changed"), ("", 2, "no base commit"), ("f" * 40, 2, "knows no commit")],
)
def test_with_nothing_to_compare_the_summary_says_why(origin, monkeypatch, base, code, said):
    commit(origin, {})
    commit(origin, {"README.md": "Hello"})
    ended, summary = checked(origin, monkeypatch, base)
    assert ended == code and said in summary


@pytest.mark.integration
def test_actionlint_passes_the_documented_workflow_and_the_steps(tmp_path):
    """actionlint reads only an action's inputs, so the steps are also given to it as a workflow."""
    if not (programs := os.environ.get("SKILLGROW_TEST_ACTIONLINT")):
        pytest.skip("needs .ci/setup.d/actionlint.sh")
    [(_, documented)] = blocks(ROOT / "docs/pull-requests.md", "yaml")
    inputs = {name: {"type": "string", "default": t["default"]} for name, t in ACTION["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    (workflows / "documented.yml").write_text(re.sub(r"OWNER/skillgrow@\S+", "./", documented))
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    (workflows / "steps.yml").write_text(json.dumps(steps, indent=1))
    shutil.copy(ROOT / "action.yml", tmp_path)
    git(tmp_path, "init", "-q")
    command = [Path(programs, "actionlint"), "-shellcheck", Path(programs, "shellcheck")]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
