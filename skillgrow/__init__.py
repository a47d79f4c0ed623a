"""SkillGrow turns an Agent Skill's failures into its next version, and shows that it is better."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skillgrow.api import Result, evolve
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
    "evolve",
]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "api" if name in ("Result", "evolve") else "errors" if "Error" in name else "records"
    return getattr(import_module(f"skillgrow.{module}"), name)
