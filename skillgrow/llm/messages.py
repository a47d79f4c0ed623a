"""What goes to a model and what comes back."""

import json
from typing import Any, Literal

from pydantic import Field

from skillgrow.records import Record, Usage

Message = dict[str, Any]
"""One chat-completions message, as it is sent."""

Problem = Literal["refused", "empty", "truncated", "garbled", "overflow"]

_EXPLANATIONS: dict[Problem, str] = {
    "refused": "the model refused to answer",
    "empty": "the model's reply was empty",
    "truncated": "the model's reply was cut off at its length limit",
    "garbled": "the server could not parse what the model wrote",
    "overflow": "the request does not fit in the model's context",
}


class ToolSpec(Record):
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema."""


class ToolCall(Record):
    id: str
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""
    extra: dict[str, Any] = Field(default_factory=dict)
    """What the endpoint wants back beside the call, such as Gemini's thought signature."""

    @property
    def repeated(self) -> dict[str, Any]:
        """Servers refuse a history with arguments that are not JSON, so those are sent back empty."""
        try:
            valid = isinstance(json.loads(self.arguments), dict)
        except (ValueError, RecursionError):
            valid = False
        function = {"name": self.name, "arguments": self.arguments if valid else "{}"}
        return {"id": self.id, "type": "function", "function": function} | self.extra


class Reply(Record):
    """An answer from a working endpoint. It may still be of no use, and `problem` says why."""

    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    reasoning: str = ""
    problem: Problem | None = None
    usage: Usage = Usage()

    @property
    def explanation(self) -> str:
        return _EXPLANATIONS[self.problem] if self.problem else ""

    @property
    def message(self) -> Message:
        """The reply as the next request must repeat it."""
        message: Message = {"role": "assistant", "content": self.text or "(nothing)"}
        if self.tool_calls:
            message["content"] = self.text or None
            message["tool_calls"] = [call.repeated for call in self.tool_calls]
            if self.reasoning:
                message["reasoning_content"] = self.reasoning
        return message
