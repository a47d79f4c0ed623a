"""Drafting cases with a model or from traces, and confirming them."""

import json
from itertools import count

import pytest

from skillgrow.cases import load_cases
from skillgrow.project.drafting import reopen_case
from skillgrow.project.project import Project
from tests.model_server import ModelServer
from tests.traces.transcripts import claude_session, write_lines, write_skill

PROGRAM = """[skills.report]
runner = { command = ["{python}", "{skill}/scripts/convert.py"], deterministic = true }
"""


@pytest.fixture
def folder(tmp_path):
    """The skill's case folder, in a project whose skill prints one JSON object."""
    (tmp_path / "skillgrow.toml").write_text("")
    (write_skill(tmp_path) / "scripts" / "convert.py").write_text("""print('{"b": 2,  "a": 1}')""")
    return tmp_path / "replay_cases" / "report"


def suggestion(number, kind="task", **more):
    return {"name": "Sales", "kind": kind, "prompt": f"Sum region {number}.", "checks": ["It sums."]} | more


def suggest(cli, server, *more):
    return cli("cases", "suggest", "report", "--model", "m", "--base-url", server.config().base_url, *more)


def test_suggested_cases_count_only_once_confirmed_and_keep_their_tag(folder, cli):
    kinds = ("task", "edge", "should_trigger", "should_not_trigger")
    cases = [suggestion(n, kind, files=[{"name": "q1.json", "text": "[1]"}]) for n, kind in enumerate(kinds)]
    with ModelServer(lambda request: {"cases": cases}) as server:
        drafts = suggest(cli, server, "--count", 4, "--json").json["drafts"]
    assert all(f"1 of kind {kind}" in server.requests[0].user for kind in kinds)
    assert len({draft["id"] for draft in drafts}) == 4
    assert all(case.draft for case in load_cases(folder).cases)
    assert cli("cases", "confirm", "report").code == 2
    assert len(cli("cases", "confirm", "report", "--all", "--json").json["confirmed"]) == 4
    found = sorted(load_cases(folder).cases, key=lambda case: case.input)
    assert [(case.draft, case.tags[0], case.should_trigger, len(case.checks)) for case in found] == [
        (False, "model-drafted", None, 1),
        (False, "model-drafted", None, 1),
        (False, "model-drafted", True, 0),
        (False, "model-drafted", False, 0),
    ]
    assert found[0].files[0].read_text() == "[1]"


def test_repeats_and_unusable_suggestions_are_dropped_and_asking_ends(folder, cli, tmp_path):
    cases = [
        suggestion(1, name="../Up"),
        suggestion(1, prompt="sum  region 1"),
        suggestion(2, checks=[" "]),
        suggestion(3, files=[{"name": "../../../out.txt", "text": ""}]),
    ]
    with ModelServer(lambda request: {"cases": cases}) as server:
        assert "Only 1 of 12" in suggest(cli, server).err
        assert (len(server.requests), suggest(cli, server).code) == (3, 3)
    assert [path.name for path in folder.iterdir()] == ["up.yaml"]
    assert not list(tmp_path.rglob("out.txt"))


def test_the_model_sees_sessions_but_no_holdout_task(folder, cli, tmp_path):
    write_lines(
        folder / "held.yaml", [{"input": "Total the secret ledger.", "expected": 1, "split": "holdout"}]
    )
    for name, prompt in (("a", "Total the secret ledger."), ("b", "Chart the refunds.")):
        cli(
            "traces",
            "import",
            "report",
            write_lines(tmp_path / f"{name}.jsonl", claude_session(name, prompt)),
        )
    numbers = count()
    with ModelServer(lambda request: {"cases": [suggestion(next(numbers))]}) as server:
        suggest(cli, server, "--count", 2)
    last = server.requests[-1].user
    assert "Chart the refunds." in last and "Sum region 0." in last and "secret ledger" not in last


def test_without_a_model_nothing_is_suggested(folder, cli):
    refused = cli("cases", "suggest", "report")
    assert (refused.code, "--model" in refused.err, folder.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"checks": ["It is polite."]}, "only a model can grade"),
        ({"should_trigger": True}, "cannot tell"),
        ({"checks": [{"regex": "("}]}, "bad.yaml"),
        ({"checks": [{"python": "absent.py:check"}]}, "absent.py"),
    ],
)
def test_a_draft_that_would_stop_every_run_stays_a_draft(folder, cli, tmp_path, fields, cause):
    (tmp_path / "skillgrow.toml").write_text(PROGRAM)
    bad = write_lines(
        folder / "bad.yaml", ["draft: true", "input: x", *(f"{k}: {v}" for k, v in fields.items())]
    )
    before = bad.read_text()
    write_lines(folder / "good.yaml", ["draft: true", "input: y", """expected: '{"a": 1, "b": 2}'"""])
    done = cli("cases", "confirm", "report", "--all", "--json").json
    assert (done["confirmed"], bad.read_text()) == (["good"], before)
    assert cause in done["refused"]["bad"]
    assert sorted(path.name for path in folder.iterdir()) == ["bad.yaml", "good.yaml"]


@pytest.mark.parametrize(("typed", "kept"), [('{"a":1,"b":2}', {"a": 1, "b": 2}), ("[]", []), ("007", "007")])
def test_an_answer_typed_as_json_is_data(folder, cli, typed, kept):
    write_lines(folder / "one.yaml", ["draft: true", "input: x"])
    assert cli("traces", "confirm", "report", "one", "--expected", typed).code == 0
    assert load_cases(folder).cases[0].expected == kept


def test_an_exact_answer_is_refused_where_a_scenario_has_its_own_form(cli, tmp_path):
    (tmp_path / "skillgrow.toml").write_text('[skills.report]\nscenario = "financial-pdf"\n')
    write_skill(tmp_path)
    write_lines(tmp_path / "replay_cases/report/one.yaml", ["draft: true", "input: x"])
    refused = cli("cases", "confirm", "report", "one", "--expected", "42 million")
    assert (refused.code, "could not be graded" in refused.err) == (2, True)


def test_drafting_a_trace_that_is_a_case_points_to_it(folder, cli, tmp_path):
    def states():
        return [(d["id"], d["state"]) for d in cli("traces", "draft", "report", "--json").json["drafts"]]

    for name in "ab":
        write_lines(tmp_path / "runs" / f"{name}.jsonl", claude_session(name, "Sum the north."))
    cli("traces", "import", "report", tmp_path / "runs")
    (name, first), second = states()
    assert (first, second) == ("new", (name, "draft"))
    cli("cases", "confirm", "report", name, "--contains", "North", "--input", "Sum the north.")
    assert states() == [(name, "case")] * 2
    with Project(tmp_path) as project:
        reopen_case(project.skill("report"), name)
    assert states() == [(name, "draft")] * 2


def test_the_schema_of_suggestions_bounds_every_list(folder, cli):
    with ModelServer(lambda request: {"cases": [suggestion(1)]}) as server:
        suggest(cli, server, "--count", 1)
    schema = json.dumps(server.requests[0].body["response_format"])
    assert schema.count('"maxItems"') == schema.count('"array"') == 3
