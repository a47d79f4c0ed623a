"""OpenTelemetry GenAI and OpenInference spans."""

from collections.abc import Iterator
from typing import Any

from skillgrow.traces.formats.messages import ToolUse, Utterance, utterances
from skillgrow.traces.formats.operations import ModelCall, Operation, OperationReader
from skillgrow.traces.formats.spans import TraceSpan, nested, spans_in
from skillgrow.traces.values import Json, decoded, first, mappings, text_of, word

_ARGUMENTS = (
    "gen_ai.tool.call.arguments",
    "gen_ai.tool.args",
    "gcp.vertex.agent.tool_call_args",
    "tool_arguments",
    "input.value",
)
_RESULTS = (
    "gen_ai.tool.call.result",
    "gen_ai.output",
    "gcp.vertex.agent.tool_response",
    "tool_response",
    "output.value",
)
_INSTRUCTIONS = "gen_ai.system_instructions"
_INPUTS = ("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt")
_OUTPUTS = ("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion")
_OF_A_MODEL = ("gen_ai.request.", "llm.", _INSTRUCTIONS, *_INPUTS, *_OUTPUTS)


class Otel(OperationReader[TraceSpan]):
    format = "otel"

    @staticmethod
    def claims(record: Json) -> bool:
        return "type" not in record and next(spans_in(record), None) is not None

    def read(self, record: Json) -> None:
        for span in spans_in(record):
            size = sum(len(value) for value in span.attributes.values() if isinstance(value, str))
            self.collect(span.trace, span, size)

    def operations(self, records: list[TraceSpan]) -> Iterator[Operation]:
        for span in sorted(records, key=lambda span: span.start):
            if _is_tool(span):
                yield _tool_use(span)
            elif any(key.startswith(_OF_A_MODEL) for key in span.attributes):
                yield _model_call(span)
            else:
                yield None


def _is_tool(span: TraceSpan) -> bool:
    return (
        span.attributes.get("gen_ai.operation.name") == "execute_tool"
        or span.name.startswith("execute_tool")
        or word(first(span.attributes, "openinference.span.kind", "traceloop.span.kind")).upper() == "TOOL"
    )


def _tool_use(span: TraceSpan) -> ToolUse:
    attributes = span.attributes
    return ToolUse(
        word(first(attributes, "gen_ai.tool.call.id", "tool_call.id")),
        word(first(attributes, "gen_ai.tool.name", "tool.name")) or span.name.removeprefix("execute_tool "),
        decoded(first(attributes, *_ARGUMENTS)),
        span.error or text_of(decoded(first(attributes, *_RESULTS))),
        span.error is not None,
    )


def _model_call(span: TraceSpan) -> ModelCall:
    attributes = span.attributes
    instructions = "\n".join(part.text for part in utterances(attributes.get(_INSTRUCTIONS), "system"))
    outputs = _messages(attributes, _OUTPUTS, "assistant")
    if (output := word(attributes.get("gen_ai.output"))) and "tool.name" not in output:
        outputs.append(Utterance("assistant", output))
    usage = {
        "input": _tokens(attributes, "input", "prompt"),
        "output": _tokens(attributes, "output", "completion"),
    }
    inputs = [Utterance("system", instructions), *_messages(attributes, _INPUTS, "")]
    return ModelCall(inputs, outputs, usage, error=span.error)


def _tokens(attributes: Json, new: str, old: str) -> Any:
    return first(
        attributes, f"gen_ai.usage.{new}_tokens", f"gen_ai.usage.{old}_tokens", f"llm.token_count.{old}"
    )


def _messages(attributes: Json, keys: tuple[str, ...], role: str) -> list[Utterance]:
    """Whether they are stored as JSON or flattened into attributes."""
    found = []
    for key in keys:
        stored = mappings(decoded(attributes.get(key)))
        found += utterances(stored or [_unflattened(flat, key) for flat in nested(attributes, key)], role)
    return found


def _unflattened(flat: Json, key: str) -> Json:
    message = _without_prefix(flat, "message.")
    parts = [{"text": part.get("message_content.text")} for part in nested(message, "contents")]
    message["content"] = message.get("content") or parts
    # Here a call counts once a later request's history shows that it was carried out.
    if key in _INPUTS:
        calls = (_without_prefix(call, "tool_call.") for call in nested(message, "tool_calls"))
        message["tool_calls"] = [_without_prefix(call, "function.") for call in calls]
    return message


def _without_prefix(flat: Json, prefix: str) -> Json:
    return {name.removeprefix(prefix): value for name, value in flat.items()}
