"""A skill executed by a Python function of the user's."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import to_jsonable_python

from skillgrow.protocols import Concurrency
from skillgrow.records import Output, Task
from skillgrow.runners.user_code import function_fingerprint
from skillgrow.wording import phrase


@dataclass(frozen=True)
class FunctionRunner:
    """The function returns an Output, or any value that can be written as JSON."""

    function: Callable[[Path, Task], object]
    deterministic: bool = False
    concurrency: Concurrency = "threads"

    @property
    def fingerprint(self) -> str:
        return function_fingerprint(self.function)

    def __call__(self, skill: Path, task: Task) -> Output:
        value = self.function(skill, task)
        if isinstance(value, Output):
            return value
        try:
            return Output(value=to_jsonable_python(value, fallback=_plain))
        except ValueError as error:  # Such as bytes that are not text, or a list that holds itself.
            why = str(error).splitlines()[0]
            return Output(failure=phrase("its result cannot be written as JSON ({cause})", cause=why))


def _plain(value: object) -> object:
    """NumPy's scalars and arrays as Python's own. Anything else unknown becomes its text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
