"""Small transcripts of our own, in the shapes of the newer agents and the tracing tools."""

import json
import sqlite3
from contextlib import closing

import pytest

from skillgrow.errors import InputError
from skillgrow.traces import read_trace, read_traces
from tests.traces.transcripts import claude_session, codex_rollout, write_lines


def read(tmp_path, *records):
    return read_trace(write_lines(tmp_path / "run.jsonl", records))


def calls(trace):
    return [(step.tool, step.text, step.failed) for step in trace.steps if step.kind == "tool"]


def refuse(error):
    raise error


def test_gemini_keeps_the_last_record_of_a_message_and_reads_exit_codes(tmp_path):
    def call(name, arguments, output):
        result = [{"functionResponse": {"response": {"output": output}}}]
        return {"name": name, "args": arguments, "status": "success", "result": result}

    reply = {"id": "2", "type": "gemini", "content": "", "tokens": {"input": 10, "output": 2, "thoughts": 1}}
    done = [
        call("activate_skill", {"name": "report"}, "ok"),
        call("run_shell_command", {"command": "make"}, "Exit Code: 2"),
        call("read_file", {"file_path": "old.log"}, "Exit Code: 2"),
    ]
    trace = read(
        tmp_path,
        {"sessionId": "s", "projectHash": "p"},
        {"$set": {"messages": [{"id": "0", "type": "user", "content": [{"text": "<session_context>x"}]}]}},
        {"id": "1", "type": "user", "content": [{"text": "Build it."}]},
        reply,
        reply | {"toolCalls": done},
    )
    assert (trace.format, trace.task, trace.usage.tokens) == ("gemini-cli", "Build it.", 13)
    assert [failed for *_, failed in calls(trace)] == [False, True, False]
    assert trace.steps[-1].skill == "report"


def test_qwen_is_not_taken_for_claude_and_thoughts_are_left_out(tmp_path):
    def record(kind, *parts):
        return {"uuid": kind, "parentUuid": None, "type": kind, "message": {"parts": parts}}

    trace = read(
        tmp_path,
        record("user", {"text": "Go."}),
        record("assistant", {"text": "Hm.", "thought": True}, {"functionCall": {"id": "1", "name": "edit"}}),
        record("tool_result", {"functionResponse": {"id": "1", "response": {"error": "no"}}}),
    )
    assert (trace.format, len(trace.steps), calls(trace)) == ("qwen-code", 2, [("edit", "no", True)])


def test_copilot_counts_a_call_once(tmp_path):
    events = {
        "user.message": {"content": "Go."},
        "skill.invoked": {"name": "report"},
        "assistant.message": {"toolRequests": [{"toolCallId": "1", "name": "view"}]},
        "tool.execution_start": {"toolCallId": "1", "toolName": "view"},
        "tool.execution_complete": {"toolCallId": "1", "success": False, "error": {"message": "no"}},
    }
    trace = read(tmp_path, *({"type": kind, "data": data} for kind, data in events.items()))
    assert (trace.format, calls(trace)) == ("copilot-cli", [("view", "no", True)])
    assert trace.steps[-1].skill == "report"


def test_cursor_finds_the_prompt_among_attachments(tmp_path):
    asked = [{"type": "text", "text": "<files>a</files><user_query>\nGo.\n</user_query>"}]
    done = [{"type": "text", "text": "[REDACTED]"}, {"type": "tool_use", "name": "Read", "input": {}}]
    trace = read(
        tmp_path,
        {"role": "user", "message": {"content": asked}},
        {"role": "assistant", "message": {"content": done}},
    )
    assert (trace.task, [step.kind for step in trace.steps]) == ("Go.", ["system", "user", "tool"])


def test_opencodes_database_joins_child_sessions_and_is_left_untouched(tmp_path):
    task = {"type": "tool", "tool": "task", "state": {"output": "done", "metadata": {"sessionId": "child"}}}
    failed = {"type": "tool", "tool": "read", "state": {"status": "error", "error": "no"}}
    path = tmp_path / "my #1?" / "opencode.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE session (id, parent_id, time_created);"
            "CREATE TABLE message (id, session_id, time_created, data);"
            "CREATE TABLE part (id, message_id, data)"
        )
        for name, parent, part in (("a", None, task), ("child", "a", failed), ("b", None, failed)):
            database.execute("INSERT INTO session VALUES (?, ?, 0)", (name, parent))
            database.execute("INSERT INTO message VALUES (?1, ?1, 0, '{}')", (name,))
            database.execute("INSERT INTO part VALUES (?1, ?1, ?2)", (name, json.dumps(part)))
    traces = list(read_traces([tmp_path], refuse))
    assert [(t.session, t.tool_calls, t.failed_calls) for t in traces] == [("a", 2, 1), ("b", 1, 1)]
    assert list(path.parent.iterdir()) == [path]


def test_langfuse_puts_the_answer_last_and_an_observation_once(tmp_path):
    def observation(name, kind, time, **more):
        return {"id": name, "name": name, "traceId": "t", "type": kind, "startTime": time} | more

    observations = [
        observation("find", "TOOL", "2", parentObservationId="all", level="ERROR", statusMessage="no"),
        observation("all", "GENERATION", "1", input="Go.", output="Sorry."),
    ]
    whole = {"input": '"Go."', "output": '"Sorry."', "observations": observations}
    trace = read(tmp_path, {"trace": whole, "observations": observations})
    assert [(step.text, step.failed) for step in trace.steps] == [
        ("Go.", False),
        ("no", True),
        ("Sorry.", False),
    ]


