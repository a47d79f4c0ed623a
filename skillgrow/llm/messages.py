"""What goes to a model and what comes back."""

import json
from typing import Any, Literal

from pydantic import Field, model_validator

from skillgrow.records import Record, Usage
from skillgrow.wording import phrase

Json = dict[str, Any]
Message = dict[str, Any]
"""One chat-completions message, as it is sent."""

RESPONSES_ITEMS = "responses_items"
"""The key under which a message keeps the Responses API's own items, reasoning among them."""

Problem = Literal["refused", "filtered", "empty", "truncated", "garbled", "overflow", "cut"]

CUT_HINT = phrase("Raise the server's context length. For Ollama, set OLLAMA_CONTEXT_LENGTH.")

EXPLANATIONS: dict[Problem, str] = {
    "refused": phrase("the model refused to answer"),
    "filtered": phrase("the provider's content filter refused it"),
    "empty": phrase("the model's reply was empty"),
    "truncated": phrase("the model's reply was cut off at its length limit"),
    "garbled": phrase("the server could not parse what the model wrote"),
    "overflow": phrase("the request does not fit in the model's context"),
    "cut": phrase("the server cut the request to fit its context length"),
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
    extra: dict[str, Any] = Field(default_factory=dict)
    """What the endpoint wants back unchanged, such as the model's reasoning."""
    problem: Problem | None = None
    usage: Usage = Usage()

    @model_validator(mode="before")
    @classmethod
    def _read_stored_reasoning(cls, data: Any) -> Any:
        """Conversations that 0.1.0 saved hold the reasoning in a field of its own."""
        if not isinstance(data, dict) or "reasoning" not in data:
            return data
        extra = {"reasoning_content": data["reasoning"]} if data["reasoning"] else {}
        return {key: value for key, value in data.items() if key != "reasoning"} | {"extra": extra}

    @property
    def is_too_long(self) -> bool:
        """Whether a shorter request might be answered."""
        return self.problem in {"overflow", "cut"}

    @property
    def explanation(self) -> str:
        return EXPLANATIONS[self.problem] if self.problem else ""

    @property
    def message(self) -> Message:
        """The reply as the next request must repeat it."""
        message: Message = {"role": "assistant", "content": self.text or "(nothing)"}
        if self.tool_calls:
            message["content"] = self.text or None
            message["tool_calls"] = [call.repeated for call in self.tool_calls]
        return message | self.extra
