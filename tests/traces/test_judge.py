import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgrow.judge.traces.judge import TraceJudge
from skillgrow.judge.traces.remarks import remarks_on
from skillgrow.patch.lessons import LessonProposer
from skillgrow.protocols import Context
from skillgrow.records import Case, CaseResult, Check, Failure, Output, Rejection, Step
from skillgrow.skill import read_skill
from skillgrow.traces import read_trace
from tests.shared import DATA, needs_shared
from tests.traces.transcripts import (
    SKILL,
    bash,
    claude_session,
    claude_stream,
    codex_rollout,
    said,
    tool,
    trace,
    write_lines,
    write_skill,
)

DONE = said("assistant", "Done.")


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path)


def diagnose(skill, *traces):
    diagnoses = TraceJudge()(skill, [Failure(trace=t) for t in traces])
    assert all(d.evidence and all(e.step is not None for e in d.evidence) for d in diagnoses)
    return diagnoses


def causes(skill, *traces):
    return [(d.cause, d.fault) for d in diagnose(skill, *traces)]


def edits(skill, *traces, context=None):
    patches = LessonProposer()(skill, diagnose(skill, *traces), context or Context())
    return [edit for patch in patches for edit in patch.edits]


def renamed_option(name, **fields):
    return trace(
        name,
        bash(
            f"python scripts/convert.py --fmt csv {name}.xlsx", "convert.py: error: unrecognized: --fmt", True
        ),
        bash("python scripts/convert.py --help", "usage: --format"),
        bash(f"python scripts/convert.py --format csv {name}.xlsx"),
        **fields,
    )


def test_a_recovery_in_several_traces_corrects_the_line_that_misled(skill):
    [diagnosis] = diagnose(skill, renamed_option("a"), renamed_option("b"))
    assert (diagnosis.cause, diagnosis.cases, diagnosis.skill_lines) == ("script_failed", ("a", "b"), (7,))
    assert [(e.source, e.step) for e in diagnosis.evidence] == [("a", 0), ("a", 2), ("b", 0), ("b", 2)]
    [edit] = edits(skill, renamed_option("a"), renamed_option("b"))
    assert edit.new == "Convert the data with `python scripts/convert.py --format csv FILE`."


def test_a_lesson_is_not_taught_twice_and_a_rejected_one_is_tried_as_a_note(skill):
    traces = renamed_option("a"), renamed_option("b")
    [patch] = LessonProposer()(skill, diagnose(skill, *traces), Context())
    [note] = edits(skill, *traces, context=Context(rejected=[Rejection(patch=patch, why="no gain")]))
    assert "Use `--format` in place of `--fmt`" in note.text
    for text in (SKILL + note.text, SKILL.replace("--fmt", "--format")):
        (skill / "SKILL.md").write_text(text)
        assert not edits(skill, *traces)


def test_one_run_is_no_lesson_even_in_two_formats(skill):
    assert not edits(skill, renamed_option("a"))
    assert not edits(
        skill, renamed_option("a", session="s"), renamed_option("b", session="s", format="other")
    )


def test_a_lesson_leaves_out_what_belongs_to_one_task(skill):
    def run(name, year):
        failed = bash(f"ledger {name}.csv", f"error: {name}.csv needs a year", True)
        return trace(name, failed, bash(f"ledger {name}.csv --year {year}"))

    [note] = edits(skill, run("north", 2023), run("south", 2024))
    assert "`ledger`:** Add `--year <value>`. Otherwise it fails with `error: … needs a year`." in note.text


def test_a_command_that_had_to_run_first_is_a_lesson(skill):
    def run(name):
        command = f"python scripts/convert.py {name}.xlsx"
        failed = bash(
            command, "Traceback (most recent call last):\nModuleNotFoundError: No module named 'xlrd'", True
        )
        return trace(name, failed, bash("ls"), bash("pip install xlrd 2>&1 | tail -1"), bash(command))

    assert causes(skill, run("a"), run("b")) == [("missing_dependency", "skill")]
    assert "Run `pip install xlrd` first" in edits(skill, run("a"), run("b"))[0].text


CRASH = "Traceback (most recent call last):\n  File \"<stdin>\", line 2, in <module>\nKeyError: 'total'"


