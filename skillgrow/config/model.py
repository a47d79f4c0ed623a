"""The `[models.*]` tables."""

import re
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from skillgrow.records import Record


class ModelConfig(Record):
    """A model behind an OpenAI-compatible endpoint, or behind an agent CLI."""

    name: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    """The environment variable that holds the key. The key itself is never written anywhere."""
    agent: str | None = None
    """An agent CLI that answers instead of an endpoint."""
    timeout: float = Field(default=120, gt=0)
    retries: int = Field(default=3, ge=0)
    """Further tries after a rate limit, a server error or a timeout."""
    temperature: float | None = Field(default=None, ge=0)
    max_tokens: int | None = Field(default=None, gt=0)
    """The longest reply."""
    context: int = Field(default=32_000, ge=1_000)
    """The tokens that a judge or proposer may fill. Less is sent if the endpoint finds it too long."""
    input_price: float = Field(default=0, ge=0)
    """US dollars for a million tokens."""
    output_price: float = Field(default=0, ge=0)
    extra: dict[str, JsonValue] = Field(default_factory=dict)
    """Further fields for every request, such as `reasoning_effort`."""

    @field_validator("base_url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in {"http", "https"} or not parts.hostname or parts.port == 0:
            raise ValueError("give a whole address, such as http://127.0.0.1:8080/v1")
        if parts.username or parts.password:
            raise ValueError("the address is recorded, so it must hold no login; use api_key_env")
        return url.rstrip("/").removesuffix("/chat/completions")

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

    def cost(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


class ModelsConfig(Record):
    """One model for each role. A role without its own uses `default`."""

    default: ModelConfig | None = None
    run: ModelConfig | None = None
    judge: ModelConfig | None = None
    propose: ModelConfig | None = None
