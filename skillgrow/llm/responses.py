"""OpenAI's Responses API. Nothing is stored at the provider: each request carries the whole conversation."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from skillgrow.config.model import ModelConfig
from skillgrow.llm.faults import late_fault
from skillgrow.llm.messages import RESPONSES_ITEMS, Json, Message, Problem, Reply, ToolCall, ToolSpec
from skillgrow.llm.prices import priced

PATH = "/responses"

_INCOMPLETE: dict[str, Problem] = {"max_output_tokens": "truncated", "content_filter": "filtered"}
_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


def request(
    config: ModelConfig,
    messages: Sequence[Message],
    tools: Sequence[ToolSpec],
    form: Json | None,
    stream: bool,
) -> Json:
    """`form` is a `response_format` of chat completions."""
    body: Json = {
        "model": config.name,
        "input": [item for message in messages for item in _items(message)],
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "temperature": config.temperature,
        "max_output_tokens": config.max_tokens,
        # Strict schemas, the default here, allow no optional argument.
        "tools": [{"type": "function", "strict": False} | tool.model_dump() for tool in tools] or None,
        "stream": stream or None,
    } | config.extra
    # Settings that were written for chat completions keep their meaning.
    if limit := body.pop("max_completion_tokens", None):
        body["max_output_tokens"] = limit
    if effort := body.pop("reasoning_effort", None):
        body["reasoning"] = {"effort": effort} | body.get("reasoning", {})
    if verbosity := body.pop("verbosity", None):
        body["text"] = {"verbosity": verbosity} | body.get("text", {})
    if form:
        schema = form["json_schema"] | {"strict": False} if "json_schema" in form else {}
        body["text"] = body.get("text", {}) | {"format": {"type": form["type"]} | schema}
    return {key: value for key, value in body.items() if value is not None}


def read(response: Json, config: ModelConfig) -> Reply:
    problem = _unfinished(response)
    output = response["output"]
    # What a model says on its way to the answer is no part of the answer.
    messages = [item for item in output if item["type"] == "message"]
    answers = [item for item in messages if item.get("phase") != "commentary"] or messages
    parts = [part for item in answers for part in item["content"]]
    text, refusal = ("".join(part.get(key) or "" for part in parts) for key in ("text", "refusal"))
    calls = tuple(
        ToolCall(id=item["call_id"], name=item["name"], arguments=item.get("arguments") or "{}")
        for item in output
        if item["type"] == "function_call"
    )
    problem = problem or ("refused" if refusal else None if text.strip() or calls else "empty")
    usage = response.get("usage") or {}
    sent, written = usage.get("input_tokens") or 0, usage.get("output_tokens") or 0
    cached = (usage.get("input_tokens_details") or {}).get("cached_tokens") or 0
    return Reply(
        text=text or refusal,
        tool_calls=calls,
        # The API refuses reasoning that leads to no whole message or answered call.
        extra={} if problem else {RESPONSES_ITEMS: output},
        problem=problem,
        usage=priced(config, sent, written, cached, usage.get("cost")),
    )


def join(events: Iterable[Json], on_text: Callable[[str], None]) -> Json:
    """The response that a stream adds up to. Some servers leave the items out of its last event."""
    items = []
    for event in events:
        kind = event.get("type")
        if kind == "response.output_text.delta":
            on_text(event["delta"])
        elif kind == "response.output_item.done":
            items.append(event["item"])
        elif kind == "error":
            raise late_fault(event)
        elif kind in _LAST_EVENTS:
            response: Json = event["response"]
            return response | {"output": response.get("output") or items}
    raise late_fault("the stream ended before the reply did")


def _unfinished(response: Json) -> Problem | None:
    status = response.get("status") or "completed"
    if status == "completed":
        return None
    reason = (response.get("incomplete_details") or {}).get("reason")
    if reason not in _INCOMPLETE:
        raise late_fault(f'the response ended with the status "{reason or status}"')
    return _INCOMPLETE[reason]


def _items(message: Message) -> Iterator[Json]:
    if RESPONSES_ITEMS in message:
        yield from message[RESPONSES_ITEMS]
    elif message["role"] == "tool":
        yield {
            "type": "function_call_output",
            "call_id": message["tool_call_id"],
            "output": message["content"],
        }
    else:
        if message["content"]:
            yield {"role": message["role"], "content": message["content"]}
        for call in message.get("tool_calls", ()):
            yield {"type": "function_call", "call_id": call["id"]} | call["function"]