@pytest.mark.parametrize(
    "steps",
    [
        [tool("Write", "InputValidationError: no file_path", True, path="a"), tool("Write", file_path="a")],
        [tool("replace", "Failed to edit, expected 1 occurrence", True)],
        [bash("plot -x", "error: bad option", True, skill="charts"), bash("plot -y", skill="charts")],
        [bash("plot -x", "error: bad option", True, skill=None), bash("plot -y", skill=None), DONE],
        [bash("fetch", "error: busy", True), bash("fetch")],
        [bash("pytest", "1 failed", True), tool("Edit"), bash("pytest")],
        [bash("scripts/convert.py", "invalid row 3", True), tool("Edit"), bash("scripts/convert.py")],
    ],
)
def test_a_failed_call_with_no_lesson_is_no_diagnosis(skill, steps):
    assert not causes(skill, trace("a", *steps), trace("b", *steps))


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (bash("python <<EOF\nrows = {}\nrows['total']\nEOF", CRASH, True), "own_code_crashed"),
        (bash("ledger north", "no such account", True), "call_failed"),
        (tool("Read", "File content (2MB) exceeds maximum allowed size", True), "oversized_input"),
    ],
)
def test_some_mishaps_tell_something_only_when_they_recur(skill, step, cause):
    assert not causes(skill, trace("a", step))
    assert causes(skill, trace("a", step), trace("b", step)) == [(cause, "skill")]


def test_a_blocked_call_is_not_the_skills_fault(skill):
    assert causes(skill, trace("a", bash("curl a", "Could not resolve host", True))) == [
        ("blocked", "environment")
    ]


def test_one_run_is_enough_to_name_the_line_that_misled(skill):
    [mended] = diagnose(skill, renamed_option("a"))
    assert mended.suggestion.startswith("Line 7 says `--fmt`") and "`--format`" in mended.suggestion
    [stuck] = diagnose(skill, trace("a", renamed_option("a").steps[0]))
    assert (stuck.skill_lines, "Line 7 says `--fmt`" in stuck.suggestion) == ((7,), True)
    (skill / "SKILL.md").write_text(SKILL.replace("--fmt", "--format"))
    assert "Line 7 already says `--format`" in diagnose(skill, renamed_option("a"))[0].suggestion


def test_a_crash_is_traced_to_the_example_or_the_script_line(skill):
    (skill / "SKILL.md").write_text(SKILL + "```python\nprint(sheet.totals['total'])\n```\n")
    copied = bash("python <<EOF\nimport sheet\nprint(sheet.totals['total'])\nEOF", CRASH, True)
    printed = (
        "  File \"scripts/convert.py\", line 19, in main\nFileNotFoundError: No such file: '/data/rates.tsv'"
    )
    example, script = diagnose(
        skill, trace("a", copied, bash("python scripts/convert.py a.xlsx", printed, True))
    )
    assert (example.cause, example.skill_lines) == ("example_crashed", (11,))
    assert "`/data/rates.tsv`: the script builds that path, at its line 19" in script.suggestion


def test_a_failed_install_is_part_of_the_missing_dependency(skill):
    command = "python scripts/convert.py"
    steps = (
        bash(command, "ModuleNotFoundError: No module named 'xlrd'", True),
        bash("pip install xlrd", "error: pass --user", True),
        bash("pip install xlrd --user"),
        bash(command),
    )
    [found] = diagnose(skill, trace("a", *steps))
    assert found.suggestion.endswith("Add at line 7: run `pip install xlrd --user` first.")


def test_a_script_whose_output_puzzles_the_agent(skill):
    looks = [bash(f"python scripts/convert.py a.xlsx{pipe}") for pipe in ("", " | head", " | grep Total")]
    assert causes(skill, trace("a", *looks)) == [("unclear_output", "skill")]
    assert not causes(skill, trace("a", looks[0], tool("Edit"), *looks[1:]))


def test_a_tools_refusal_points_to_the_nearest_rule(skill):
    [found] = diagnose(skill, trace("a", tool("publish", "Error: amounts must be in thousands")))
    assert found.skill_lines == (8,)
    query = "select name, sum(total) from {} group by name order by sum(total) descending limit five rows"
    wrong, right = (tool("sql", query=query.format(table)) for table in ("customers", "Customer"))
    [found] = diagnose(
        skill, trace("a", wrong.model_copy(update={"text": "Error: no table customers"}), right)
    )
    assert "`Customer` in place of `customers`" in found.suggestion


