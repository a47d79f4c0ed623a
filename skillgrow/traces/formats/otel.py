"""OpenTelemetry GenAI and OpenInference. A call is a tool span; model spans supply the messages."""

from collections.abc import Iterator
from typing import Any

from skillgrow.traces.attribution import offered_skills
from skillgrow.traces.formats.spans import Span, nested, spans_in
from skillgrow.traces.run import Reader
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
_INPUTS = ("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt")
_OUTPUTS = ("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion")


class Otel(Reader):
    format = "otel"

    def __init__(self) -> None:
        super().__init__()
        self._traces: dict[str, list[Span]] = {}
        """Exporters write a span when it ends, so a trace is collected before it is put in order."""

    @staticmethod
    def claims(record: Json) -> bool:
        return "type" not in record and next(spans_in(record), None) is not None

    def read(self, record: Json) -> None:
        for span in spans_in(record):
            self._traces.setdefault(span.trace, []).append(span)
            self.size += 1000 + sum(
                len(value) for value in span.attributes.values() if isinstance(value, str)
            )

    def cut(self) -> None:
        """Finish the older half of the traces, which have most likely had all their spans."""
        size = self.size
        self._finish(list(self._traces)[: (len(self._traces) + 1) // 2])
        self.size = size // 2

    def close(self) -> None:
        self._finish(list(self._traces))

    def _finish(self, traces: list[str]) -> None:
        for trace in traces:
            self.begin(trace)
            spans = sorted(self._traces.pop(trace), key=lambda span: span.start)
            # A framework's span round a client's repeats its tokens.
            has_messages = any(any(_messages(span.attributes, _OUTPUTS)) for span in spans)
            heard: set[str] = set()
            for self.position, span in enumerate(spans, 1):
                if _is_tool(span):
                    self._read_tool(span)
                elif any(
                    key.startswith(("gen_ai.request.", "llm.", *_INPUTS, *_OUTPUTS))
                    for key in span.attributes
                ):
                    self._read_model(span, heard, has_messages)
            self.end()

    def _read_tool(self, span: Span) -> None:
        attributes = span.attributes
        name = first(attributes, "gen_ai.tool.name", "tool.name") or span.name.removeprefix("execute_tool ")
        self.call("", name, decoded(first(attributes, *_ARGUMENTS)))
        self.result("", span.error or text_of(decoded(first(attributes, *_RESULTS))), span.error is not None)

    def _read_model(self, span: Span, heard: set[str], has_messages: bool) -> None:
        attributes = span.attributes
        # Each request repeats the conversation so far.
        for role, text in _messages(attributes, _INPUTS):
            if role in ("system", "developer", "user") and text not in heard:
                heard.add(text)
                if skills := offered_skills(text):
                    self.run.facts["skills"] = skills
                self.say("user" if role == "user" else "system", text)
        replies = [text for _, text in _messages(attributes, _OUTPUTS)]
        if "tool.name" not in (output := word(attributes.get("gen_ai.output"))):
            replies += [output] * bool(output)
        for text in replies:
            self.say("assistant", text)
        if replies or not has_messages:
            self.spend({key: _tokens(attributes, *names) for key, names in _TOKENS.items()})
        if span.error is not None:
            self.error(f"API Error: {span.error}")


_TOKENS = {"input_tokens": ("input", "prompt"), "output_tokens": ("output", "completion")}


def _tokens(attributes: Json, new: str, old: str) -> Any:
    return first(
        attributes, f"gen_ai.usage.{new}_tokens", f"gen_ai.usage.{old}_tokens", f"llm.token_count.{old}"
    )


def _is_tool(span: Span) -> bool:
    return (
        span.attributes.get("gen_ai.operation.name") == "execute_tool"
        or span.name.startswith("execute_tool")
        or word(first(span.attributes, "openinference.span.kind", "traceloop.span.kind")).upper() == "TOOL"
    )


def _messages(attributes: Json, keys: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The role and text of each message, whether it is stored as JSON or flattened into attributes."""
    for key in keys:
        for stored in mappings(decoded(attributes.get(key))) or nested(attributes, key):
            message = {name.removeprefix("message."): value for name, value in stored.items()}
            parts = [
                part.get("content") for part in mappings(message.get("parts")) if part.get("type") == "text"
            ]
            parts += [part.get("message_content.text") for part in nested(message, "contents")]
            yield word(message.get("role")), text_of(message.get("content") or [word(part) for part in parts])
