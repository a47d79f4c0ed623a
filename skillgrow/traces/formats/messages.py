"""The messages that a tracing tool records for a model call, in whichever client's shape."""

from dataclasses import dataclass, field
from typing import Any

from skillgrow.traces.values import Json, decoded, first, mapping, mappings, text_of, word

_ROLES = {"human": "user", "ai": "assistant", "model": "assistant", "developer": "system"}
_TEXTS = ("text", "input_text", "output_text")
_CALLS = ("tool_call", "tool-call", "tool_use", "function_call")
_RESULTS = ("tool_call_response", "tool-result", "tool_result", "function_call_output")


@dataclass(frozen=True)
class ToolUse:
    """A call, its result, or both."""

    id: str
    name: str = ""
    arguments: Any = None
    result: str = ""
    failed: bool = False


@dataclass
class Utterance:
    role: str
    text: str = ""
    calls: list[ToolUse] = field(default_factory=list)
    results: list[ToolUse] = field(default_factory=list)


def utterances(value: Any, role: str) -> list[Utterance]:
    """The messages in a request or a reply. What names no role gets the one given."""
    value = decoded(value)
    if isinstance(value, str):
        return [Utterance(role, value)]
    if isinstance(value, list):
        return [utterance for item in value for utterance in utterances(item, role)]
    message = mapping(value)
    if inner := first(message, "messages", "generations", "choices", "message"):
        return utterances(message.get("system"), "system") + utterances(inner, role)
    if "kwargs" in message and isinstance(message.get("id"), list) and message["id"]:
        # LangChain names a message's class, such as HumanMessage, and keeps its fields apart.
        kind = word(message["id"][-1]).partition("Message")[0].lower()
        message = {"type": kind} | mapping(message["kwargs"])
    return [_utterance(message, role)] if message else []


def _utterance(message: Json, role: str) -> Utterance:
    kind = word(message.get("type"))
    role = word(message.get("role")) or (kind if kind in ("human", "ai", "system", "tool") else role)
    utterance = Utterance(_ROLES.get(role, role))
    if role == "tool" and "tool_call_id" in message:
        utterance.results.append(_result(message))
        return utterance
    content = first(message, "parts", "content")
    parts = [message] if kind in _TEXTS + _CALLS + _RESULTS else mappings(content)
    texts = [first(part, "text", "content") for part in parts if part.get("type", "text") in _TEXTS]
    utterance.text = text_of([word(text) for text in texts or [content or message.get("text")]])
    calls = mappings(message.get("tool_calls")) or [part for part in parts if part.get("type") in _CALLS]
    utterance.calls = [_call(call) for call in calls]
    utterance.results = [_result(part) for part in parts if part.get("type") in _RESULTS]
    return utterance


def _call(call: Json) -> ToolUse:
    function = mapping(call.get("function")) or call
    return ToolUse(
        word(first(call, "call_id", "toolCallId", "id")),
        word(first(function, "name", "toolName")),
        decoded(first(function, "arguments", "args", "input")),
    )


def _result(part: Json) -> ToolUse:
    value = first(part, "response", "result", "output", "content")
    text = text_of(value)
    is_marked = part.get("is_error") is True or part.get("status") == "error"
    return ToolUse(
        word(first(part, "tool_call_id", "tool_use_id", "call_id", "toolCallId", "id")),
        result=text,
        failed=is_marked or text.startswith("Error") or bool(mapping(decoded(value)).get("error")),
    )
