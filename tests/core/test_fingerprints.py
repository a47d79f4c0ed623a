"""Evidence is kept under a runner's fingerprint, so it must follow what matters and nothing else."""

import json
import os
from functools import partial

import pytest

from skillgrow.config.agent import AgentConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.runners.agent import AgentRunner
from skillgrow.runners.command import CommandRunner
from skillgrow.runners.user_code import Program, function_fingerprint, load_function
from skillgrow.sandboxes import open_sandbox

FILES = {
    "run.py": "from lib import words\ndef run(skill, task): ...\n",
    "lib/words.py": "from . import more\n",
    "lib/more.py": "",
    "unused.py": "",
    "tools/table.csv": "a",
    "region.ini": "a",
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    server = {
        "command": "python",
        "args": ["run.py"],
        "env": {"DEPOT": "${DEPOT}", "API_KEY": "${MCP_API_KEY}"},
    }
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"stock": server}}))
    variables = dict.fromkeys(
        ["REGION", "SORT_KEY", "MAX_TOKENS", "SHOP_API_KEY", "DEPOT", "MCP_API_KEY"], "a"
    )
    for name, value in (variables | {"GH_TOKEN": "a" * 30, "SETTINGS": tmp_path / "region.ini"}).items():
        monkeypatch.setenv(name, str(value))
    return tmp_path


def sandbox(root, **settings):
    passed = ("REGION", "SORT_KEY", "MAX_TOKENS", "SHOP_API_KEY", "GH_TOKEN", "SETTINGS")
    return SandboxConfig(**{"env": passed, "readable": (str(root / "tools"),)} | settings)


def command(root, **settings):
    program = Program.resolve(["{python}", "{project}/run.py"], root)
    return CommandRunner(program, open_sandbox(sandbox(root, **settings))).fingerprint


def agent(root, model=None, **settings):
    model = ModelConfig(**{"name": "m", "base_url": "http://127.0.0.1:1/v1"} | (model or {}))
    return AgentRunner(AgentConfig(mcp="mcp.json"), model, sandbox(root, **settings), root).fingerprint


runners = pytest.mark.parametrize("fingerprint", [command, agent])


@runners
def test_it_follows_settings_variables_and_files(root, monkeypatch, fingerprint):
    seen = [fingerprint(root), fingerprint(root, timeout=5), fingerprint(root, memory_mb=99)]
    for name in ("REGION", "SORT_KEY", "MAX_TOKENS"):
        monkeypatch.setenv(name, "b")
        seen.append(fingerprint(root))
    monkeypatch.delenv("SHOP_API_KEY")
    seen.append(fingerprint(root))
    for name in ("run.py", "lib/more.py", "tools/table.csv", "region.ini"):
        (root / name).write_text(FILES[name] + "# changed")
        seen.append(fingerprint(root))
    assert len(set(seen)) == len(seen)


@runners
def test_it_outlasts_a_new_key_a_new_date_and_other_files(root, monkeypatch, fingerprint):
    before = fingerprint(root)
    for name in ("SHOP_API_KEY", "GH_TOKEN", "MCP_API_KEY", "NOT_PASSED"):
        monkeypatch.setenv(name, "b" * 30)
    (root / "unused.py").write_text("# changed")
    for name in FILES:
        os.utime(root / name, (1, 1))
    assert fingerprint(root, hidden=(str(root / "replay_cases"),)) == before


def test_an_agent_follows_its_model_and_its_servers_variables(root, monkeypatch):
    before = agent(root)
    assert agent(root, {"retries": 9, "input_price": 1, "api_key_env": "OTHER"}) == before
    assert before not in {agent(root, changed) for changed in ({"name": "n"}, {"temperature": 1})}
    monkeypatch.setenv("DEPOT", "b")
    assert agent(root) != before


def test_a_program_that_is_itself_a_script_counts(root):
    (root / "run.sh").write_text("#!/bin/sh\n")
    (root / "run.sh").chmod(0o755)
    program = Program.resolve([str(root / "run.sh"), f"--settings={root}/region.ini"], root)
    seen = [program.fingerprint]
    for name in ("run.sh", "region.ini"):
        (root / name).write_text("changed")
        seen.append(program.fingerprint)
    assert len(set(seen)) == 3


def test_functions_are_told_apart_with_or_without_a_file(root):
    (root / "own.py").write_text("def run(skill, task):\n    import lib.more\n")
    run = partial(load_function("own.py:run", root))
    before = function_fingerprint(run)
    (root / "lib/more.py").write_text("# changed")
    assert function_fingerprint(run) != before
    typed = [function_fingerprint(eval(f"lambda skill, task: {answer!r}")) for answer in "aab"]
    assert typed[0] == typed[1] != typed[2]
