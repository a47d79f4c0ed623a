"""The base of the replies that judges, graders and proposers ask a model for."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

_LANGUAGES = {"en": "English", "zh": "Simplified Chinese"}


def in_language(prompt: str, language: str | None, fields: str) -> str:
    """The prompt, asking for the fields that people read in the project's language, if it has one."""
    return f"{prompt}\n\nWrite {fields} in {_LANGUAGES[language]}." if language else prompt


def _require_everything(schema: dict[str, Any]) -> None:
    schema.pop("title", None)
    schema.pop("description", None)
    schema["required"] = list(schema["properties"])
    for field in schema["properties"].values():
        field.pop("title", None)
        field.pop("default", None)


class Form(BaseModel):
    """The schema requires every field, since a small model skips whatever it may.

    A reply can still leave out a field that has a default.
    """

    model_config = ConfigDict(json_schema_extra=_require_everything)


def one_of(options: Iterable[str]) -> Any:
    """The type of a text field whose schema offers these options. The caller deals with any other reply."""
    return Annotated[str, WithJsonSchema({"type": "string", "enum": list(options)})]


def at_most(items: int, item: Any) -> Any:
    """The type of a list whose schema stops a model that would go on repeating itself."""
    return Annotated[list[item], Field(json_schema_extra={"maxItems": items})]
