"""Chat completions, whole or streamed, from servers that each bend the format a little."""

import json
import re
import uuid
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from skillgrow.config.model import ModelConfig
from skillgrow.llm.faults import late_fault
from skillgrow.llm.messages import RESPONSES_ITEMS, Json, Message, Problem, Reply, ToolCall, ToolSpec
from skillgrow.llm.prices import priced
from skillgrow.records import Usage

PATH = "/chat/completions"

_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>\s*|\Z)", re.DOTALL)
_STOPS: dict[str, Problem] = {"length": "truncated", "content_filter": "filtered", "refusal": "refused"}
_BROKEN_OFF = ("error", "insufficient_system_resource", "network_error")
_WANTED_BACK = ("reasoning_content", "reasoning_details", "extra_content")


def request(
    config: ModelConfig,
    messages: Sequence[Message],
    tools: Sequence[ToolSpec],
    form: Json | None,
    stream: bool,
) -> Json:
    """`form` is a `response_format`."""
    body = {
        "model": config.name,
        "messages": [{k: v for k, v in message.items() if k != RESPONSES_ITEMS} for message in messages],
        "temperature": config.temperature,
        "max_tokens": config.max_tokens,
        "tools": [{"type": "function", "function": tool.model_dump()} for tool in tools] or None,
        "response_format": form,
    }
    if stream:
        body |= {"stream": True, "stream_options": {"include_usage": True}}
    return config.extra | {k: v for k, v in body.items() if v is not None and k not in config.extra}


def read(completion: Json, config: ModelConfig) -> Reply:
    choice = completion["choices"][0]
    _check_unbroken(choice)
    message = choice.get("message") or ({} if choice["finish_reason"] in _STOPS else choice["message"])
    text = _THINKING.sub("", _text(message.get("content")))
    calls = _tool_calls(message.get("tool_calls") or ())
    problem = "refused" if message.get("refusal") else _STOPS.get(choice.get("finish_reason"))
    return Reply(
        text=text or _text(message.get("refusal")),
        tool_calls=calls,
        extra={key: message[key] for key in _WANTED_BACK if message.get(key) is not None},
        problem=problem or (None if text.strip() or calls else "empty"),
        usage=_usage(completion.get("usage") or {}, config),
    )


def join(chunks: Iterable[Json], on_text: Callable[[str], None]) -> Json:
    """The completion that a stream adds up to."""
    message: Json = {"tool_calls": []}
    usage = finish = None
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in chunk.get("choices") or ():
            _check_unbroken(choice)
            finish = choice.get("finish_reason") or finish
            delta = choice.get("delta") or {}
            _add_delta(message, delta)
            if text := _text(delta.get("content")):
                on_text(text)
    if finish is None:
        raise late_fault("the stream ended before the reply did")
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def _check_unbroken(choice: Json) -> None:
    finish = choice.get("finish_reason")
    if choice.get("error") or finish in _BROKEN_OFF:
        raise late_fault(choice.get("error") or f'the reply broke off with the finish reason "{finish}"')


def _add_delta(message: Json, delta: Json) -> None:
    for field in ("content", "refusal", "reasoning_content"):
        if delta.get(field) is not None:
            message[field] = message.get(field, "") + _text(delta[field])
    if delta.get("extra_content"):
        message["extra_content"] = delta["extra_content"]
    for part in delta.get("reasoning_details") or ():
        _add_reasoning(message.setdefault("reasoning_details", []), part)
    for part in delta.get("tool_calls") or ():
        _add_to_call(message["tool_calls"], part)


def _add_reasoning(blocks: list[Json], part: Json) -> None:
    """A signature covers a whole block of reasoning, so its streamed pieces must be joined again."""
    field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(part.get("type", ""))
    last = blocks[-1] if blocks else {}
    same_block = all(last.get(key) == part.get(key) for key in ("type", "index"))
    if field and same_block and not last.get("signature"):
        text = (last.get(field) or "") + (part.get(field) or "")
        last |= {key: value for key, value in part.items() if value} | {field: text}
    else:
        blocks.append(dict(part))


def _add_to_call(calls: list[Json], part: Json) -> None:
    piece = part.get("function") or {}
    call = _call_continued(calls, part)
    if call is None:
        call = {"index": part.get("index"), "function": {"name": "", "arguments": ""}}
        calls.append(call)
    function = call["function"]
    function["name"] = piece.get("name") or function["name"]
    function["arguments"] += _arguments(piece)
    call.update({key: value for key, value in part.items() if key != "function" and value})


def _call_continued(calls: Sequence[Json], part: Json) -> Json | None:
    """The call that a streamed piece goes on with. Gemini gives parallel calls one index, and maybe no id."""
    piece = part.get("function") or {}
    same_index = [call for call in calls if part.get("index") in (None, call["index"])]
    same_id = [call for call in same_index if not part.get("id") or call.get("id") in (None, part["id"])]
    if not piece.get("name"):
        return next(reversed(same_id or same_index), None)
    if same_id and not (piece.get("arguments") and _is_json(same_id[-1]["function"]["arguments"])):
        return same_id[-1]
    return None


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content)
    return str(content or "")


def _arguments(function: Json) -> str:
    arguments = function.get("arguments") or ""
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _tool_calls(calls: Iterable[Json]) -> tuple[ToolCall, ...]:
    """Each result must name its call, so a call with no id of its own is given one."""
    by_id: dict[str, ToolCall] = {}
    for call in calls:
        has_own_id = call.get("id") and call["id"] not in by_id
        call_id = call["id"] if has_own_id else f"call_{uuid.uuid4().hex[:12]}"
        by_id[call_id] = ToolCall(
            id=call_id,
            name=_text(call["function"].get("name")),
            arguments=_arguments(call["function"]) or "{}",
            extra={key: call[key] for key in ("extra_content",) if key in call},
        )
    return tuple(by_id.values())


def _usage(reported: Json, config: ModelConfig) -> Usage:
    read, written = reported.get("prompt_tokens") or 0, reported.get("completion_tokens") or 0
    # Gemini bills its thinking as output, but counts it only in the total.
    written = max(written, (reported.get("total_tokens") or 0) - read)
    details = reported.get("prompt_tokens_details") or {}
    cached = details.get("cached_tokens") or reported.get("prompt_cache_hit_tokens") or 0
    return priced(config, read, written, cached, reported.get("cost"))
