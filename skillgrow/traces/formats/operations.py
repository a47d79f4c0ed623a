"""What tracing tools have in common: a run is a set of model calls and tool calls, recorded in any order."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from skillgrow.traces.attribution import offered_skills
from skillgrow.traces.formats.messages import ToolUse, Utterance
from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json

Stored = TypeVar("Stored")


@dataclass(frozen=True)
class ModelCall:
    inputs: Sequence[Utterance] = ()
    outputs: Sequence[Utterance] = ()
    usage: Json = field(default_factory=dict)
    cost: Any = None
    error: str | None = None


Operation = ModelCall | ToolUse | None
"""None stands for a span of any other kind, so that positions count them all."""


class OperationReader(Reader, Generic[Stored]):
    """Collects each trace's records, and turns them into steps once they can be put in order."""

    def __init__(self) -> None:
        super().__init__()
        self._traces: dict[str, list[Stored]] = {}

    @abstractmethod
    def operations(self, records: list[Stored]) -> Iterable[Operation]:
        """One trace's operations, in the order in which they started."""

    def collect(self, trace: str, record: Stored, size: int) -> None:
        self._traces.setdefault(trace, []).append(record)
        self.size += 1000 + size

    def cut(self) -> None:
        """Finish the older half of the traces, which have most likely had all their records."""
        size = self.size
        self._finish(list(self._traces)[: (len(self._traces) + 1) // 2])
        self.size = size // 2

    def close(self) -> None:
        self._finish(list(self._traces))

    def _finish(self, traces: list[str]) -> None:
        for trace in traces:
            self.begin(trace)
            self._read_trace(list(self.operations(self._traces.pop(trace))))
            self.end()

    def _read_trace(self, operations: Sequence[Operation]) -> None:
        models = [operation for operation in operations if isinstance(operation, ModelCall)]
        tools = _Tools(models, [operation for operation in operations if isinstance(operation, ToolUse)])
        has_replies = any(model.outputs for model in models if any(model.usage.values()))
        heard: set[str] = set()
        for self.position, operation in enumerate(operations, 1):
            if isinstance(operation, ToolUse):
                self._read_tool(tools.completed(operation))
            elif operation:
                self._read_model(operation, heard, tools)
                # A framework's span round a client's repeats its tokens.
                if operation.outputs or not has_replies:
                    self.spend(operation.usage, operation.cost)

    def _read_model(self, model: ModelCall, heard: set[str], tools: "_Tools") -> None:
        # Each request repeats the conversation so far.
        for message in model.inputs:
            if message.role in ("system", "user") and message.text not in heard:
                heard.add(message.text)
                if skills := offered_skills(message.text):
                    self.run.facts["skills"] = skills
                self.say(message.role, message.text)
            for call in tools.unrecorded(call for call in message.calls if call.id):
                self._read_tool(call)
        for message in model.outputs:
            if not self.run.steps or self.run.steps[-1].get("text") != message.text:
                self.say("assistant", message.text)
            for call in tools.unrecorded(message.calls):
                self._read_tool(call)
        if model.error is not None:
            self.error(f"API Error: {model.error}")

    def _read_tool(self, use: ToolUse) -> None:
        self.call("", use.name, use.arguments)
        self.result("", use.result, use.failed)


class _Tools:
    """A call may show as a span of its own, in the model's messages, or both. It counts once."""

    def __init__(self, models: Sequence[ModelCall], spans: Sequence[ToolUse]) -> None:
        messages = [message for model in models for message in (*model.inputs, *model.outputs)]
        calls = [call for message in messages for call in message.calls]
        self._calls = {call.id: call for call in calls if call.id}
        self._results = {use.id: use for message in messages for use in message.results if use.id}
        self._seen = {span.id for span in spans if span.id}
        self._spanned = {span.name for span in spans if span.id not in self._calls}
        # Spans that match no request by id or by name may stand for any of them.
        self._comparable = self._spanned <= {call.name for call in calls}

    def completed(self, use: ToolUse) -> ToolUse:
        """With whatever only the messages hold."""
        if use.arguments is None and use.id in self._calls:
            use = replace(use, arguments=self._calls[use.id].arguments)
        if not use.result and (answer := self._results.get(use.id)):
            use = replace(use, result=answer.result, failed=use.failed or answer.failed)
        return use

    def unrecorded(self, calls: Iterable[ToolUse]) -> Iterable[ToolUse]:
        """The calls that have no span and were not met before."""
        for call in calls:
            if self._comparable and call.id not in self._seen and call.name not in self._spanned:
                if call.id:
                    self._seen.add(call.id)
                yield self.completed(call)
