"""A scripted chat-completions server on loopback.

    with ModelServer(lambda request: "billing" if "refund" in request.text else "other") as server:
        server.inject(rate_limited(), server_error())  # the next two answers, before the script's
        ModelClient(server.config()).chat(...)
        assert server.requests[-1].model == "scripted"

A script returns text, a dict (sent as JSON text), or an Answer such as `call("read", path="a.txt")`.
It is streamed when the request asks for that.
"""

import json
import threading
import uuid
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from skillgrow.config.model import ModelConfig


def _text(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


@dataclass
class Request:
    body: dict
    headers: dict
    """With names in lower case."""

    @property
    def model(self):
        return self.body.get("model")

    @property
    def messages(self):
        return self.body["messages"]

    def texts(self, *roles):
        return [_text(message) for message in self.messages if message["role"] in roles]

    @property
    def text(self):
        """Every message, joined."""
        return "\n".join(map(_text, self.messages))

    @property
    def system(self):
        return "\n".join(self.texts("system", "developer"))

    @property
    def user(self):
        """The last message from the user."""
        return self.texts("user")[-1]

    @property
    def results(self):
        """What the tools have returned so far."""
        return self.texts("tool")

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools") or ()]

    @property
    def format(self):
        return (self.body.get("response_format") or {}).get("type")


@dataclass
class Answer:
    text: str | None = None
    calls: list = field(default_factory=list)
    """Pairs of a tool's name and its arguments: a dict, or text to send as it is."""
    finish: str | None = None
    refusal: str | None = None
    status: int = 200
    raw: str | None = None
    """The whole body, in place of a completion."""
    headers: dict = field(default_factory=dict)
    hang: bool = False
    """Send nothing until the server closes."""


def call(tool, /, **arguments):
    return Answer(calls=[(tool, arguments)])


def error(status, message, code=None, headers=None):
    body = json.dumps({"error": {"message": message, "code": code}})
    return Answer(status=status, raw=body, headers=headers or {})


def rate_limited(seconds=0.01):
    return error(429, "Rate limit reached.", "rate_limit_exceeded", {"Retry-After": str(seconds)})


def server_error():
    return error(503, "The server is overloaded.", headers={"Retry-After": "0.01"})


def overflow():
    return error(400, "This model's maximum context length is 2048 tokens.", "context_length_exceeded")


def timeout():
    return Answer(hang=True)


def refusal():
    return Answer(refusal="I cannot help with that.")


def empty():
    return Answer(text="")


def truncated(text='{"cut": "of'):
    return Answer(text=text, finish="length")


class ModelServer:
    def __init__(self, script=lambda request: "ready"):
        self.script = script
        self.requests = []
        self._injected = deque()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.socket.listen(128)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def config(self, **settings):
        return ModelConfig(**{"name": "scripted", "base_url": self.url} | settings)

    def inject(self, *answers):
        self._injected.extend(answers)

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            answer = self._injected.popleft() if self._injected else self.script(request)
        if not isinstance(answer, Answer):
            answer = Answer(answer if isinstance(answer, str) else json.dumps(answer))
        if answer.hang:
            self._closing.wait()
        return answer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, json.dumps({"object": "list", "data": [{"id": "scripted", "object": "model"}]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            self._send(404, json.dumps({"error": {"message": f"No route {self.path}."}}))
            return
        request = Request(body, {name.lower(): value for name, value in self.headers.items()})
        answer = self.server.owner.answer(request)
        if answer.hang:
            return
        if answer.raw is not None:
            self._send(answer.status, answer.raw, answer.headers)
        elif body.get("stream"):
            events = [*map(json.dumps, _chunks(_completion(request, answer))), "[DONE]"]
            self._send(200, "".join(f"data: {e}\n\n" for e in events), {"Content-Type": "text/event-stream"})
        else:
            self._send(200, json.dumps(_completion(request, answer)))

    def _send(self, status, text, headers=None):
        data = text.encode()
        self.send_response(status)
        defaults = {"Content-Type": "application/json", "Content-Length": str(len(data))}
        for name, value in (defaults | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _completion(request, answer):
    message = {"role": "assistant", "content": answer.text}
    if answer.refusal:
        message["refusal"] = answer.refusal
    if answer.calls:
        message["tool_calls"] = [
            {
                "id": f"call_{uuid.uuid4().hex[:12]}",
                "type": "function",
                "function": {
                    "name": name,
                    "arguments": given if isinstance(given, str) else json.dumps(given),
                },
            }
            for name, given in answer.calls
        ]
    finish = answer.finish or ("tool_calls" if answer.calls else "stop")
    read, written = 1 + len(request.text) // 4, 1 + len(answer.text or "") // 4
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex[:12]}",
        "object": "chat.completion",
        "created": 1,
        "model": request.model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


def _chunks(completion):
    """The same reply in pieces of a few characters, tool arguments too."""

    def pieces(text):
        return [text[start : start + 8] for start in range(0, len(text or ""), 8)]

    head = {key: completion[key] for key in ("id", "created", "model")} | {"object": "chat.completion.chunk"}
    choice = completion["choices"][0]
    message = choice["message"]
    deltas = [{"role": "assistant", "content": ""}]
    deltas += [{key: piece} for key in ("content", "refusal") for piece in pieces(message.get(key))]
    for index, made in enumerate(message.get("tool_calls", ())):
        function = made["function"]
        parts = [made | {"function": {"name": function["name"], "arguments": ""}}]
        parts += [{"function": {"arguments": piece}} for piece in pieces(function["arguments"])]
        deltas += [{"tool_calls": [{"index": index} | part]} for part in parts]
    for delta in deltas:
        yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    yield head | {"choices": [], "usage": completion["usage"]}
