"""One OpenAI-compatible endpoint. What it supports is learnt from its refusals, and remembered.

A declined JSON schema becomes JSON mode, and then a plain request. Tools that are declined beside reasoning
go to the Responses API or, where there is none, are sent with reasoning off and a warning. Where tools are
declined outright, the skill runs as one turn without them. Reasoning goes back to the provider unchanged.
"""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from time import sleep

from skillgrow.config.model import ModelConfig
from skillgrow.errors import HarnessError
from skillgrow.llm import completions, responses
from skillgrow.llm.connection import Connection
from skillgrow.llm.cuts import was_cut
from skillgrow.llm.faults import ProviderFault, error_text
from skillgrow.llm.messages import CUT_HINT, Json, Message, Reply, ToolSpec
from skillgrow.llm.quoting import clip
from skillgrow.wording import phrase

_log = logging.getLogger(__name__)

_NO_TOOLS = re.compile(r"not support (tools|function)|tool choice requires|requires --jinja", re.IGNORECASE)
_WANTS_RESPONSES = re.compile(r"v1/responses|responses (api|endpoint)|not a chat model", re.IGNORECASE)
_ABOUT_FORMAT = re.compile(r"response.format|schema|grammar", re.IGNORECASE)
# Fields that we add of our own accord, by the words with which a server refuses them.
_DISPENSABLE = {"stream_options": "stream_options", "include": "encrypted"}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 8
_HINTS = {
    401: phrase("Name the variable that holds a valid key as api_key_env."),
    402: phrase("Add credit to the account, then run the command again."),
    403: phrase("Check that the key named by api_key_env may use this model."),
    404: phrase("Check the model's name and base_url, which often ends in /v1, or on Azure in /openai/v1."),
    429: phrase("Wait for the quota or use fewer workers, then run the command again."),
}
_OTHER_HINT = phrase("Check the model's settings and the server, then run the command again.")


@dataclass(frozen=True)
class _Dialect:
    """How this endpoint wants to be asked."""

    responses: bool
    max_completion_tokens: bool
    tools: bool = True
    reasoning_with_tools: bool = True
    formats_declined: int = 0
    fields_declined: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Question:
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    formats: Sequence[Json] = ()
    """The ways to ask for JSON, best first."""
    on_text: Callable[[str], None] | None = None


class Endpoint:
    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self._connection = Connection(config)
        self._dialect = _Dialect(config.api == "responses", self._connection.is_openai)
        self.url = self._connection.url

    @property
    def takes_tools(self) -> bool:
        return self._dialect.tools

    def chat(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], on_text: Callable[[str], None] | None
    ) -> Reply:
        return self._ask(_Question(messages, tools=tools, on_text=on_text))

    def json(self, messages: Sequence[Message], schema: Json) -> Reply:
        """Ask under a JSON schema, else in JSON mode, else plainly."""
        with_schema = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        return self._ask(_Question(messages, formats=[with_schema, {"type": "json_object"}]))

    def _ask(self, question: _Question) -> Reply:
        dialect, learnt, retries = self._dialect, False, 0
        while True:
            try:
                reply = self._send(question, dialect)
            except ProviderFault as fault:
                if fault.problem:
                    return Reply(problem=fault.problem)
                if better := self._adapted(dialect, question, fault):
                    dialect, learnt = better, True
                elif fault.late and fault.may_pass and retries < self._config.retries:
                    sleep(min(_FIRST_PAUSE * 2**retries, _LONGEST_PAUSE))
                    retries += 1
                else:
                    raise self._broken(fault) from None
            else:
                if learnt:
                    self._adopt(dialect)
                return self._marked_if_cut(question, reply)

    def _send(self, question: _Question, dialect: _Dialect) -> Reply:
        api = responses if dialect.responses else completions
        tools = question.tools if dialect.tools else ()
        form = next(iter(question.formats[dialect.formats_declined :]), None)
        body = api.request(self._config, question.messages, tools, form, question.on_text is not None)
        body = {key: value for key, value in body.items() if key not in dialect.fields_declined}
        if dialect.max_completion_tokens and "max_tokens" in body:
            body.setdefault("max_completion_tokens", body.pop("max_tokens"))
        if tools and not dialect.reasoning_with_tools:
            body["reasoning_effort"] = "none"

        def show(text: str) -> None:
            if question.on_text:
                question.on_text(self._connection.redactor.hide(text))

        answer = None
        try:
            answer = self._connection.post(api.PATH, body, lambda events: api.join(events, show))
            reply: Reply = api.read(answer, self._config)
        except (AttributeError, LookupError, TypeError, ValueError):
            said = clip(error_text(answer), 300)
            raise HarnessError(
                phrase("{url} did not answer with a chat completion: {said}", url=self.url, said=said),
                hint=_HINTS[404],
            ) from None
        return reply

    def _adapted(self, dialect: _Dialect, question: _Question, fault: ProviderFault) -> _Dialect | None:
        """Another way to ask, which this refusal suggests. Each is tried at most once."""
        said, config = fault.said, self._config
        may_switch = config.api is None and dialect.reasoning_with_tools
        if not dialect.responses and may_switch and _WANTS_RESPONSES.search(said):
            return replace(dialect, responses=True)
        lacks_responses = dialect.responses and may_switch and fault.status in {404, 405}
        if lacks_responses and question.tools and "reasoning_effort" not in config.extra:
            return replace(dialect, responses=False, reasoning_with_tools=False)
        if "max_completion_tokens" in said and not dialect.max_completion_tokens:
            return replace(dialect, max_completion_tokens=True)
        declined = {field for field, word in _DISPENSABLE.items() if word in said.lower()}
        if declined - dialect.fields_declined:
            return replace(dialect, fields_declined=dialect.fields_declined | declined)
        if question.tools and dialect.tools and _NO_TOOLS.search(said):
            return replace(dialect, tools=False)
        may_be_format = fault.status in {400, 422} or _ABOUT_FORMAT.search(said)
        if may_be_format and dialect.formats_declined < len(question.formats):
            return replace(dialect, formats_declined=dialect.formats_declined + 1)
        return None

    def _adopt(self, dialect: _Dialect) -> None:
        self._dialect = dialect
        if not dialect.tools:
            _warn_once(f"{self._config.name} takes no tools, so it answers without them.")
        if not dialect.reasoning_with_tools:
            _warn_once(
                f"{self.url} has no Responses API, so {self._config.name} uses tools with reasoning off."
            )

    def _marked_if_cut(self, question: _Question, reply: Reply) -> Reply:
        cut = was_cut(question.messages, reply.usage.input_tokens, local=self._config.is_local)
        if cut != "no":
            _warn_once(f"{self.url} seems to cut long prompts to fit its context length. {CUT_HINT}")
        return Reply(problem="cut", usage=reply.usage) if cut == "yes" else reply

    def _broken(self, fault: ProviderFault) -> HarnessError:
        said = clip(fault.said, 300)
        if fault.late:
            cause = phrase("{url} failed while it answered: {said}", url=self.url, said=said)
        else:
            cause = phrase("{url} answered {status}: {said}", url=self.url, status=fault.status, said=said)
        return HarnessError(cause, hint=_HINTS.get(fault.status, _OTHER_HINT))


@cache
def _warn_once(text: str) -> None:
    _log.warning("%s", text)
