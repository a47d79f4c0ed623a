"""surface.txt records what is public. A line may be added to it, but never changed or removed."""

import dataclasses
import importlib
import inspect
from pathlib import Path
from typing import get_args

import typer
from pydantic import BaseModel

from skillgrow import errors, kit, records
from skillgrow.cli.app import _build
from skillgrow.config.project import ProjectConfig

RECORDED = Path(__file__).with_name("surface.txt")
MODULES = ("skillgrow", "skillgrow.errors", "skillgrow.protocols", "skillgrow.records", "skillgrow.terminal")


def commands(command, name):
    yield name
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for position, argument in enumerate(arguments, 1):
        yield f"{name} <{position}: {argument.name}>"
    for option in (parameter for parameter in command.params if parameter not in arguments):
        yield from (f"{name} {flag}" for flag in (*option.opts, *option.secondary_opts))
    for word, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{name} {word}")


def settings(annotation, prefix):
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        for key, field in annotation.model_fields.items():
            yield f"{prefix}{key}"
            yield from settings(field.annotation, f"{prefix}{key}.")
    for inner in get_args(annotation):
        yield from settings(inner, prefix)


def parameters(function, name):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{position}: "
        if parameter.name != "self":
            yield f"{name}({place}{parameter.name}{'=' * (parameter.default is not parameter.empty)})"


def members(thing, name):
    yield name
    if inspect.isfunction(thing):
        yield from parameters(thing, name)
    elif inspect.isclass(thing):
        fields = getattr(thing, "model_fields", {})
        if dataclasses.is_dataclass(thing):
            fields = [field.name for field in dataclasses.fields(thing)]
        yield from (f"{name}.{field}" for field in fields)
        for key, value in vars(thing).items():
            called = key == "__call__" or (key == "__init__" and issubclass(thing, Exception))
            if called or not key.startswith(("_", "model_")):
                yield from members(value, f"{name}.{key}")


def python_names(name):
    module = importlib.import_module(name)
    own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == name]
    for key in getattr(module, "__all__", own):
        if name == "skillgrow" and key in (*vars(records), *vars(errors)):
            yield f"{name}.{key}"
        elif not key.startswith("_"):
            yield from members(getattr(module, key), f"{name}.{key}")


def kit_names():
    """Most of its classes are recorded in full under the modules above."""
    for key in kit.__all__:
        thing, name = getattr(kit, key), f"skillgrow.kit.{key}"
        yield from members(thing, name) if inspect.isfunction(thing) else [name]


def surface():
    return {
        *commands(typer.main.get_command(_build("")), "$ skillgrow"),
        *settings(ProjectConfig, "skillgrow.toml: "),
        *kit_names(),
        *(line for module in MODULES for line in python_names(module)),
    }


def test_nothing_public_has_gone():
    assert set(RECORDED.read_text().splitlines()) - surface() == set()


def test_whatever_is_public_is_recorded():
    added = "\n".join(sorted(surface() - set(RECORDED.read_text().splitlines())))
    assert not added, f"Make these private, or add them to surface.txt for good:\n{added}"
