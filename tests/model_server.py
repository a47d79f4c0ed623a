"""A scripted model on loopback. It speaks chat completions, OpenAI's Responses and Anthropic's Messages.

    with ModelServer(lambda request: "billing" if "refund" in request.text else "other") as server:
        server.inject(rate_limited(), server_error())  # the next two answers, before the script's
        ModelClient(server.config()).chat(...)
        assert server.requests[-1].model == "scripted"

A script returns text, a dict (sent as JSON text), or an Answer such as `call("read", path="a.txt")`.
It sees every request as chat messages, and is answered in the request's own form, streamed if asked.
"""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from skillgrow.config.model import ModelConfig
from tests.model_apis import APIS, as_stream, text_of


def _text(message):
    return text_of(message.get("content"))


@dataclass
class Request:
    body: dict
    headers: dict
    """With names in lower case."""
    path: str = "/v1/chat/completions"

    @property
    def api(self):
        """The last word of the path: completions, responses or messages."""
        return urlsplit(self.path).path.rpartition("/")[2]

    @property
    def model(self):
        return self.body.get("model")

    @property
    def messages(self):
        return APIS[self.api].messages(self.body)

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
        return APIS[self.api].tools(self.body)

    @property
    def format(self):
        form = self.body.get("response_format") or self.body.get("text", {}).get("format") or {}
        return form.get("type")


@dataclass
class Answer:
    text: str | None = None
    calls: list = field(default_factory=list)
    """Pairs of a tool's name and its arguments: a dict, or text to send as it is."""
    finish: str | None = None
    refusal: str | None = None
    fields: dict = field(default_factory=dict)
    """More fields of a chat completion's message."""
    usage: dict = field(default_factory=dict)
    """Fields of the reply's usage, in the API's own spelling."""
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


def streamed(*events):
    return Answer(raw=as_stream(events), headers={"Content-Type": "text/event-stream"})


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
        self.refused_hosts = []
        """What a program that was given this server as its HTTPS_PROXY tried to reach."""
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

    def do_CONNECT(self):
        self.server.owner.refused_hosts.append(self.path)
        self._send(403, "{}")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, {name.lower(): value for name, value in self.headers.items()}, self.path)
        if request.api not in APIS or not self.path.startswith(("/v1/", "/openai/")):
            self._send(404, json.dumps({"error": {"message": f"No route {self.path}."}}))
            return
        answer = self.server.owner.answer(request)
        if answer.hang:
            return
        if answer.raw is not None:
            self._send(answer.status, answer.raw, answer.headers)
            return
        api = APIS[request.api]
        reply = api.reply(request, answer)
        if body.get("stream"):
            self._send(200, as_stream(api.events(reply)), {"Content-Type": "text/event-stream"})
        else:
            self._send(200, json.dumps(reply))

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