@pytest.mark.parametrize("forked", [True, False])
def test_a_fork_does_not_make_one_failure_two(skill, tmp_path, forked):
    failed = ("Bash", {"command": "python scripts/convert.py --fmt csv"}, "Error: unknown option --fmt")
    scripts = [[("scripts/convert.py", 2)], [("ls", 0)]]
    parent = "a" if forked else None

    def gemini(session, origin):
        result = [{"functionResponse": {"response": {"error": failed[2]}}}]
        call = {"name": "shell", "args": failed[1], "status": "error", "result": result}
        message = {"id": f"message-of-{origin}", "type": "gemini", "toolCalls": [call]}
        return [{"sessionId": session, "projectHash": "p", "messages": [message]}]

    for pair in (
        (gemini("a", "a"), gemini("b", parent or "b")),
        (claude_session("a", "Go.", failed), claude_session("b", "Go.", failed, copied_from=parent)),
        (codex_rollout("a", scripts[0]), codex_rollout("b", *scripts, forked_from=parent)),
    ):
        [found] = diagnose(skill, *(read_trace(write_lines(tmp_path / "run.jsonl", run)) for run in pair))
        assert len(found.cases) == (1 if forked else 2)


def test_what_no_diagnosis_covers_is_folded_into_a_line_each(skill):
    traces = [
        trace("a", DONE, outcome="failed"),
        trace("b", DONE, outcome="failed"),
        trace("c", bash("plot", "error", True, skill="charts")),
    ]
    assert not diagnose(skill, *traces)
    failed, quiet, other = remarks_on(read_skill(skill), traces, [], has_model=False)
    assert "2 runs failed (a, b). Only a model could say more" in failed
    assert "1 failed call" in quiet and "charts" in other
    assert "--model" not in "".join(remarks_on(read_skill(skill), traces, [], has_model=True))


def test_missing_and_misplaced_files_point_to_their_lines(skill):
    missing = bash(
        "cat ~/.claude/skills/report/references/style.md",
        "cat: ~/.claude/skills/report/references/style.md: No such file or directory",
        True,
    )
    misplaced = bash("python scripts/convert.py", "python: can't open file '/work/scripts/convert.py'", True)
    found = diagnose(skill, trace("a", misplaced, missing), trace("b", missing))
    assert [(d.cause, d.skill_lines, d.cases) for d in found] == [
        ("missing_file", (9,), ("a", "b")),
        ("wrong_path", (7,), ("a",)),
    ]


def test_a_crash_behind_a_pipe_counts_and_an_empty_search_does_not(skill):
    hidden = bash("python scripts/convert.py | tail", "Traceback (most recent call last):\nKeyError: 'a'")
    shown = bash("cat old.log", "Traceback (most recent call last):\nKeyError: 'b'")
    assert causes(skill, trace("a", bash("grep x y", "Exit code 1", True), shown, hidden)) == [
        ("script_failed", "skill")
    ]


def test_loops_are_found_and_waiting_or_progress_is_not_one(skill):
    [loop] = diagnose(skill, trace("a", *[bash("make a", "same"), bash("make b", "same")] * 3))
    assert (loop.category, [e.step for e in loop.evidence]) == ("loop", [0, 2, 4])
    assert not causes(skill, trace("b", *[bash("sleep 5")] * 4, *(bash("status", f"{n}%") for n in range(4))))


def test_corrections_are_grouped_by_what_they_say(skill):
    def run(name, text):
        return trace(name, said("user", "Don't wait: make the report."), DONE, said("user", text))

    found = diagnose(
        skill,
        run("a", "不对，日期格式错了"),
        run("b", "No, the amounts must be in millions."),
        run("c", "That's wrong, I wanted amounts in millions"),
        run("d", "No, that's all. Thanks!"),
    )
    assert [(d.cases, d.skill_lines) for d in found] == [(("b", "c"), (8,)), (("a",), ())]


def test_an_injected_skill_body_is_not_a_correction(skill, tmp_path):
    assert not causes(skill, read_trace(write_lines(tmp_path / "run.jsonl", claude_stream("s", []))))


def test_a_skill_that_was_never_in_play(skill):
    answer = said("assistant", "Done.", skill=None)
    [ignored] = diagnose(skill, trace("a", answer, skills=("report",), outcome="failed"))
    assert (ignored.cause, ignored.fault, ignored.skill_lines) == ("never_triggered", "skill", (3,))
    assert causes(skill, trace("b", answer, skills=("charts",))) == [("skill_not_offered", "environment")]
    assert not causes(skill, trace("c", answer, skills=("report",), outcome="passed"))
    assert not causes(skill, trace("d", answer, skills=("report",), task="Rename this variable."))
    assert causes(skill, trace("e", answer, skills=("report",), task="Sum up the sales."))


