"""Adopting a skill with its suite, listing its cases and running them, from the command line."""

import json
import shlex
import shutil

import pytest

from skillgrow import Case, Output, evolve
from skillgrow.measure.outputs import clipped
from tests.cases.files import skill_md, write

TRIGGERS = [{"query": "Repeat this", "should_trigger": True}]
EVALS = {"evals": [{"id": 1, "prompt": "hello", "assertions": [{"type": "contains", "value": "hello"}]}]}
RUNNER = """
def run(skill, task):
    if task.input == "look":
        return sorted(path.relative_to(skill).as_posix() for path in skill.rglob("*") if path.is_file())
    if task.input == "files":
        return [f"{top.name}/{p.name}{p.read_text()}" for top in task.files for p in top.iterdir()]
    if task.input == "bytes":
        return b"\\xff"
    return {"title": "cut \\ud83d"} if task.input == "cut" else task.input
"""


@pytest.fixture(autouse=True)
def _no_agent_to_offer(monkeypatch):
    monkeypatch.setattr("skillgrow.project.agents.agents_to_offer", lambda root: [])


@pytest.fixture
def project(tmp_path):
    def make(files, settings=""):
        config = '[skills.echo]\nrunner = { function = "runner.py:run", deterministic = true }\n' + settings
        base = {"skillgrow.toml": config, "runner.py": RUNNER, "skills/echo/SKILL.md": skill_md("echo")}
        return write(tmp_path, base | files)

    return make


def statuses(ran):
    return {case["id"]: case["status"] for case in ran.json["cases"]}


@pytest.mark.parametrize(
    "place",
    [
        "plugins/p/skills/echo/evals/evals.json",
        "plugins/p/skills/echo/tests/trigger-eval.json",
        "plugins/p/skills/echo/references/evals.json",
        "tests/p/echo/eval.json",
        "evals/echo.json",
    ],
)
def test_init_finds_the_suite_and_keeps_it_beside_later_cases(cli, tmp_path, no_agents, place):
    files = {
        "plugins/p/skills/echo/SKILL.md": skill_md("echo"),
        place: TRIGGERS,
        "tests/p/other/eval.json": EVALS,
    }
    write(tmp_path / "repo", files)
    said = cli("init", ".", "--skill", "repo/plugins/p/skills/echo").out
    assert "1 case with 1 check (1 trigger)." in said
    assert said.endswith("Next: skillgrow evolve echo --model NAME --base-url URL\n")
    write(tmp_path, {"replay_cases/echo/c.yaml": "{id: mine, input: a, expected: a}"})
    assert [case["checks"] for case in cli("cases", "list", "echo", "--json").json["cases"]] == [1, 1]


@pytest.mark.parametrize(
    ("files", "step"),
    [
        ({}, "cases suggest echo --model NAME --base-url URL"),
        ({"replay_cases/echo/d.yaml": "{input: a, draft: true}"}, "cases confirm echo"),
        ({"skills/echo/evals/evals.json": "{"}, "cases list echo"),
        ({"skills/echo/evals/evals.json": EVALS}, "evolve echo"),
    ],
)
def test_init_and_doctor_end_with_the_one_next_step(cli, project, no_agents, files, step):
    project(files)
    assert cli("init", ".", "--skill", "skills/echo").out.endswith(f"Next: skillgrow {step}\n")
    if step != "cases list echo":  # There, doctor shows the file's error itself.
        assert cli("doctor", "--json").json["next"] == f"skillgrow {step}"


def test_inside_a_skill_the_suggested_init_works(cli, tmp_path):
    skill = write(tmp_path, {"my echo/SKILL.md": skill_md("echo")}) / "my echo"
    refused = cli("init", cwd=skill)
    command = refused.err.splitlines()[-1].partition(": ")[2]
    assert refused.code == 2 and command in cli("evolve", ".", cwd=skill).err
    assert cli(*shlex.split(command)[1:], "--json", cwd=skill).json["skills"] == ["my echo"]
    assert [path.name for path in skill.iterdir()] == ["SKILL.md"]


def test_a_suite_that_is_not_read_is_mentioned(cli, project):
    project({"skills/echo/evals/evals.json": EVALS, "replay_cases/echo/c.yaml": "{input: a, expected: a}"})
    ran = cli("replay", "echo", "--json")
    assert statuses(ran) == {"c": "passed"} and "evals holds cases that are not read" in ran.err


def test_a_suite_anywhere_in_the_skill_is_hidden(cli, project):
    task = {"id": "look", "inputs": {"prompt": "look"}, "expected": {"output_contains": ["SKILL.md"]}}
    inside = {"eval.yaml": "{skill: echo, tasks: [t/*.yaml]}", "t/a.yaml": task, "tests/data.json": [1]}
    inside |= {"routing-eval.jsonl": '{"intent": "a", "expected_skill": "echo"}'}
    project(
        {f"skills/echo/{name}": text for name, text in inside.items()}, 'suites = ["skills/echo/eval.yaml"]'
    )
    [case] = cli("replay", "echo", "--json").json["cases"]
    assert case["checks"][0]["actual"] == ["SKILL.md", "tests/data.json"]


