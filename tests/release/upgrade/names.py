"""Run by either version's Python: prints the public names, each with what it must be given."""

import inspect
import json
import pkgutil
import sys
from importlib import import_module

from skillgrow import records

MODULES = [
    *("skillgrow", "skillgrow.errors", "skillgrow.protocols", "skillgrow.terminal", "skillgrow.records"),
    *(module.name for module in pkgutil.iter_modules(records.__path__, "skillgrow.records.")),
    "skillgrow.evolution.api",
]


def demands(thing):
    """The arguments with no default, and the methods that a subclass has to write."""
    needed = {f"{method}()" for method in getattr(thing, "__abstractmethods__", ())}
    for each in inspect.signature(thing).parameters.values():
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            needed.add(each.name)
    return sorted(needed)


def names():
    for module in map(import_module, MODULES):
        own = [
            key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__
        ]
        for key in getattr(module, "__all__", own):
            if not key.startswith("_"):
                thing = getattr(module, key)
                is_called = inspect.isfunction(thing) or inspect.isclass(thing)
                yield f"{module.__name__}.{key}", demands(thing) if is_called else []


if __name__ == "__main__":
    json.dump(dict(names()), sys.stdout)
