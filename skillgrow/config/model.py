"""The `[models.*]` tables."""

import os
import re
from typing import Any, Literal, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from skillgrow.records import Record

_OPENAI_URL = "https://api.openai.com/v1"
_THIS_MACHINE = ("localhost", "127.0.0.1", "0.0.0.0", "::1")
_KEY_PARAMETER = re.compile("key|token", re.IGNORECASE)


class ModelConfig(Record):
    """A model behind an OpenAI-compatible endpoint, or behind an agent CLI."""

    name: str = ""
    """The model, as the endpoint names it."""
    base_url: str | None = None
    """Unset: `OPENAI_BASE_URL`, or else OpenAI."""
    api_key_env: str | None = None
    """The variable that holds the key. Without it, only OpenAI is sent a key, `OPENAI_API_KEY`."""
    api: Literal["chat", "responses"] | None = None
    """`"chat"` or `"responses"`. Unset: chat completions, until the model asks for Responses."""
    agent: str | None = None
    """`"claude-code"` or `"codex"`, to answer in place of an endpoint."""
    timeout: float = Field(default=120, gt=0)
    """Seconds for one request."""
    retries: int = Field(default=3, ge=0)
    """Further tries after a rate limit, a server error or a timeout."""
    temperature: float | None = Field(default=None, ge=0)
    """Unset: the server's."""
    max_tokens: int | None = Field(default=None, gt=0)
    """The longest reply. Set it for a small model, which may not stop by itself."""
    context: int = Field(default=32_000, ge=1_000)
    """The tokens that a judge, proposer or grader may fill."""
    input_price: float | None = Field(default=None, ge=0)
    """US dollars for a million tokens."""
    output_price: float | None = Field(default=None, ge=0)
    """The same, for output."""
    cached_input_price: float | None = Field(default=None, ge=0)
    """The same, for cached input. Unset: a tenth of `input_price`."""
    extra: dict[str, JsonValue] = Field(default_factory=dict)
    """More fields for every request, such as `{reasoning_effort = "low"}`."""

    @model_validator(mode="before")
    @classmethod
    def _api_from_url(cls, data: Any) -> Any:
        """An address that is pasted whole says which API it serves."""
        url = str(data.get("base_url")) if isinstance(data, dict) else ""
        return (
            {"api": "responses"} | data if url.partition("?")[0].rstrip("/").endswith("/responses") else data
        )

    @field_validator("base_url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in {"http", "https"} or not parts.hostname or parts.port == 0:
            raise ValueError("give a whole address, such as http://127.0.0.1:8080/v1")
        has_key = any(_KEY_PARAMETER.search(name) for name, _ in parse_qsl(parts.query))
        if parts.username or parts.password or has_key:
            raise ValueError("the address is recorded, so it must hold no login; use api_key_env")
        path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
        return parts._replace(path=path, fragment="").geturl()

    @field_validator("api_key_env")
    @classmethod
    def _check_variable(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", name):
            raise ValueError("give the name of an environment variable, such as MY_API_KEY, and not the key")
        return name

    @model_validator(mode="after")
    def _check_named(self) -> Self:
        if not (self.name or self.agent or self.base_url):
            raise ValueError("give the model's name, or an agent")
        return self

    @property
    def url(self) -> str:
        """The endpoint's address. An agent CLI has its own default."""
        return self.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in _THIS_MACHINE

    @property
    def has_prices(self) -> bool:
        return self.input_price is not None or self.output_price is not None

    @property
    def billed(self) -> bool:
        """Whether a request may cost money, at a known price or not."""
        if self.has_prices:
            return bool(self.input_price or self.output_price)
        has_key = self.api_key_env or (self.base_url is None and os.environ.get("OPENAI_API_KEY"))
        return bool(self.agent or has_key or not self.is_local)


class ModelsConfig(Record):
    """One model for each role. A role without its own uses `default`."""

    default: ModelConfig | None = None
    run: ModelConfig | None = None
    judge: ModelConfig | None = None
    propose: ModelConfig | None = None
