"""One OpenAI-compatible endpoint: its key, what it supports, and what its errors mean."""

import json
import logging
import os
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from skillgrow.config.model import ModelConfig
from skillgrow.errors import HarnessError
from skillgrow.llm.messages import Message, Reply, ToolSpec
from skillgrow.llm.quoting import clip
from skillgrow.llm.wire import join_chunks, read_completion

if TYPE_CHECKING:
    from openai import OpenAI

_log = logging.getLogger(__name__)

_OPENAI_HOST = "api.openai.com"
_OVERFLOW = re.compile(
    r"context.(length|size|window)|prompt is too long|input is too long|maximum model length"
    r"|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_NO_TOOLS = re.compile(r"not support (tools|function)|tool choice requires|requires --jinja", re.IGNORECASE)
_GARBLED = re.compile(r"Failed to parse input at pos|error parsing tool call|tool_use_failed")
_FORMAT = re.compile(r"response.format|schema|grammar", re.IGNORECASE)
_SHORTEST_SECRET = 8
_HINTS = {
    401: "Name the variable that holds a valid key as api_key_env.",
    402: "Add credit to the account, then run the command again.",
    403: "Check that the key named by api_key_env may use this model.",
    404: "Check the model's name, and that base_url ends as the provider says (often in /v1).",
    429: "Wait for the quota or use fewer workers, then run the command again.",
}


class _Declined(HarnessError):
    """The endpoint answered with an HTTP error."""

    status: int
    said: str


class Endpoint:
    """Rate limits, server errors and timeouts are retried by `openai`, which honours Retry-After."""

    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self.url = config.url
        self._is_openai = urlsplit(self.url).hostname == _OPENAI_HOST
        # The OPENAI_* variables are meant for OpenAI, or for the address that is set beside them.
        self._ambient = self._is_openai or config.base_url is None
        self._formats_declined = 0
        self.takes_tools = True

    def chat(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], on_text: Callable[[str], None] | None
    ) -> Reply:
        if tools and self.takes_tools:
            specs = [{"type": "function", "function": tool.model_dump()} for tool in tools]
            try:
                return self._send(messages, {"tools": specs}, on_text)
            except _Declined as error:
                if not _NO_TOOLS.search(error.said):
                    raise
                if self.takes_tools:
                    self.takes_tools = False
                    _log.warning("%s takes no tools, so it answers without them.", self._config.name)
        return self._send(messages, {}, on_text)

    def json(self, messages: Sequence[Message], schema: dict[str, Any]) -> Reply:
        """Ask under a JSON schema, else in JSON mode, else plainly, and remember which one worked."""
        formats: list[dict[str, Any]] = [
            {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}},
            {"response_format": {"type": "json_object"}},
            {},
        ]
        level = self._formats_declined
        while True:
            try:
                reply = self._send(messages, formats[level])
            except _Declined as error:
                if not formats[level] or not (error.status in {400, 422} or _FORMAT.search(error.said)):
                    raise
                level += 1
            else:
                self._formats_declined = level
                return reply

    def _send(
        self,
        messages: Sequence[Message],
        fields: dict[str, Any],
        on_text: Callable[[str], None] | None = None,
    ) -> Reply:
        import httpx2
        import openai

        # Each error is raised `from None`: the original may quote the key.
        try:
            completion = self._post(self._body(messages) | fields, on_text)
        except openai.APIStatusError as error:
            said = self.hide_key(_error_text(error.body))
            # With a 5xx the same words mean that other requests have filled the server.
            if error.status_code == 413 or (error.status_code in {400, 422} and _OVERFLOW.search(said)):
                return Reply(problem="overflow")
            if _GARBLED.search(said):
                return Reply(problem="garbled")
            raise self._declined(error.status_code, said) from None
        except (openai.APITimeoutError, httpx2.TimeoutException):
            cause = f"{self.url} gave no reply within {self._config.timeout:g} s."
            raise HarnessError(cause, hint="Raise the model's timeout, or use fewer workers.") from None
        except json.JSONDecodeError as error:
            completion = error.doc
        except (openai.APIError, httpx2.HTTPError, EOFError) as error:
            cause = self.hide_key(f"{self.url} cannot be reached ({error.__cause__ or error}).")
            raise HarnessError(cause, hint="Check base_url, and that the server is running.") from None
        return self._read(completion)

    def _body(self, messages: Sequence[Message]) -> dict[str, Any]:
        config = self._config
        length = "max_completion_tokens" if self._is_openai else "max_tokens"
        optional = {"temperature": config.temperature, length: config.max_tokens}
        settings = {key: value for key, value in optional.items() if value is not None}
        return {"model": config.name, "messages": list(messages)} | settings | config.extra

    def _post(self, body: dict[str, Any], on_text: Callable[[str], None] | None) -> Any:
        from openai import Stream

        if on_text is None:
            return self._openai.post("/chat/completions", body=body, cast_to=object)
        body |= {"stream": True, "stream_options": {"include_usage": True}}
        with self._openai.post(
            "/chat/completions", body=body, cast_to=object, stream=True, stream_cls=Stream[Any]
        ) as chunks:
            return join_chunks(chunks, lambda text: on_text(self.hide_key(text)))

    def _read(self, completion: Any) -> Reply:
        try:
            reply = read_completion(completion, self._config)
        except (AttributeError, LookupError, TypeError, ValueError):
            said = clip(self.hide_key(_error_text(completion)), 300)
            raise HarnessError(
                f"{self.url} did not answer with a chat completion: {said}", hint=_HINTS[404]
            ) from None
        return Reply.model_validate_json(self.hide_key(reply.model_dump_json()))

    def _declined(self, status: int, said: str) -> _Declined:
        hint = _HINTS.get(status, "Check the model's settings and the server, then run the command again.")
        error = _Declined(f"{self.url} answered {status}: {clip(said, 300)}", hint=hint)
        error.status, error.said = status, said
        return error

    def hide_key(self, text: str) -> str:
        """Servers quote a key that they refuse. A short one is a placeholder, and may be a common word."""
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text

    @cached_property
    def _key(self) -> str:
        name = self._config.api_key_env or ("OPENAI_API_KEY" if self._ambient else "")
        key = os.environ.get(name, "").strip()
        if not key and (self._config.api_key_env or self._is_openai):
            raise HarnessError(
                f"the variable {name} is not set, so there is no key for {self.url}.",
                hint="Set it, or give the base_url of a server that needs no key.",
            )
        if not (key.isascii() and key.isprintable()):
            raise HarnessError(f"the variable {name} holds more than a key.", hint="Set it to the key alone.")
        return key or "none"

    @cached_property
    def _openai(self) -> "OpenAI":
        import openai

        headers: dict[str, Any] = {}
        if not self._ambient:
            custom = re.findall(r"^\s*([^:\n]+?)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""), re.M)
            headers = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom], openai.omit)
        headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
        return openai.OpenAI(
            api_key=self._key,
            base_url=self.url,
            timeout=self._config.timeout,
            max_retries=self._config.retries,
            default_headers=headers | {"Authorization": f"Bearer {self._key}"},
        )


def _error_text(body: object) -> str:
    if isinstance(body, dict):
        if body.get("error"):
            return _error_text(body["error"])
        if body.get("message"):
            code = body.get("code")
            return f"{body['message']} ({code})" if isinstance(code, str) else str(body["message"])
    return " ".join(str(body or "no reason given").split())