@pytest.mark.parametrize("whole", [True, False])
def test_langsmith_runs_whole_or_patched(tmp_path, whole):
    asked = {"messages": [[{"id": ["HumanMessage"], "kwargs": {"content": "Go."}}]]}
    model = {"id": "1", "trace_id": "t", "dotted_order": "1", "run_type": "llm", "inputs": asked}
    post = model | {"id": "2", "dotted_order": "2", "run_type": "tool", "name": "sql"}
    post["inputs"] = {"input": "{'query': 'select'}"}
    patch = {"id": "2", "trace_id": "t", "dotted_order": "2", "error": "no", "inputs": None}
    runs = [model | {"child_runs": [post | {"error": "no"}]}] if whole else [post, model, patch]
    trace = read(tmp_path, *runs)
    assert (trace.task, calls(trace)) == ("Go.", [("sql", "no", True)])
    assert trace.steps[1].arguments == {"query": "select"}


@pytest.mark.parametrize("tool_span", [None, {"gen_ai.tool.call.id": "1"}, {}])
def test_a_call_in_a_spans_messages_counts_once_with_or_without_its_own_span(tmp_path, tool_span):
    def span(time, name, attributes):
        return {"trace_id": "t", "name": name, "start_time": time, "attributes": attributes}

    listed = "<available_skills><skill><name>report</name><description>"
    asked = {"role": "assistant", "parts": [{"type": "tool_call", "id": "1", "name": "sum"}]}
    answer = {
        "role": "tool",
        "parts": [{"type": "tool_call_response", "id": "1", "response": {"error": "no"}}],
    }
    spans = [
        span(1, "chat", {"gen_ai.system_instructions": listed, "gen_ai.output.messages": [asked]}),
        span(3, "chat", {"gen_ai.input.messages": [asked, answer]}),
    ]
    if tool_span is not None:
        spans.append(span(2, "execute_tool sum", tool_span))
    trace = read(tmp_path, {"batches": [{"instrumentationLibrarySpans": [{"spans": spans}]}]})
    assert (trace.skills, trace.tool_calls) == (("report",), 1)
    assert trace.failed_calls == (0 if tool_span == {} else 1)


def test_a_codex_script_takes_the_command_that_failed(tmp_path):
    trace = read(tmp_path, *codex_rollout("s", [("ls", 0), ("make", 2), ("ls", 0)], [("ls", 0)]))
    assert [(text, failed) for _, text, failed in calls(trace)] == [
        ("Exit code 2\nmake: unknown option", True),
        ("Script completed", False),
    ]
    assert trace.steps[1].arguments["command"] == "bash -lc make"


def test_atif_sub_agents_are_read_at_any_depth(tmp_path):
    def run(name, *children):
        result = {"source_call_id": "1", "content": name, "extra": {"is_error": not children}}
        step = {
            "tool_calls": [{"tool_call_id": "1", "function_name": "f"}],
            "observation": {"results": [result]},
        }
        return {"schema_version": "ATIF-v1.7", "steps": [step], "subagent_trajectories": children}

    trace = read(tmp_path, run("a", run("b", run("c"))))
    assert calls(trace) == [("f", "a", False), ("f", "b", False), ("f", "c", True)]


def test_sub_agent_files_join_their_session_however_they_are_named(tmp_path):
    main = claude_session("s", "Go.", ("Agent", {}, "done"), ("Bash", {"command": "ls"}, "a"))
    main[2]["toolUseResult"] = {"agentId": "named"}
    named = claude_session("n", "Draw.", ("Skill", {"skill": "charts"}, "ok"), ("Read", {}, "Error"))
    files = [
        write_lines(tmp_path / "s.jsonl", main),
        write_lines(tmp_path / "s/subagents/agent-named.jsonl", named),
        write_lines(
            tmp_path / "s/subagents/more/agent-cut.jsonl", claude_session("c", "Go.", ("Grep", {}, ""))
        ),
        write_lines(tmp_path / "s/subagents/agent-empty.jsonl", []),
    ]
    for paths in ([tmp_path], files[:1], files):
        [trace] = read_traces(paths, refuse)
        assert [(step.tool, step.skill) for step in trace.steps if step.tool] == [
            ("Agent", None),
            ("Skill", "charts"),
            ("Read", "charts"),
            ("Bash", None),
            ("Grep", None),
        ]
        assert [step.text for step in trace.steps if step.kind == "user"] == ["Go."]
    assert read_trace(files[1]).failed_calls == 1


def test_a_streams_tokens_include_its_sub_agents(tmp_path):
    models = {name: {"inputTokens": 5, "cacheReadInputTokens": 20, "outputTokens": 1} for name in "ab"}
    result = {"type": "result", "subtype": "success", "result": "7", "usage": {"input_tokens": 5}}
    usage = read(tmp_path, result | {"modelUsage": models}).usage
    assert (usage.input_tokens, usage.output_tokens) == (50, 2)


@pytest.mark.parametrize(
    "record",
    [
        {"type": "assistant", "parentUuid": None, "message": {"segments": ["Hello."]}},
        {
            "type": "assistant",
            "message": {"content": [{"type": "text", "text": "Hi."}, {"type": "toolCall"}]},
        },
        {"role": "assistant", "content": [{"type": "tool-invocation", "toolName": "sum"}]},
        {"name": "GET /", "attributes": {"http.method": "GET"}},
    ],
)
def test_a_dialect_that_only_looks_known_is_refused(tmp_path, record):
    with pytest.raises(InputError, match=r"run\.jsonl"):
        read(tmp_path, record)
