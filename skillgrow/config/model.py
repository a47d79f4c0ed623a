"""The `[models.*]` tables."""

from pydantic import Field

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


class ModelsConfig(Record):
    """One model for each role. A role without its own uses `default`."""

    default: ModelConfig | None = None
    run: ModelConfig | None = None
    judge: ModelConfig | None = None
    propose: ModelConfig | None = None