def test_only_a_provider_error_that_ended_the_run_is_its_cause(skill):
    limited = Step(kind="system", text="API Error: 429 rate limit", failed=True)
    assert causes(skill, trace("a", bash("ls"), limited, outcome="failed")) == [
        ("rate_limited", "environment")
    ]
    assert not causes(skill, trace("b", limited, DONE, outcome="failed", reward=0))
    assert causes(skill, trace("c", said("user", "Go"), outcome="failed")) == [("no_response", "environment")]


@pytest.mark.parametrize(
    ("steps", "cause", "step", "words"),
    [
        ([tool("refund", order=7)], "skipped_call", 0, "never called `verify`"),
        ([tool("verify"), tool("cancel"), tool("refund", order=7)], "extra_call", 1, "called `cancel`"),
        ([tool("verify"), tool("refund", order=8)], "other_arguments", 1, "`order=8` and not `order=7`"),
    ],
)
def test_a_failure_with_no_error_is_held_against_a_pass(skill, steps, cause, step, words):
    passed = trace("good", tool("verify"), tool("refund", order=7), DONE, task_id="1", outcome="passed")
    unrelated = trace("other", tool("greet"), task_id="2", outcome="passed")
    [found] = diagnose(skill, unrelated, passed, trace("bad", *steps, DONE, task_id="1", outcome="failed"))
    assert (found.cause, found.cases, found.evidence[0].step) == (cause, ("bad",), step)
    assert words in found.summary


def test_a_replayed_case_is_judged_by_its_trajectory(skill):
    output = Output(trajectory=renamed_option("run"))
    result = CaseResult(case=Case(id="case-1"), output=output, checks=(Check(id="equals", score=0),))
    [found] = TraceJudge()(skill, [Failure(result=result), Failure(result=CaseResult(case=Case(id="bare")))])
    assert (found.cause, found.cases) == ("script_failed", ("case-1",))


WORDS = [
    "",
    "python",
    "-c",
    "bash -lc",
    "'",
    "&&",
    ";",
    "|",
    ">",
    "\n",
    "--fmt",
    "a=1",
    "scripts/convert.py",
    "ls",
]
ERRORS = ["", ":", "error:", "No such file", "Traceback (most recent call last):", "x: command not found"]
COMMANDS = st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)
CALLS = st.lists(st.builds(bash, COMMANDS, st.sampled_from(ERRORS), st.booleans()), max_size=5)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(CALLS, CALLS)
def test_no_command_line_crashes_the_judge(tmp_path_factory, calls, others):
    skill = write_skill(tmp_path_factory.mktemp("any"))
    runs = [trace(name, *calls, task="t", outcome="failed") for name in "ab"]
    proposed = edits(skill, *runs, trace("c", *others, task="t", outcome="passed"))
    assert all(edit.path == "SKILL.md" for edit in proposed)


@needs_shared
@pytest.mark.parametrize(
    ("run", "name", "cause"),
    [
        ("hvac-with-skills", "imc-tuning-rules", ("skill_not_loaded", "skill")),
        ("hvac-with-skills", "report", ("skill_not_loaded", "environment")),
        ("cruise-without-skills", "pid-controller", ("quota_exceeded", "environment")),
    ],
)
def test_real_codex_runs(tmp_path, run, name, cause):
    skill = write_skill(tmp_path, "# No frontmatter\n", name)
    real = read_trace(DATA / "trajectories" / "codex-exec" / f"{run}.jsonl")
    first, *rest = causes(skill, real)
    assert first == cause
    assert all(fault != "skill" for _, fault in rest)
    assert not edits(skill, real)


def test_a_session_on_disk_says_which_skills_were_offered(skill, tmp_path):
    listing = {"type": "skill_listing", "content": "- kit:report: Makes reports.\n- charts: Draws."}
    records = [
        {"type": "attachment", "parentUuid": None, "attachment": listing},
        {"type": "assistant", "parentUuid": "a", "message": {"content": "Done."}},
    ]
    session = read_trace(write_lines(tmp_path / "run.jsonl", records))
    assert causes(skill, session) == [("never_triggered", "skill")]


def test_a_command_inside_codex_code_mode_is_seen(skill):
    script = 'await tools.exec_command({cmd: "python scripts/convert.py \\"a b\\""})'
    step = Step(kind="tool", tool="exec", arguments=script, text="Script failed\nKeyError: 'a'")
    assert causes(skill, trace("a", step)) == [("script_failed", "skill")]