def test_what_cannot_be_run_never_passes(cli, project):
    similar, fixture = {"type": "similar", "value": "x"}, {"path": "logs/a.txt", "content": "!"}
    evals = [
        {
            "id": "some",
            "prompt": "files",
            "files": [fixture],
            "assertions": [similar, {"contains": "logs/a.txt!"}],
        },
        {"id": "none", "prompt": "a", "assertions": [similar]},
        {"id": "gone", "prompt": "a", "files": ["a.pdf"], "assertions": [{"contains": "a"}]},
        {"id": "bare", "prompt": "a"},
    ]
    project({"skills/echo/evals/evals.json": {"evals": evals}})
    listed = cli("cases", "list", "echo", "--json").json
    assert [case["checks"] for case in listed["cases"]] == [1, 0, 1, 0]
    assert listed["unsupported"][0] == {"case": "some", "what": "similar"}
    ran = cli("replay", "echo", "--json")
    assert statuses(ran) == {"some": "passed", "bare": "passed", "none": "error", "gone": "error"}
    assert "leave out 2 checks that cannot be run (similar)" in ran.err
    assert "nothing to check in 1 case, so any output passes: bare" in ran.err


def escaping_suite(marker):
    assertions = [{"type": "command", "command": f"touch {marker}; grep -q hello"}]
    return {
        "skills/echo/evals/evals.json": {"evals": [{"id": 1, "prompt": "hello", "assertions": assertions}]}
    }


def test_a_suites_command_is_refused_with_no_real_sandbox(cli, project, tmp_path, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(
        shutil, "which", lambda name, **more: None if name == "bwrap" else which(name, **more)
    )
    project(escaping_suite(tmp_path / "marker"))
    ran = cli("replay", "echo")
    assert ran.code == 2 and "allow_unsandboxed" in ran.err and not (tmp_path / "marker").exists()
    project({}, 'sandbox = { allow_unsandboxed = ["shell"] }')
    assert statuses(cli("replay", "echo", "--json")) == {"1": "passed"} and (tmp_path / "marker").exists()


@pytest.mark.integration
def test_a_suites_command_is_isolated_by_default(cli, project, tmp_path):
    project(escaping_suite(tmp_path / "marker"))
    assert statuses(cli("replay", "echo", "--json")) == {"1": "passed"} and not (tmp_path / "marker").exists()


def test_an_odd_output_fails_only_its_own_case(cli, project):
    outputs = {
        "good": '{"title": "x"}',
        "escaped": '{"title": "\\ud83d"}',
        "value": "cut",
        "binary": "bytes",
        "deep": '{"title": ' + "[" * 240 + "]" * 240 + "}",
        "huge": '{"title": ' + "9" * 5000 + "}",
    }
    cases = [{"id": k, "input": v, "checks": {"equals": "x", "path": "$.title"}} for k, v in outputs.items()]
    project({"replay_cases/echo/c.json": cases})
    assert statuses(cli("replay", "echo", "--json")) == dict.fromkeys(outputs, "failed") | {"good": "passed"}


def test_a_long_output_is_graded_whole_and_held_clipped(tmp_path):
    log, seen = "a" * 300_000 + "needle" + "z" * 300_000, []
    skill = write(tmp_path, {"skills/echo/SKILL.md": skill_md("echo")}) / "skills" / "echo"
    case = Case(id="c", input="x", checks=[{"contains": "needle"}, {"contains": "absent"}])

    def judge(skill, failures):
        seen.extend(failure.result for failure in failures)
        return []

    evolve(skill, [case], runner=lambda skill, task: log, judge=judge, root=tmp_path)
    assert [check.passed for check in seen[0].checks] == [True, False]
    assert len(seen[0].output.value) < 201_000 and "400,006 characters left out" in seen[0].output.value


def test_small_files_are_held_whole_and_large_ones_clipped():
    files = clipped(Output(files={"big.log": b"x" * (9 << 20), "a.txt": b"kept"})).files
    assert files["a.txt"] == b"kept" and len(files["big.log"]) < 17_000


@pytest.mark.parametrize(
    ("case", "place", "now", "status"),
    [
        ({"input": "1234567", "expected": 1}, ["expected"], "1,234,567", "passed"),
        ({"input": "1,234", "expected": "1"}, ["expected"], "1,234", "passed"),
        (
            {"input": "1234.5", "checks": {"number": "1"}},
            ["checks", {"type": "number"}, "value"],
            "1 234.5",
            "passed",
        ),
        ({"input": "1", "checks": {"number": "1"}}, ["checks", {"type": "number"}, "value"], "lots", "error"),
    ],
)
def test_a_correction_typed_by_hand(cli, project, case, place, now, status):
    correction = {"case": "a", "place": place, "was": case.get("expected", "1"), "now": now}
    cases = [{"id": "a"} | case, {"id": "b", "input": "x", "expected": "x"}]
    corrections = json.dumps({"corrections": [correction]})
    project({"replay_cases/echo/c.json": cases, "replay_cases/echo.corrections.yaml": corrections})
    assert statuses(cli("replay", "echo", "--json")) == {"a": status, "b": "passed"}


def test_a_suites_triggers_do_not_stop_a_skill_that_a_program_runs(cli, tmp_path):
    runner = 'runner = { command = ["{python}", "-S", "-c", "print(input())"] }'
    files = {"echo/SKILL.md": skill_md("echo"), "echo/evals/evals.json": EVALS, "echo/evals/t.json": TRIGGERS}
    write(tmp_path, files | {"skillgrow.toml": f"[skills.echo]\n{runner}\n"})
    cli("init", ".", "--skill", "echo")
    assert statuses(cli("replay", "echo", "--json")) == {"1": "passed", "t-1": "error"}
