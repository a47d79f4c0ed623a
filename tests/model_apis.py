"""The three wire formats of tests/model_server.py: how each is read as chat messages, and answered."""

import json
import uuid


def text_of(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def as_stream(events):
    lines = []
    for event in events:
        if isinstance(event, dict) and "type" in event:
            lines.append(f"event: {event['type']}\n")
        lines.append(f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n")
    return "".join(lines)


def _new_id(kind):
    return f"{kind}_{uuid.uuid4().hex[:12]}"


def _arguments(given):
    return given if isinstance(given, str) else json.dumps(given)


def _tokens(request, answer):
    return 1 + len(request.text) // 4, 1 + len(answer.text or "") // 4


def _pieces(text):
    return [text[start : start + 8] for start in range(0, len(text or ""), 8)]


class Completions:
    def messages(self, body):
        return body["messages"]

    def tools(self, body):
        return [tool["function"]["name"] for tool in body.get("tools") or ()]

    def reply(self, request, answer):
        message = {"role": "assistant", "content": answer.text} | answer.fields
        if answer.refusal:
            message["refusal"] = answer.refusal
        if answer.calls:
            functions = [{"name": name, "arguments": _arguments(given)} for name, given in answer.calls]
            message["tool_calls"] = [
                {"id": _new_id("call"), "type": "function", "function": f} for f in functions
            ]
        finish = answer.finish or ("tool_calls" if answer.calls else "stop")
        read, written = _tokens(request, answer)
        usage = {"prompt_tokens": read, "completion_tokens": written} | answer.usage
        return {
            "id": _new_id("chatcmpl"),
            "object": "chat.completion",
            "created": 1,
            "model": request.model,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {"total_tokens": usage["prompt_tokens"] + usage["completion_tokens"]} | usage,
        }

    def events(self, completion):
        """The same reply in pieces of a few characters, tool arguments too."""
        head = {key: completion[key] for key in ("id", "created", "model")} | {
            "object": "chat.completion.chunk"
        }
        choice = completion["choices"][0]
        message = choice["message"]
        deltas = [{"role": "assistant", "content": ""}]
        for key in ("reasoning_content", "content", "refusal"):
            deltas += [{key: piece} for piece in _pieces(message.get(key))]
        for index, made in enumerate(message.get("tool_calls", ())):
            function = made["function"]
            parts = [made | {"function": {"name": function["name"], "arguments": ""}}]
            parts += [{"function": {"arguments": piece}} for piece in _pieces(function["arguments"])]
            deltas += [{"tool_calls": [{"index": index} | part]} for part in parts]
        for delta in deltas:
            yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
        yield head | {"choices": [], "usage": completion["usage"]}
        yield "[DONE]"


class Responses:
    """As Codex needs it. A call of `exec` with text is its custom tool, which takes JavaScript.

    A tool in a namespace is called as `namespace.name`.
    """

    def messages(self, body):
        messages = [{"role": "system", "content": body["instructions"]}] if body.get("instructions") else []
        for item in body["input"]:
            if item.get("type", "").endswith("call_output"):
                messages.append({"role": "tool", "content": item["output"]})
            elif "role" in item and "content" in item:
                messages.append({"role": item["role"], "content": item["content"]})
        return messages

    def tools(self, body):
        listed = [tool for holder in (body, *body["input"]) for tool in holder.get("tools") or ()]
        return [each.get("name", each["type"]) for tool in listed for each in tool.get("tools", [tool])]

    def reply(self, request, answer):
        output = [
            {"type": "reasoning", "id": _new_id("rs"), "summary": [], "encrypted_content": _new_id("x")}
        ]
        if answer.text or answer.refusal:
            text = {"type": "output_text", "text": answer.text, "annotations": []}
            part = {"type": "refusal", "refusal": answer.refusal} if answer.refusal else text
            output.append({"type": "message", "id": _new_id("msg"), "role": "assistant", "content": [part]})
        for name, given in answer.calls:
            namespace, _, name = name.rpartition(".")
            call = {"id": _new_id("fc"), "call_id": _new_id("call"), "name": name}
            call |= {"namespace": namespace} if namespace else {}
            if name == "exec" and isinstance(given, str):
                output.append(call | {"type": "custom_tool_call", "input": given})
            else:
                output.append(call | {"type": "function_call", "arguments": _arguments(given)})
        read, written = _tokens(request, answer)
        usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
        reason = {"length": "max_output_tokens"}.get(answer.finish, answer.finish)
        return {
            "id": _new_id("resp"),
            "object": "response",
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "output": output,
            "usage": usage | answer.usage,
        }

    def events(self, response):
        yield {"type": "response.created", "response": response | {"status": "in_progress", "output": []}}
        for index, item in enumerate(response["output"]):
            if item["type"] == "message":
                yield {
                    "type": "response.output_item.added",
                    "output_index": index,
                    "item": item | {"content": []},
                }
                for piece in _pieces(text_of(item["content"])):
                    yield {"type": "response.output_text.delta", "output_index": index, "delta": piece}
            yield {"type": "response.output_item.done", "output_index": index, "item": item}
        yield {"type": f"response.{response['status']}", "response": response}


class Messages:
    """As Claude Code needs it."""

    def messages(self, body):
        messages = [{"role": "system", "content": body.get("system")}]
        for message in body["messages"]:
            blocks = message["content"] if isinstance(message["content"], list) else []
            results = [block for block in blocks if block["type"] == "tool_result"]
            messages += [{"role": "tool", "content": result.get("content")} for result in results]
            if text_of(message["content"]):
                messages.append(message)
        return messages

    def tools(self, body):
        return [tool["name"] for tool in body.get("tools") or ()]

    def reply(self, request, answer):
        content = [{"type": "text", "text": answer.text}] if answer.text else []
        content += [
            {"type": "tool_use", "id": _new_id("toolu"), "name": name, "input": given}
            for name, given in answer.calls
        ]
        read, written = _tokens(request, answer)
        return {
            "id": _new_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": request.model,
            "content": content,
            "stop_reason": answer.finish or ("tool_use" if answer.calls else "end_turn"),
            "usage": {"input_tokens": read, "output_tokens": written} | answer.usage,
        }

    def events(self, message):
        yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
        for index, block in enumerate(message["content"]):
            if block["type"] == "text":
                empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
            else:
                empty, delta = (
                    {"input": {}},
                    {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
                )
            yield {"type": "content_block_start", "index": index, "content_block": block | empty}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": message["stop_reason"]},
            "usage": message["usage"],
        }
        yield {"type": "message_stop"}


APIS = {"completions": Completions(), "responses": Responses(), "messages": Messages()}
