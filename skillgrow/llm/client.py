"""The client that runners, judges and proposers share."""

import copy
import json
import logging
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

from skillgrow.config.model import ModelConfig
from skillgrow.errors import HarnessError
from skillgrow.files.hashing import digest
from skillgrow.files.text import read_text
from skillgrow.llm.connection import key_of
from skillgrow.llm.endpoint import Endpoint
from skillgrow.llm.faults import may_be_notice, notice_error
from skillgrow.llm.messages import Message, Reply, ToolSpec
from skillgrow.llm.quoting import clip
from skillgrow.llm.structured import Schema, parse
from skillgrow.records import Usage
from skillgrow.redaction import Redactor
from skillgrow.wording import phrase

Memo = Callable[[str, Callable[[], str]], str]
"""Given a request's hash and a function that makes the call, returns the stored or the new reply."""

AskAgent = Callable[[ModelConfig, str], tuple[str, Usage]]
"""Puts one prompt to an agent CLI."""

PING = "Reply with the one word: ready"
"""A request that any working model answers."""

_log = logging.getLogger(__name__)

_PACKAGED_PROMPTS = Path(__file__).with_name("prompts")
_REPAIRS = 2
_CHARACTERS_A_TOKEN = 2
_SMALLEST_REQUEST = 1_000


