"""Turning what a person wrote into a pydantic model, or into a message that they can act on."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from skillgrow.errors import InputError
from skillgrow.wording import phrase

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], data: Any, source: Path | str, place: str = "") -> Model:
    cause: str
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key also makes the right one "missing"; the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        keys, known = _locate(model, first["loc"])
        if first["type"] == "extra_forbidden":
            cause, hint = phrase('unknown key "{key}".', key=".".join(keys)), suggest(keys[-1], known)
        else:
            message = first["msg"].removeprefix("Value error, ").rstrip(".")
            cause = f'"{".".join(keys)}": {message}.' if keys else f"{message}."
            hint = phrase("Correct it and run the command again.")
        raise InputError(cause, file=source, place=place, hint=hint) from error


def suggest(word: str, known: Iterable[str]) -> str:
    """A next step for a name that does not exist: the nearest one, or else the choices."""
    names = sorted(known)
    if close := difflib.get_close_matches(word.lower(), names, n=1):
        return phrase('Did you mean "{name}"?', name=close[0])
    return phrase("Choose from: {names}.", names=", ".join(names)) if names else phrase("Remove it.")


def _locate(model: type[BaseModel], location: Sequence[object]) -> tuple[list[str], list[str]]:
    """An error's location as the keys that were typed, and the keys that are known at its end."""
    models, typed = [model], []
    for key in map(str, location[:-1]):
        # pydantic puts a union's `type` into the location, though nobody typed it as a key.
        tagged = [
            m
            for m in models
            if "type" in m.model_fields and key in get_args(m.model_fields["type"].annotation)
        ]
        if tagged and len(models) > 1:
            models = tagged
            continue
        typed.append(key)
        if field := models[0].model_fields.get(key):
            models = list(_models_in(field.annotation)) or models
    known = [field.alias or name for name, field in models[0].model_fields.items()]
    return [*typed, *map(str, location[-1:])], known


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
