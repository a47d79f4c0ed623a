import gzip
import json
import shutil

import pytest

from skillgrow.errors import InputError
from skillgrow.records import Case
from skillgrow.store.database import Database
from skillgrow.store.traces import Traces
from skillgrow.traces import is_of_case, read_trace, read_traces, reading
from tests.traces.transcripts import bash, claude_stream, trace, write_lines

CALLS = [("python 报告.py", "错误：没有这个文件，请检查", True), ("ls", "a.csv", False)]


def read_all(*paths):
    problems = []
    return list(read_traces(paths, problems.append)), [str(problem) for problem in problems]


def test_cut_off_and_foreign_lines_are_counted_and_the_rest_is_read(tmp_path):
    records = list(claude_stream("s", CALLS))
    noise = ['{"type": "assis', "42", {"silly": 1}, {"type": "turn.started"}, {"type": "from_next_year"}, ""]
    found = read_trace(
        write_lines(tmp_path / "run.jsonl", ["warning: hello", *records[:3], *noise, *records[3:]])
    )
    assert (found.tool_calls, found.failed_calls) == (3, 1)
    assert (found.unparseable_lines, found.foreign_lines) == (3, 2)


def test_a_cut_off_array_gives_what_came_before(tmp_path):
    text = json.dumps(list(claude_stream("s", CALLS)), indent=2)
    found = read_trace(write_lines(tmp_path / "run.json", [text[:-30]]))
    assert (found.tool_calls, found.unparseable_lines) == (3, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk", "gzip"])
def test_files_as_people_save_them(tmp_path, encoding):
    clean = read_trace(write_lines(tmp_path / "run.jsonl", claude_stream("s", CALLS)))
    text = "".join(json.dumps(record, ensure_ascii=False) + "\r\n" for record in claude_stream("s", CALLS))
    path = tmp_path / ("run.jsonl.gz" if encoding == "gzip" else "运行 1.jsonl")
    path.write_bytes(gzip.compress(text.encode()) if encoding == "gzip" else text.encode(encoding))
    assert read_trace(path).steps == clean.steps


def test_a_bad_file_is_reported_and_the_others_are_read(tmp_path):
    write_lines(tmp_path / "good.jsonl", claude_stream("s", CALLS))
    write_lines(tmp_path / "notes.txt", ["not a transcript, and not meant as one"])
    write_lines(tmp_path / "other.json", [{"a": 1}])
    (tmp_path / "broken.jsonl.gz").write_bytes(b"\0\1")
    traces, problems = read_all(tmp_path, tmp_path / "absent.jsonl")
    assert len(traces) == 1
    assert [p.split(":")[0].rpartition("/")[2] for p in problems] == [
        "broken.jsonl.gz",
        "other.json",
        "absent.jsonl",
    ]


def test_many_files_of_another_kind_are_one_problem(tmp_path):
    for name in "abc":
        write_lines(tmp_path / f"{name}.json", [{"a": 1}])
    [problem] = read_all(tmp_path)[1]
    assert problem.startswith(f"{tmp_path}: no transcript")
    write_lines(tmp_path / "good.jsonl", claude_stream("s", CALLS))
    [problem] = read_all(tmp_path)[1]
    assert "a.json: no transcript was found in it or in 2 other files" in problem


def test_a_broken_document_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match="line 3: this is not valid JSON"):
        read_trace(write_lines(tmp_path / "run.json", ["{", ' "messages": []', "]"]))


def test_one_file_may_hold_several_runs(tmp_path):
    path = write_lines(tmp_path / "runs.jsonl", [*claude_stream("a", CALLS), *claude_stream("b", CALLS)])
    assert [(t.session, t.tool_calls) for t in read_all(path)[0]] == [("a", 3), ("b", 3)]
    with pytest.raises(InputError, match="more than one run"):
        read_trace(path)


