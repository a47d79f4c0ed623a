"""The ways in which providers differ, as their documents and their users' reports describe them."""

import json

import pytest
from pydantic import BaseModel

from skillgrow.config.model import ModelConfig
from skillgrow.errors import HarnessError
from skillgrow.llm import PING, ModelClient, Reply, ToolSpec, endpoint
from tests import model_server as ms

HELLO = [{"role": "user", "content": "hello"}]
READ = ToolSpec(name="read", description="Read a file.", parameters={"type": "object"})
USE_RESPONSES = ms.error(400, "Function tools with reasoning_effort are not supported. Use /v1/responses.")
both_apis = pytest.mark.parametrize("api", ["chat", "responses"])
whole_or_streamed = pytest.mark.parametrize("on_text", [None, len], ids=["whole", "streamed"])


class Colour(BaseModel):
    name: str


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(endpoint, "sleep", taken.append)
    return taken


def deltas(*parts):
    chunks = [{"choices": [{"delta": part}]} for part in parts]
    return ms.streamed(*chunks, {"choices": [{"delta": {}, "finish_reason": "tool_calls"}]})


def answered(reply):
    results = [{"role": "tool", "tool_call_id": call.id, "content": "text"} for call in reply.tool_calls]
    return [*HELLO, Reply.model_validate_json(reply.model_dump_json()).message, *results]


@whole_or_streamed
def test_a_model_that_asks_for_responses_gets_its_tools_and_its_reasoning_back(server, on_text):
    server.inject(USE_RESPONSES, ms.call("read", path="a"), "Done.")
    client = ModelClient(server.config(max_tokens=50, extra={"reasoning_effort": "low"}))
    first = client.chat(HELLO, [READ], on_text)
    assert client.chat(answered(first), [READ], on_text).text == "Done."
    assert [request.api for request in server.requests] == ["completions", "responses", "responses"]
    body = server.requests[-1].body
    _, reasoning, call, result = body["input"]
    assert reasoning["encrypted_content"] and call["call_id"] == result["call_id"]
    assert (body["reasoning"], body["max_output_tokens"], body["store"]) == ({"effort": "low"}, 50, False)
    assert "reasoning_effort" not in body and client.usage.output_tokens == 3


def test_without_a_responses_api_tools_go_with_reasoning_off(server, caplog):
    server.inject(USE_RESPONSES, ms.error(404, "No route."))
    assert ModelClient(server.config()).chat(HELLO, [READ]).text == "ready"
    assert (server.requests[-1].body["reasoning_effort"], server.requests[-1].tools) == ("none", ["read"])
    assert "reasoning off" in caplog.text


def test_a_chosen_api_or_effort_is_never_overruled(server):
    server.script = lambda r: USE_RESPONSES if r.api == "completions" else ms.error(404, "No route.")
    for settings in ({"api": "chat"}, {"extra": {"reasoning_effort": "high"}}):
        with pytest.raises(HarnessError):
            ModelClient(server.config(**settings)).chat(HELLO, [READ])
    assert [request.api for request in server.requests] == ["completions", "completions", "responses"]


def test_a_pasted_responses_address_gives_structured_replies(server):
    server.inject(ms.error(400, "Encrypted content is not supported with this model."), {"name": "red"})
    client = ModelClient(server.config(base_url=f"{server.url}/responses"))
    assert client.structured("Be brief.", "A colour.", Colour) == Colour(name="red")
    assert server.requests[-1].body["text"]["format"]["schema"] == Colour.model_json_schema()


@whole_or_streamed
@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (ms.truncated(), "truncated"),
        (ms.refusal(), "refused"),
        (ms.empty(), "empty"),
        (ms.overflow(), "overflow"),
    ],
)
def test_poor_responses_are_named(server, on_text, answer, problem):
    server.script = lambda _: answer
    reply = ModelClient(server.config(api="responses")).chat(HELLO, on_text=on_text)
    assert (reply.problem, reply.extra) == (problem, {})


