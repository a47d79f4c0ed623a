"""Each format, on records written after its producer's source or documentation."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgrow.traces import read_trace, read_traces
from tests.traces.transcripts import claude_stream, write_lines


def item(kind, **payload):
    return {"type": "response_item", "payload": {"type": kind, **payload}}


def exported(kind, **data):
    return {"traceSchema": "openclaw-trajectory", "type": kind, "sessionId": "s", "data": data}


def span(name, start, status, **attributes):
    pairs = [{"key": key.replace("__", "."), "value": {"stringValue": v}} for key, v in attributes.items()]
    return {
        "traceId": "t",
        "name": name,
        "startTimeUnixNano": str(start),
        "status": status,
        "attributes": pairs,
    }


def chat_call(name):
    return {
        "role": "assistant",
        "tool_calls": [{"id": name, "function": {"name": "f", "arguments": '{"x": 1}'}}],
    }


CLAW = [
    {"role": "user", "content": "Go"},
    {
        "role": "assistant",
        "content": [{"type": "toolCall", "id": n, "name": "exec", "arguments": {}} for n in "ab"],
    },
    {"role": "toolResult", "toolCallId": "b", "content": "fine"},
    {"role": "toolResult", "toolCallId": "a", "content": [{"type": "text", "text": "boom"}], "isError": True},
]

# In each, the first of two calls fails with "boom", and the task, where it is recorded, is "Go".
SAMPLES = {
    "claude-stream": list(claude_stream("s", [("a", "boom", True), ("b", "fine", False)], skill=None)),
    "claude-session": [
        {"type": "file-history-snapshot"},
        {"type": "user", "parentUuid": None, "message": {"content": "<command-name>/clear</command-name>"}},
        {"type": "user", "parentUuid": None, "message": {"content": "Go"}},
        *(
            r | {"parentUuid": "p"}
            for r in list(claude_stream("s", [("a", "boom", True), ("b", "", False)], None))[1:-1]
        ),
    ],
    "codex-exec": [
        {"type": "thread.started", "thread_id": "s"},
        {"type": "item.started", "item": {"type": "command_execution", "command": "a"}},
        {
            "type": "item.completed",
            "item": {"type": "command_execution", "aggregated_output": "boom", "exit_code": 2},
        },
        {"type": "item.completed", "item": {"type": "web_search", "query": "q", "exit_code": "0"}},
    ],
    "codex-rollout": [
        item("message", role="user", content=[{"text": "<environment_context>x"}, {"text": "Go"}]),
        item("function_call", name="shell_command", call_id="a", arguments='{"command": "a"}'),
        {"type": "event_msg", "payload": {"type": "exec_command_end", "call_id": "a", "exit_code": 1}},
        item("function_call_output", call_id="a", output="Exit code: 1\nWall time: 0 seconds\nOutput:\nboom"),
        item("function_call", name="exec_command", call_id="b", arguments='{"cmd": "cat log"}'),
        item(
            "function_call_output", call_id="b", output="Process running\nOutput:\nProcess exited with code 1"
        ),
    ],
    "openclaw": [{"type": "session", "id": "s"}, *({"type": "message", "message": m} for m in CLAW)],
    "openclaw export": [
        *(exported("any.message", message=m) for m in CLAW),
        exported("tool.call", toolCallId="a", name="exec"),
        exported("model.completed", messagesSnapshot=CLAW),
    ],
    "openclaw runtime": [exported("session.started"), exported("model.completed", messagesSnapshot=CLAW)],
    "openclaw branch": [{"header": {"id": "s"}, "leafId": "x", "entries": [{"message": m} for m in CLAW]}],
    "msagent": [
        {"type": "session_started", "thread_id": "s"},
        {"type": "tool_call", "tool": "execute", "item_id": "a", "input": {}},
        {"type": "tool_result", "item_id": "a", "output": {"content": "boom", "is_error": True}},
        {"type": "tool_call", "tool": "execute", "item_id": "b", "input": {}},
        {"type": "tool_result", "item_id": "b", "output": {"content": "fine", "is_error": False}},
    ],
    "kitagent": [
        {"type": "run.started", "run_id": "r", "goal": "Go"},
        {"type": "llm.token", "token": "Hm"},
        {"type": "tool.call_started", "tool_use_id": "a", "tool_name": "bash", "params": {}},
        {"type": "tool.call_failed", "tool_use_id": "a", "error_message": "first try", "attempt": 1},
        {"type": "tool.call_failed", "tool_use_id": "a", "error_message": "boom", "attempt": 2},
        {"type": "tool.call_started", "tool_use_id": "b", "tool_name": "bash", "params": {}},
        {"type": "tool.call_failed", "tool_use_id": "b", "error_message": "retried", "attempt": 1},
        {"type": "tool.call_finished", "tool_use_id": "b", "output": "fine"},
        {"type": "run.finished", "status": "success"},
    ],
    "atif": [
        {
            "schema_version": "ATIF-v1.6",
            "steps": [
                {"source": "user", "message": [{"type": "text", "text": "Go"}]},
                {
                    "source": "agent",
                    "tool_calls": [{"tool_call_id": n, "function_name": "f"} for n in "ab"],
                    "observation": {
                        "results": [{"content": "boom", "extra": {"is_error": True}}, {"content": ""}]
                    },
                },
            ],
        }
    ],
    "swe-agent": [
        {
            "history": [
                {"role": "user", "content": "Demo", "is_demo": True},
                {"role": "user", "content": "Go"},
            ],
            "trajectory": [
                {"action": "python a.py", "observation": "Traceback (most recent call last):\nboom"},
                {"action": "submit", "observation": None},
            ],
        }
    ],
    "otel": [
        span("execute_tool b", 3, {}),
        span("search", 2, {"code": 2, "message": "boom"}, openinference__span__kind="TOOL"),
        span(
            "chat",
            1,
            {},
            gen_ai__input__messages='[{"role":"user","parts":[{"type":"text","content":"Go"}]}]',
        ),
    ],
    "openai-chat": [
        {"role": "user", "content": "Go"},
        chat_call("a"),
        {"role": "tool", "tool_call_id": "a", "content": "Error: boom"},
        chat_call("b"),
    ],
    "mini-swe-agent": [
        {"role": "user", "content": "Go"},
        {"role": "assistant", "content": "```bash\na\n```"},
        {"role": "user", "content": "<returncode>1</returncode>\n<output>boom</output>"},
        {"role": "assistant", "content": "```bash\nb\n```"},
    ],
    "mini-swe-agent with tools": [
        {
            "trajectory_format": "mini-swe-agent-1.1",
            "messages": [
                {"role": "user", "content": "Go"},
                chat_call("a"),
                {"role": "tool", "tool_call_id": "a", "content": "boom", "extra": {"returncode": 1}},
                chat_call("b"),
                {"role": "exit", "content": "", "extra": {"exit_status": "Submitted"}},
            ],
        }
    ],
}
WITHOUT_PROMPT = {"claude-stream", "codex-exec", "msagent"}


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize("name", SAMPLES)
def test_format_is_detected_and_calls_meet_their_results(tmp_path, name, as_array):
    lines = [json.dumps(SAMPLES[name], indent=2)] if as_array else SAMPLES[name]
    trace = read_trace(write_lines(tmp_path / "run.json", lines))
    calls = [step for step in trace.steps if step.kind == "tool"]
    assert trace.format == name.split()[0]
    assert [call.failed for call in calls] == [True, False]
    assert "boom" in calls[0].text
    assert trace.task == ("" if name in WITHOUT_PROMPT else "Go")
    assert (trace.unparseable_lines, trace.foreign_lines) == (0, 0)


@pytest.mark.parametrize("name", SAMPLES)
def test_our_own_format_round_trips(tmp_path, name):
    trace = read_trace(write_lines(tmp_path / "run.jsonl", SAMPLES[name]))
    assert read_trace(write_lines(tmp_path / "ours.json", [trace.model_dump_json(indent=1)])) == trace


JUNK = st.sampled_from(
    [None, True, -1, 1e400, "", "x", "\ud83d", "{", [], [None], [{}], [[]], {}, {"type": []}]
)


def damaged(value, data):
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 4)) == 0:
        return data.draw(JUNK)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = damaged(value[key], data)
    return copy


@pytest.mark.parametrize("name", SAMPLES)
@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(data=st.data())
def test_no_damage_crashes_a_reader(tmp_path_factory, name, data):
    lines = [json.dumps(damaged(r, data) if data.draw(st.booleans()) else r) for r in SAMPLES[name]]
    problems = []
    traces = list(
        read_traces([write_lines(tmp_path_factory.getbasetemp() / "junk.jsonl", lines)], problems.append)
    )
    assert [trace.model_dump_json() for trace in traces] or problems
