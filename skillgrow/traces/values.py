"""Taking values from records that promise nothing: a value of the wrong type counts as absent."""

import json
import math
from typing import Any

Json = dict[str, Any]

_RANDOM_ID_CHARS = 8
_MEDIA = ("image", "input_image", "image_url", "document", "input_audio", "file")


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def word(value: Any) -> str:
    """A name or an id."""
    return value if isinstance(value, str) else str(value) if isinstance(value, int) else ""


def random_id(value: Any) -> str:
    """An id that is long enough to be found again in another session only if it was copied there."""
    return word(value) if len(word(value)) >= _RANDOM_ID_CHARS else ""


def number(value: Any) -> float | None:
    try:
        result = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return result if math.isfinite(result) else None


def first(record: Json, *keys: str) -> Any:
    """The value under the first of several spellings of a key."""
    for key in keys:
        if (value := record.get(key)) is not None:
            return value
    return None


def decoded(value: Any) -> Any:
    """The object or list that a string holds as JSON. Anything else is returned as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def text_of(content: Any) -> str:
    """The text of a message's content: a string, a block, a list of blocks, or plain data."""
    if isinstance(content, str):
        return content
    if isinstance(content, list) and all(isinstance(block, str | dict) for block in content):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        if isinstance(content.get("text"), str):
            return str(content["text"])
        if content.get("type") in _MEDIA:
            return f"[{content['type']}]"
        if isinstance(content.get("content"), list):
            return text_of(content["content"])
    return "" if content is None else json.dumps(content, ensure_ascii=False)
