"""From a folder of transcripts to an accepted version, through the commands."""

import json
import re

import pytest
from typer.testing import CliRunner

from skillgrow import evolve
from skillgrow.cases import load_cases
from skillgrow.cli.traces import app
from skillgrow.errors import InputError
from skillgrow.judge.traces.judge import TraceJudge
from tests.traces.transcripts import SKILL, claude_stream, write_lines, write_skill

REGIONS = [f"region{number}" for number in range(21)]


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "skillgrow.toml").write_text("")
    write_skill(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def traces(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0
    return json.loads(result.stdout)


def write_runs(folder, regions):
    for region in regions:
        calls = [
            (
                f"python scripts/convert.py --fmt csv {region}.xlsx",
                "convert.py: error: no option --fmt",
                True,
            ),
            (f"python scripts/convert.py --format csv {region}.xlsx > totals.csv", "", False),
        ]
        write_lines(folder / f"{region}.jsonl", claude_stream(region, calls))
    return folder


def follow_the_skill(skill, task):
    """Stands in for an agent that types the command as SKILL.md shows it."""
    option = re.search(r"convert\.py (\S+)", (skill / "SKILL.md").read_text())[1]
    return f"converted {task.files[0].name}" if option == "--format" else f"error: no option {option}"


def test_an_import_says_which_runs_lack_an_outcome(project, cli):
    runs = write_runs(project / "runs", REGIONS[:2])
    assert "0 failed, 0 passed, 2 unknown" in cli("traces", "import", "report", runs).out
    said = cli("traces", "import", "report", runs, "--outcome", "failed").out
    assert "2 failed, 0 passed, 0 unknown" in said and "--outcome" not in said


def test_from_imported_traces_to_an_accepted_version(project):
    runs = write_runs(project / "runs", REGIONS)
    assert traces("import", "report", runs)["imported"] == 21
    assert traces("import", "report", runs)["imported"] == 0
    drafts = traces("draft", "report")["drafts"]

    unproved = evolve("report", runner=follow_the_skill, root=project)
    assert (unproved.verdict, unproved.executions) == ("needs_review", 0)
    assert "Not replayed" in unproved.report.reason

    for draft in drafts:
        sheet = write_lines(project / f"{draft['id'].partition('-')[0]}.xlsx", [draft["id"]])
        options = "--input", f"Convert {sheet.name}", "--expected", f"converted {sheet.name}", "--file", sheet
        traces("confirm", "report", draft["id"], *options)
    judged = []

    def judge(skill, failures):
        judged.extend(failure.trace.id for failure in failures if failure.trace)
        return TraceJudge()(skill, failures)

    result = evolve("report", runner=follow_the_skill, judge=judge, root=project)
    assert (result.verdict, result.gain) == ("accepted", 1)
    assert (result.skill_dir / "SKILL.md").read_text() == SKILL.replace("--fmt", "--format")
    assert (project / "skills" / "report" / "SKILL.md").read_text() == SKILL
    assert len(set(judged)) == 21 - result.report.holdout.cases < 21


def test_a_draft_suggests_files_and_checks_and_waits_for_what_it_lacks(project):
    traces("import", "report", write_runs(project / "runs", ["north"]))
    [draft] = traces("draft", "report")["drafts"]
    [case] = load_cases(project / "replay_cases" / "report").cases
    assert case.draft
    assert [file.name for file in case.files] == ["north.xlsx"]
    assert [(check.type, check.value) for check in case.checks] == [("file_exists", "totals.csv")]
    with pytest.raises(InputError, match=r"lacks the prompt.*north\.xlsx"):
        traces("confirm", "report", draft["id"])

    data = write_lines(project / "north.json", [{"id": "an input, not a case"}])
    traces("confirm", "report", draft["id"], "--input", "No: 按地区\n汇总 # all", "--file", data)
    traces("draft", "report")
    [case] = load_cases(project / "replay_cases" / "report").cases
    assert (case.draft, case.input, case.trace) == (False, "No: 按地区\n汇总 # all", draft["id"])
    assert case.files[0].read_text() == data.read_text()


def test_show_list_and_remove(project):
    runs = write_runs(project / "runs", ["north", "south"])
    shown = traces("show", runs / "north.jsonl")
    assert (shown["format"], shown["tool_calls"], shown["failed_calls"]) == ("claude-stream", 3, 1)
    assert traces("show", runs)["tool_calls"] == 6
    traces("import", "report", runs, "--outcome", "failed")
    assert traces("show", shown["id"], "--step", 2)["failed"]
    assert "failed: convert.py: error" in CliRunner().invoke(app, ["show", shown["id"]]).stdout
    assert CliRunner().invoke(app, ["remove", "report", shown["id"]]).exit_code == 0
    assert [(t["id"][:5], t["outcome"]) for t in traces("list", "report")["traces"]] == [("south", "failed")]


def test_nothing_readable_is_bad_input(project):
    notes = write_lines(project / "notes.jsonl", ["hello"])
    assert CliRunner().invoke(app, ["import", "report", str(notes)]).exit_code == 2
    with pytest.raises(InputError, match=r"notes\.jsonl: no transcript"):
        traces("show", notes)