class ModelClient:
    """One model. A dead or refusing endpoint raises HarnessError; a poor reply never raises."""

    def __init__(
        self,
        config: ModelConfig,
        *,
        memo: Memo | None = None,
        prompts: Path | None = None,
        ask_agent: AskAgent | None = None,
        redactor: Redactor | None = None,
    ) -> None:
        self.config = config
        self.redactor = (redactor or Redactor()).including([key_of(config)])
        """Every request passes through it. It knows this model's key, which a tool may come across."""
        self.usage = Usage()
        """Everything so far. A reply from the memo counts once, so a resumed run knows its whole cost."""
        self._name = config.agent or config.name or "the model"
        self._memo = memo
        self._prompts = prompts
        self._ask_agent = ask_agent
        self._endpoint = Endpoint(config)
        self._counted: set[str] = set()
        self._true_answers: set[str] = set()
        """Replies that read like a provider's notice, from a model that was then seen to work."""
        self._lock = threading.Lock()

    @property
    def fingerprint(self) -> str:
        settings = self.config.model_dump(include={"name", "agent", "temperature", "max_tokens", "extra"})
        return digest(settings, self.config.base_url if self.config.agent else self._endpoint.url)

    @property
    def takes_tools(self) -> bool:
        """True until the endpoint declines them. One that ignores them in silence cannot be told apart."""
        return self._endpoint.takes_tools and not self.config.agent

    @property
    def room(self) -> int:
        """The characters that one request may hold, with space left for the reply."""
        return self.config.context * _CHARACTERS_A_TOKEN

    def fork(self) -> Self:
        """A client on the same connections that counts its own usage, from zero."""
        fork = copy.copy(self)
        fork.usage, fork._counted = Usage(), set()
        return fork

    def prompt(self, name: str) -> str:
        """The project's `prompts/<name>.md`, else the packaged one."""
        if self._prompts and (own := self._prompts / f"{name}.md").is_file():
            return read_text(own).strip()
        return read_text(_PACKAGED_PROMPTS / f"{name}.md").strip()

    def ping(self) -> Reply:
        """Make one harmless request, past the memo. A model that will not answer even that is broken."""
        reply = self._count(self._send([{"role": "user", "content": PING}]))
        if reply.problem not in {None, "truncated"}:
            raise HarnessError(
                phrase(
                    "{model} failed on a one-word test request: {why}.",
                    model=self._name,
                    why=reply.explanation,
                ),
                hint=phrase("Check the model's name and the server's log."),
            )
        if may_be_notice(reply.text):
            raise notice_error(self._name, reply.text)
        return reply

    def chat(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        on_text: Callable[[str], None] | None = None,
    ) -> Reply:
        """The next message, streamed to `on_text` if that is given. An empty one is asked for once more."""
        messages = self.redactor.hide(messages)

        def call() -> Reply:
            first = self._call(messages, tools=tools, on_text=on_text)
            if first.problem != "empty":
                return first
            second = self._call(messages, tools=tools, on_text=on_text)
            return second.model_copy(update={"usage": first.usage + second.usage})

        return self._once([messages, [tool.model_dump() for tool in tools]], call)

    def structured(
        self, system: str, user: str | Callable[[int], str], schema: type[Schema], *, salt: object = None
    ) -> Schema | None:
        """A reply that fits the schema, or None, with a warning, if the model cannot be brought to give one.

        A `user` that is a function writes the request in about so many characters, and is called again
        with half of them when the context overflows. A new `salt` asks afresh what the memo already holds.
        """
        shape = schema.model_json_schema()
        system += f"\n\nReply with one JSON object that fits this schema:\n{json.dumps(shape)}"
        size = self.room
        repair: list[Message] = []
        repairs = 0
        while True:
            request = user if isinstance(user, str) else user(size)
            messages = [{"role": "system", "content": system}, {"role": "user", "content": request}, *repair]
            reply = self._json(messages, shape, [salt, repairs])
            if reply.is_too_long and not isinstance(user, str) and size > _SMALLEST_REQUEST:
                size = min(size, len(request)) // 2
                continue
            try:
                return parse(reply.text, schema)
            except ValueError as error:
                complaint = reply.explanation or str(error)
            if reply.is_too_long or reply.problem in {"refused", "filtered"} or repairs == _REPAIRS:
                _log.warning("No usable reply from %s: %s.", self._name, complaint)
                return None
            repairs += 1
            repair = [
                {"role": "assistant", "content": clip(reply.text.strip(), size // 8) or "(nothing)"},
                {"role": "user", "content": f"That cannot be used: {complaint}. Send short JSON, alone."},
            ]

    def _json(self, messages: Sequence[Message], schema: dict[str, Any], salt: object) -> Reply:
        messages = self.redactor.hide(messages)
        return self._once([messages, salt], lambda: self._call(messages, schema=schema))

    def _once(self, request: object, call: Callable[[], Reply]) -> Reply:
        if self._memo is None:
            return self._count(call())
        key = digest(self.fingerprint, request)
        paid: list[Reply] = []

        def pay() -> str:
            paid.append(call())
            return paid[-1].model_dump_json()

        reply = Reply.model_validate_json(self._memo(key, pay))
        with self._lock:
            if paid or key not in self._counted:
                self._counted.add(key)
                self.usage += reply.usage
        return reply

    def _count(self, reply: Reply) -> Reply:
        with self._lock:
            self.usage += reply.usage
        return reply

    def _call(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[ToolSpec] = (),
        schema: dict[str, Any] | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply:
        reply = self._send(messages, tools, schema, on_text)
        is_plain_text = not reply.tool_calls and not reply.text.lstrip().startswith(("{", "```"))
        if is_plain_text and may_be_notice(reply.text) and reply.text not in self._true_answers:
            self.ping()
            self._true_answers.add(reply.text)
        return reply

    def _send(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        schema: dict[str, Any] | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply:
        if self.config.agent:
            reply = self._call_agent(messages)
            if on_text:
                on_text(reply.text)
            return reply
        if schema is not None:
            return self._endpoint.json(messages, schema)
        return self._endpoint.chat(messages, tools, on_text)

    def _call_agent(self, messages: Sequence[Message]) -> Reply:
        if self._ask_agent is None:
            raise HarnessError(
                phrase("the agent {agent} cannot answer here.", agent=self.config.agent),
                hint=phrase("Give this model a base_url."),
            )
        prompt = "\n\n".join(f"# {message['role'].title()}\n\n{message['content']}" for message in messages)
        text, usage = self._ask_agent(self.config, prompt)
        return Reply(text=text, usage=usage, problem=None if text.strip() else "empty")
