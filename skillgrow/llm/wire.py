"""Reading chat completions, whole or streamed, from servers that each bend the format a little."""

import json
import re
import uuid
from collections.abc import Callable, Iterable
from typing import Any

from skillgrow.config.model import ModelConfig
from skillgrow.llm.messages import Problem, Reply, ToolCall
from skillgrow.llm.prices import priced
from skillgrow.records import Usage

_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>\s*|\Z)", re.DOTALL)
_STOPS: dict[str, Problem] = {"length": "truncated", "content_filter": "refused", "refusal": "refused"}


def read_completion(completion: dict[str, Any], config: ModelConfig) -> Reply:
    choice = completion["choices"][0]
    message = choice["message"]
    text = _THINKING.sub("", _text(message.get("content")))
    calls = tuple(map(_tool_call, message.get("tool_calls") or ()))
    problem = "refused" if message.get("refusal") else _STOPS.get(choice.get("finish_reason"))
    return Reply(
        text=text or _text(message.get("refusal")),
        tool_calls=calls,
        reasoning=_text(message.get("reasoning_content")),
        problem=problem or (None if text.strip() or calls else "empty"),
        usage=_usage(completion.get("usage") or {}, config),
    )


def join_chunks(chunks: Iterable[dict[str, Any]], on_text: Callable[[str], None]) -> dict[str, Any]:
    """The completion that a stream adds up to."""
    message: dict[str, Any] = {"content": "", "refusal": "", "reasoning_content": ""}
    calls: dict[object, dict[str, Any]] = {}
    usage = finish = None
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in chunk.get("choices") or ():
            finish = choice.get("finish_reason") or finish
            delta = choice.get("delta") or {}
            for field in message:
                message[field] += _text(delta.get(field))
            if text := _text(delta.get("content")):
                on_text(text)
            for part in delta.get("tool_calls") or ():
                _extend(calls.setdefault(part.get("index", part.get("id")), {}), part)
    if finish is None:
        raise EOFError("the stream ended before the reply did")
    message["tool_calls"] = list(calls.values())
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def _extend(call: dict[str, Any], part: dict[str, Any]) -> None:
    function = call.setdefault("function", {"name": "", "arguments": ""})
    piece = part.get("function") or {}
    function["name"] = piece.get("name") or function["name"]
    function["arguments"] += piece.get("arguments") or ""
    call.update({key: value for key, value in part.items() if key != "function" and value})


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content)
    # JSON can carry half a surrogate pair, which no file or database can.
    return str(content or "").encode(errors="replace").decode()


def _tool_call(call: dict[str, Any]) -> ToolCall:
    arguments = call["function"].get("arguments") or "{}"
    return ToolCall(
        id=call.get("id") or f"call_{uuid.uuid4().hex[:12]}",
        name=_text(call["function"].get("name")),
        arguments=_text(arguments) if isinstance(arguments, str) else json.dumps(arguments),
        extra={key: call[key] for key in ("extra_content",) if key in call},
    )


def _usage(reported: dict[str, Any], config: ModelConfig) -> Usage:
    read, written = reported.get("prompt_tokens") or 0, reported.get("completion_tokens") or 0
    cached = (reported.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    bill = reported.get("cost")
    return priced(config, read, written, cached, bill if isinstance(bill, int | float) else None)
