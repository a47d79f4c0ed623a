"""Turning what a person wrote into a pydantic model, or into a message that they can act on."""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from skillgrow.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], data: Any, source: Path | str, place: str = "") -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key also makes the right one "missing"; the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        keys = [str(key) for key in first["loc"]]
        if first["type"] == "extra_forbidden":
            cause, hint = f'unknown key "{".".join(keys)}".', suggest(keys[-1], _keys_at(model, keys[:-1]))
        else:
            message = first["msg"].removeprefix("Value error, ").rstrip(".")
            cause = f'"{".".join(keys)}": {message}.' if keys else f"{message}."
            hint = "Correct it and run the command again."
        raise InputError(cause, file=source, place=place, hint=hint) from error


def suggest(word: str, known: Iterable[str]) -> str:
    """A next step for a name that does not exist: the nearest one, or else the choices."""
    names = sorted(known)
    if close := difflib.get_close_matches(word.lower(), names, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"Choose from: {', '.join(names)}." if names else "Remove it."


def _keys_at(model: type[BaseModel], path: list[str]) -> list[str]:
    for key in path:
        if field := model.model_fields.get(key):
            model = _model_in(field.annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
