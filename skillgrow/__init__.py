"""SkillGrow turns an Agent Skill's failures into its next version, and shows that it is better."""

from typing import TYPE_CHECKING

from skillgrow.lazy import lazy_names

if TYPE_CHECKING:
    from skillgrow.api import Result, compare, evolve
    from skillgrow.errors import HarnessError, InputError
    from skillgrow.records import Case, Check, Diagnosis, Output, Patch, Task
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "api": "Result compare evolve",
            "errors": "HarnessError InputError",
            "records": "Case Check Diagnosis Output Patch Task",
        },
    )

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