def test_an_endless_session_comes_in_parts_that_lose_no_result(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_RUN_CHARS", 5000)
    parts, _ = read_all(write_lines(tmp_path / "long.jsonl", claude_stream("s", CALLS * 20)))
    assert len({part.id for part in parts}) == len(parts) > 5
    assert (sum(p.tool_calls for p in parts), sum(p.failed_calls for p in parts)) == (41, 20)


def test_steps_belong_to_the_skill_that_was_active(tmp_path):
    first = list(claude_stream("s", [("a", "", False)]))[:-2]
    calls = [
        ("b", "", False),
        ("python ~/.claude/skills/report/scripts/convert.py", "", False),
        ("c", "", False),
    ]
    found = read_trace(
        write_lines(tmp_path / "run.jsonl", [*first, *claude_stream("s", calls, "kit:charts")])
    )
    commands = [step for step in found.steps if step.tool == "Bash"]
    assert [step.skill for step in commands] == ["report", "charts", "report", "charts"]
    assert not [step for step in found.steps if step.kind == "user"]


def test_reading_a_skill_file_loads_the_skill(tmp_path):
    calls = [("a", "", False), ("sed -n 1,99p .agents/skills/pdf/SKILL.md", "", False), ("b", "", False)]
    found = read_trace(write_lines(tmp_path / "run.jsonl", claude_stream("s", calls, skill=None)))
    assert [step.skill for step in found.steps] == [None, "pdf", "pdf", "pdf"]


def test_outcomes_come_from_a_verifier_a_reward_file_or_labels(tmp_path):
    for name in ("sums__x1/agent/claude-code.txt", "b.jsonl", "c.jsonl", "d.jsonl"):
        write_lines(tmp_path / name, claude_stream(name, CALLS))
    write_lines(tmp_path / "sums__x1/verifier/reward.txt", ["0.5"])
    tests = [{"name": "test_total", "status": "failed"}, {"name": "test_file", "status": "passed"}]
    write_lines(tmp_path / "sums__x1/verifier/ctrf.json", [{"results": {"tests": tests}}])
    write_lines(tmp_path / "b.reward.txt", ["1"])
    write_lines(
        tmp_path / "outcomes.csv", ["My labels", "File;Outcome;Task;Note", "c.jsonl;FAILED;q3;no totals"]
    )
    traces, problems = read_all(tmp_path)
    assert not problems
    assert [(t.outcome, t.reward, t.task_id, t.feedback) for t in traces] == [
        ("passed", 1, "", ()),
        ("failed", None, "q3", ("no totals",)),
        ("unknown", None, "", ()),
        ("failed", 0.5, "sums", ("test_total",)),
    ]


def test_a_bad_label_is_named_once_and_loses_no_trace(tmp_path):
    for name in "ab":
        write_lines(tmp_path / f"{name}.jsonl", claude_stream(name, CALLS))
    write_lines(tmp_path / "outcomes.csv", ["file,outcome", "a.jsonl,meh"])
    traces, [problem] = read_all(tmp_path)
    assert len(traces) == 2
    assert 'row 2: "meh" is not an outcome' in problem


def test_importing_again_adds_nothing_but_a_new_outcome(tmp_path):
    database = Database(tmp_path / "store.db")
    store = Traces(database)
    path = write_lines(tmp_path / "run.jsonl", claude_stream("s", CALLS))
    first = read_trace(path)
    assert store.add("report", first) == "new"
    write_lines(tmp_path / "copy.reward.txt", ["0"])
    [copy], _ = read_all(shutil.copy(path, tmp_path / "copy.jsonl"))
    assert store.add("report", copy) == "known"
    assert store.add("report", first) == "known"
    assert [(s.id, s.outcome, s.failed_calls) for s in store.summaries("report")] == [(first.id, "failed", 1)]
    assert [t.steps for t in store.of("report")] == [first.steps]
    assert not store.summaries("charts")
    database.close()


@pytest.mark.parametrize(
    ("fields", "matches"),
    [
        ({"task": "/report  sum the sales of Q3 in north.csv, by region!"}, True),
        ({"task": "By region, sum the Q3 sales in north.csv"}, True),
        ({"task": "Sum the sales of Q4 in north.csv by region"}, False),
        ({"task": "Draw a chart"}, False),
        ({"task": "Draw a chart", "task_id": "north"}, True),
        ({"steps": (bash("python sum.py /data/north.csv --quarter Q3"),)}, True),
        ({"steps": (bash("python sum.py /data/south.csv --quarter Q1"),)}, False),
    ],
)
def test_a_trace_is_recognised_as_a_cases_task(fields, matches):
    case = Case(id="north", input="Sum the sales of Q3 in north.csv by region")
    assert is_of_case(trace("t", **fields), case) is matches