def test_an_azure_deployment_keeps_its_version_key_and_limit(server, monkeypatch):
    monkeypatch.setenv("AZURE_KEY", "azure-0123456789")
    path = "/openai/deployments/prod/chat/completions?api-version=2024-10-21"
    config = server.config(base_url=server.url.replace("/v1", path), api_key_env="AZURE_KEY", max_tokens=9)
    server.inject(
        ms.error(400, "Unrecognized request argument supplied: stream_options"),
        ms.error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
    )
    client = ModelClient(config)
    assert client.chat(HELLO, on_text=len).text == client.chat(HELLO).text == "ready"
    last = server.requests[-1]
    assert (len(server.requests), last.path, last.headers["api-key"]) == (4, path, "azure-0123456789")
    assert (last.body["max_completion_tokens"], last.body.get("max_tokens")) == (9, None)


def test_a_key_in_the_address_is_refused():
    with pytest.raises(ValueError, match="use api_key_env"):
        ModelConfig(base_url="http://127.0.0.1/v1?api-key=abc")


@whole_or_streamed
def test_reasoning_goes_back_with_a_plain_answer_too(server, on_text):
    server.inject(ms.Answer("Billing.", fields={"reasoning_content": "It is about a charge."}))
    reply = ModelClient(server.config()).chat(HELLO, on_text=on_text)
    assert answered(reply)[1]["reasoning_content"] == "It is about a charge."


def test_reasoning_in_a_conversation_of_the_first_release_still_goes_back():
    assert Reply.model_validate_json('{"text": "a", "reasoning": "b"}').message["reasoning_content"] == "b"
    assert "reasoning_content" not in Reply.model_validate_json('{"text": "a", "reasoning": ""}').message


def test_streamed_reasoning_is_whole_again_under_its_signature(server):
    thought, sealed = {"type": "reasoning.text", "index": 0}, {"type": "reasoning.encrypted", "data": "x"}
    parts = [
        thought | {"text": "Let "},
        thought | {"text": "me."},
        thought | {"signature": "s"},
        sealed,
        sealed,
    ]
    server.inject(deltas(*({"reasoning_details": [part]} for part in parts), {"content": "Yes."}))
    reply = ModelClient(server.config()).chat(HELLO, on_text=len)
    assert reply.message["reasoning_details"] == [
        thought | {"text": "Let me.", "signature": "s"},
        sealed,
        sealed,
    ]


def piece(arguments, name=None, **call):
    return call | {"function": {"name": name, "arguments": arguments}}


@pytest.mark.parametrize(
    "pieces",
    [
        [piece("[1]", "read", index=0, id="a"), piece("[2]", "read", index=0, id="b")],
        [piece("[1]", "read", index=0, id=""), piece("[2]", "read", index=0, id="")],
        [piece("[1]", "read", id="a"), piece("[2]", "read", id="a")],
        [piece("[", "read", id="a"), piece("1]"), piece("", "read", id="b"), piece("[2]")],
        [
            piece("[", "read", index=0),
            piece("[", "read", index=1),
            piece("1]", index=0),
            piece("2]", index=1),
        ],
        [
            piece("[", "read", index=0, id="a"),
            piece("1]", "read", index=0, id="a"),
            piece("[2]", "read", index=1),
        ],
    ],
)
def test_parallel_calls_stay_apart_however_they_are_numbered(server, pieces):
    server.inject(deltas(*({"tool_calls": [part]} for part in pieces)))
    calls = ModelClient(server.config()).chat(HELLO, [READ], len).tool_calls
    assert [call.arguments for call in calls] == ["[1]", "[2]"]
    assert len({call.id for call in calls}) == 2


UPSTREAM = {"code": 502, "message": "Upstream died."}


