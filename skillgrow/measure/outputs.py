"""Keeping an odd output from harming more than its own case: broken characters, and great length."""

from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from skillgrow import limits
from skillgrow.records import Output

_Value = TypeVar("_Value")

_HELD_CHARACTERS = 200_000
_HELD_FILE_BYTES = 8 * limits.MB
_CLIPPED_FILE_BYTES = 16_000


def well_formed(value: _Value) -> _Value:
    """Data or records with U+FFFD for each half of a character, which could be neither stored nor printed."""
    try:
        to_json(value)
    except ValueError:
        return _mended(value)  # type: ignore[no-any-return]
    return value


def _mended(value: Any) -> Any:
    if isinstance(value, str):
        mended = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return value if mended == value else mended
    if isinstance(value, dict):
        return {_mended(key): _mended(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_mended, value))
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: _mended(item) for name, item in value})
    return value


def clipped(output: Output) -> Output:
    """What is held in memory once an output is graded: of long texts and large files, the two ends.

    The store keeps the whole, and any new grading reads it from there.
    """
    files, room = dict(output.files), _HELD_FILE_BYTES
    for name in sorted(files, key=lambda name: len(files[name])):
        room -= len(files[name])
        if room < 0 and len(content := files[name]) > _CLIPPED_FILE_BYTES:
            half = _CLIPPED_FILE_BYTES // 2
            files[name] = (
                content[:half]
                + b"\n[... %d bytes left out ...]\n" % (len(content) - 2 * half)
                + content[-half:]
            )
    changes = {"value": _clipped_value(output.value), "log": _clipped_text(output.log), "files": files}
    if output.trajectory:
        steps = tuple(
            step.model_copy(update={"text": _clipped_text(step.text)}) for step in output.trajectory.steps
        )
        changes["trajectory"] = output.trajectory.model_copy(update={"steps": steps})
    return output.model_copy(update=changes)


def _clipped_value(value: Any) -> Any:
    """Structured data keeps its shape, since a scenario's judge and view read it."""
    if isinstance(value, dict):
        return {key: _clipped_text(item) for key, item in value.items()}
    return _clipped_text(value)


def _clipped_text(text: Any) -> Any:
    if not isinstance(text, str) or len(text) <= _HELD_CHARACTERS:
        return text
    half = _HELD_CHARACTERS // 2
    return f"{text[:half]}\n[... {len(text) - 2 * half:,} characters left out ...]\n{text[-half:]}"
