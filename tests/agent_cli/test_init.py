"""`init` and the agents on PATH. The programs here are empty files, and none is started."""

import io
import shutil
from pathlib import Path

import pytest

from skillgrow.config.project import ProjectConfig


@pytest.fixture
def install(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "CODEX_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)

    def add(*programs):
        for program in programs:
            (tmp_path / "bin" / program).touch(0o755)

    return add


@pytest.fixture
def init(cli, make_skill, tmp_path):
    skill = make_skill("triage", "Route it.")

    def run(*options):
        ran = cli("init", "project", "--skill", skill, *options)
        return ran, ProjectConfig.read(tmp_path / "project")

    return run


def test_with_nobody_to_ask_it_only_offers(install, init):
    assert "--agent" not in init()[0].out
    install("claude", "codex")
    ran, config = init()
    assert "skillgrow init project --agent claude-code" in ran.out and config.models.default is None
    assert init("--json")[0].json["agents"] == ["claude-code", "codex"]


@pytest.mark.parametrize(("typed", "agent"), [("y\n", "claude-code"), ("n\ny\n", "codex"), ("\n\n", None)])
def test_a_person_is_asked(install, init, monkeypatch, typed, agent):
    install("claude", "codex")
    keyboard = io.StringIO(typed)
    keyboard.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keyboard)
    model = init()[1].models.default
    assert (model and model.agent) == agent


def test_the_agent_gets_a_shell_only_once_there_is_a_sandbox(install, init):
    install("claude")
    ran, config = init("--agent", "claude-code")
    assert "no tools" in ran.out and config.skills["triage"].runner is None
    install("bwrap")
    assert "--agent claude-code" in init()[0].out
    ran, config = init("--agent", "claude-code")
    skill = config.skills["triage"]
    assert (skill.runner.type, skill.sandbox.type, skill.path) == (
        "claude-code",
        "bubblewrap",
        Path("../versions/triage"),
    )
    assert "setup-token" in ran.out and skill.sandbox.env == ("CLAUDE_CODE_OAUTH_TOKEN",)
    assert "--agent" not in init()[0].out


@pytest.mark.parametrize("logged_in", [True, False])
def test_a_subscription_comes_before_a_key(install, init, home, monkeypatch, logged_in):
    install("codex", "bwrap")
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    if logged_in:
        (home / ".codex").mkdir()
        (home / ".codex/auth.json").touch()
    config = init("--agent", "codex")[1]
    used = config.skills["triage"].runner.login, config.models.default.api_key_env
    assert used == ((("~/.codex/auth.json",), None) if logged_in else ((), "OPENAI_API_KEY"))


def test_a_gateways_key_stays_with_its_gateway(install, init, monkeypatch):
    install("claude")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9/anthropic")
    model = init("--agent", "claude-code")[1].models.default
    assert (model.api_key_env, model.base_url) == ("ANTHROPIC_API_KEY", "http://127.0.0.1:9/anthropic")


def test_what_is_configured_is_never_replaced(install, init, cli, tmp_path):
    assert "not on PATH" in init("--agent", "codex")[0].err
    assert not (tmp_path / "project").exists()
    install("codex", "bwrap")
    cli("init", "project")
    settings = tmp_path / "project/skillgrow.toml"
    settings.write_text('[skills.triage]\npath = "../versions/triage"\nrunner.command = ["cat"]  # mine\n')
    assert init("--agent", "codex")[1].skills["triage"].runner.type == "command"
    assert "# mine" in settings.read_text()
    settings.write_text('[models.default]\nname = "mine"\n')
    assert "another model" in init("--agent", "codex")[0].err
