"""Scenarios, found through entry points and loaded on use."""

from importlib.metadata import entry_points

from skillgrow.errors import InputError
from skillgrow.files.validation import suggest
from skillgrow.protocols import Scenario

_GROUP = "skillgrow.scenarios"


def scenario_names() -> list[str]:
    return sorted(entry_points(group=_GROUP).names)


def scenario_class(name: str) -> type[Scenario]:
    for entry in entry_points(group=_GROUP, name=name):
        loaded: type[Scenario] = entry.load()
        return loaded
    raise InputError(f'no scenario "{name}" is installed.', hint=suggest(name, scenario_names()))