@pytest.mark.parametrize(
    ("api", "on_text", "fault"),
    [
        ("chat", None, ms.Answer(raw=json.dumps({"error": UPSTREAM}))),
        ("chat", None, ms.Answer("Hal", finish="error")),
        ("chat", None, ms.Answer("Hal", finish="insufficient_system_resource")),
        ("chat", len, ms.Answer("Hal", finish="error")),
        ("chat", len, ms.streamed({"error": UPSTREAM})),
        ("chat", len, ms.streamed({"choices": [{"delta": {"content": "Hal"}}]})),
        ("responses", None, ms.Answer(raw=json.dumps({"status": "failed", "error": UPSTREAM, "output": []}))),
        ("responses", len, ms.streamed({"type": "error"} | UPSTREAM)),
        ("responses", len, ms.streamed({"type": "response.failed", "response": {"error": UPSTREAM}})),
    ],
)
def test_a_fault_inside_http_200_is_retried_and_never_an_answer(server, pauses, api, on_text, fault):
    client = ModelClient(server.config(api=api, retries=2))
    server.inject(fault, fault)
    assert client.chat(HELLO, on_text=on_text).text == "ready"
    assert pauses == [0.5, 1]
    server.inject(fault, fault, fault)
    with pytest.raises(HarnessError, match="failed while it answered"):
        client.chat(HELLO, on_text=on_text)


def test_lack_of_credit_inside_http_200_is_not_retried(server):
    server.inject(ms.Answer(raw=json.dumps({"error": {"code": 402, "message": "No money."}})))
    with pytest.raises(HarnessError, match="Add credit"):
        ModelClient(server.config()).chat(HELLO)


@both_apis
@pytest.mark.parametrize(
    "answer",
    [
        ms.error(400, "The response was filtered.", "content_filter"),
        ms.error(403, "This model requires moderation. Your input was flagged."),
        ms.Answer("", finish="content_filter"),
    ],
)
def test_a_filter_spoils_one_request_and_not_the_next(server, api, answer):
    client = ModelClient(server.config(api=api))
    server.inject(answer, answer)
    assert client.chat(HELLO).problem == "filtered"
    assert client.structured("Be brief.", "A colour.", Colour) is None
    assert len(server.requests) == 2


@pytest.mark.parametrize("word", ["rule ", "这是规则"])
def test_a_request_that_the_server_cuts_is_sent_shorter(server, caplog, word):
    def script(request):
        tokens = request.user.count(word) * 3 // 2
        name = "red" if tokens <= 4096 else "lost"
        return ms.Answer(json.dumps({"name": name}), usage={"prompt_tokens": min(tokens, 4096)})

    server.script = script
    client = ModelClient(server.config())
    assert client.chat([{"role": "user", "content": word * 2000}]).problem is None
    assert not caplog.text
    assert client.structured("", lambda size: word * (size // len(word) // 2), Colour) == Colour(name="red")
    assert "OLLAMA_CONTEXT_LENGTH" in caplog.text


@pytest.mark.parametrize(
    "notice", ["Not logged in. Run /login.", "Your credit balance is too low.", "余额不足"]
)
def test_a_notice_is_a_broken_provider_only_if_every_request_gets_it(server, notice):
    server.script = lambda _: notice
    with pytest.raises(HarnessError, match="notice in place of an answer"):
        ModelClient(server.config()).chat(HELLO)
    server.script = lambda request: "ready" if request.user == PING else notice
    server.requests.clear()
    client = ModelClient(server.config())
    assert client.chat(HELLO).text == client.chat(HELLO).text == notice
    assert len(server.requests) == 3


@both_apis
def test_cached_tokens_are_read(server, api):
    details = {"cached_tokens": 900}
    usage = {"prompt_tokens": 1000, "prompt_tokens_details": details}
    server.inject(ms.Answer("Hi", usage=usage | {"input_tokens": 1000, "input_tokens_details": details}))
    config = server.config(api=api, input_price=1e6, cached_input_price=1e5)
    assert ModelClient(config).chat(HELLO).usage.cost == 100 + 90
