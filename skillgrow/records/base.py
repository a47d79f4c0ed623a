"""What every record has in common."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainSerializer, SerializationInfo, ValidationInfo, WrapValidator

from skillgrow.wording import Phrase, from_stored, to_stored

STORED = "stored"
"""The pydantic context in which the store writes and reads records. Only there does a Phrase keep its key."""


def _read_sentence(value: Any, as_text: Callable[[Any], str], info: ValidationInfo) -> Any:
    if isinstance(value, dict) and info.context == STORED:
        return from_stored(value)
    return value if isinstance(value, Phrase) else as_text(value)


def _write_sentence(value: str, info: SerializationInfo):  # type: ignore[no-untyped-def]
    # With no return type declared, pydantic leaves the field a string in the published schemas.
    return to_stored(value) if info.context == STORED else str.__str__(value)


Sentence = Annotated[str, WrapValidator(_read_sentence), PlainSerializer(_write_sentence)]
"""Text that may be a Phrase. Public JSON holds it as English text."""


class Record(BaseModel):
    """Immutable, strict about unknown keys, and stored as JSON."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
        ser_json_inf_nan="constants",
        use_attribute_docstrings=True,
    )
