"""Finding the sessions that used a skill, in a home folder that each test makes."""

import pytest

from skillgrow.traces import places
from tests.traces.transcripts import claude_session, codex_rollout, write_lines, write_skill

LOAD = ("Skill", {"skill": "report"}, "Launching skill")
FAIL = ("Bash", {"command": "make"}, "Error")


@pytest.fixture
def home(tmp_path, monkeypatch):
    for agent in places._HOMES:
        monkeypatch.delenv(agent.variable, raising=False)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    write_skill(tmp_path)
    (tmp_path / "skillgrow.toml").write_text("")
    return tmp_path / "home"


@pytest.fixture
def traces(cli):
    return lambda *arguments: cli("traces", *arguments, "--json").json


def test_sessions_are_listed_first_and_only_those_that_used_the_skill_are_stored(home, traces, monkeypatch):
    used = write_lines(home / ".claude/projects/shop/a.jsonl", claude_session("a", "Go.", LOAD, FAIL))
    write_lines(home / ".claude/projects/shop/b.jsonl", claude_session("b", "Report on my health.", FAIL))
    write_lines(home / ".claude/projects/shop/empty.jsonl", [{"type": "summary", "leafUuid": "1"}])
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    rollout = codex_rollout("c", [("cat .agents/skills/report/SKILL.md", 0)])
    other = write_lines(home / "elsewhere/sessions/2026/01/02/rollout-c.jsonl", rollout)

    offered = traces("import", "report")
    assert [(s["agent"], s["path"]) for s in offered["sessions"]] == [
        ("Claude Code", str(used)),
        ("Codex", str(other)),
    ]
    assert (offered["problems"], traces("list", "report")["traces"]) == ([], [])
    assert traces("import", "report", "--yes")["imported"] == 2
    assert [t["task"] for t in traces("list", "report")["traces"]] == ["Go.", "Go."]


def test_a_second_import_takes_only_what_is_new(home, traces, cli):
    folder = home / ".claude/projects/shop"
    for name in "ab":
        write_lines(folder / f"{name}.jsonl", claude_session(name, "Go.", LOAD))
    traces("import", "report", "--yes", "--outcome", "failed")
    first, second = (t["id"] for t in traces("list", "report")["traces"])
    cli("traces", "remove", "report", second)
    assert "No new session" in cli("traces", "import", "report", "--yes").out

    write_lines(folder / "a.jsonl", claude_session("a", "Go.", LOAD, FAIL))
    assert traces("import", "report", "--yes")["updated"] == 1
    write_lines(folder / "a/subagents/agent-1.jsonl", claude_session("sub", "Help.", FAIL))
    assert traces("import", "report", "--yes")["updated"] == 1
    older = write_lines(home / "backup.jsonl", claude_session("a", "Go.", LOAD, FAIL))
    assert traces("import", "report", older)["known"] == 1
    [kept] = traces("list", "report")["traces"]
    assert (kept["id"], kept["outcome"], kept["failed_calls"]) == (first, "failed", 2)


def test_two_runs_under_one_session_id_stay_two(home, traces):
    for name in ("north", "south"):
        write_lines(home / f"{name}.jsonl", claude_session("same", f"Sum the {name}.", LOAD))
    assert traces("import", "report", home)["imported"] == 2


def test_with_no_sessions_the_folders_are_named(home, traces):
    refusal = traces("import", "report")
    assert refusal["exit_code"] == 2
    assert str(home / ".qwen" / "projects") in refusal["error"]
