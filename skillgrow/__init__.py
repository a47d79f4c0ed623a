"""SkillGrow turns an Agent Skill's failures into its next version, and shows that it is better."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skillgrow.api import Result, compare, evolve
    from skillgrow.errors import HarnessError, InputError
    from skillgrow.records import Case, Check, Diagnosis, Output, Patch, Task

__all__ = [
    "Case",
    "Check",
    "Diagnosis",
    "HarnessError",
    "InputError",
    "Output",
    "Patch",
    "Result",
    "Task",
    "compare",
    "evolve",
]
_HOMES = {
    "Result": "api",
    "compare": "api",
    "evolve": "api",
    "HarnessError": "errors",
    "InputError": "errors",
}


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"skillgrow.{_HOMES.get(name, 'records')}"), name)
