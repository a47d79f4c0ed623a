"""A case, and the part of it that a runner may see."""

import re
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import Field, JsonValue, model_validator

from skillgrow.records.base import Record

Split = Literal["train", "holdout"]
ExpectationType = Literal[
    "equals",
    "contains",
    "regex",
    "number",
    "json_schema",
    "json_path",
    "file_exists",
    "exit_code",
    "command",
    "python",
    "rubric",
]


class Expectation(Record):
    """One thing to check in an output. `{contains: x}` is short for `{type: contains, value: x}`."""

    type: ExpectationType
    value: JsonValue = None
    id: str | None = None
    path: str | None = None
    """A JSONPath that selects the part of the output to check."""
    file: str | None = None
    """Check this output file, not the output's value."""
    tolerance: float = Field(default=0, ge=0)
    relative_tolerance: float = Field(default=0, ge=0)
    ignore_case: bool = False
    negate: bool = False
    weight: float = Field(default=1, gt=0)
    required: bool = False
    """No candidate may break it, whatever else it gains."""

    @property
    def json_path(self) -> str | None:
        """`{json_path: $.a}` names its path as its value."""
        return str(self.value) if self.type == "json_path" and self.path is None else self.path

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"type": "rubric", "value": data}
        if isinstance(data, dict) and "type" not in data:
            for name in get_args(ExpectationType):
                if name in data:
                    return {"type": name, "value": data[name]} | {k: v for k, v in data.items() if k != name}
        return data

    @model_validator(mode="after")
    def _check_value(self) -> Self:
        value = self.value
        if self.type == "command" and not (isinstance(value, list) and value):
            raise ValueError('a command is a list of arguments, such as ["pytest", "-q"]')
        if self.type == "number" and not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", str(value)):
            raise ValueError(f"{value!r} is not a plain number")
        needs_value = self.type not in ("equals", "exit_code") and not (self.path or self.file)
        if value in (None, "", []) and (needs_value or self.type in ("contains", "regex", "rubric")):
            raise ValueError(f"{self.type} needs a value")
        return self


class Task(Record):
    """What a runner is given. It never holds the answer."""

    id: str
    input: JsonValue = None
    files: tuple[Path, ...] = ()
    companions: tuple[Path, ...] = ()
    """Folders of other skills that the agent should have beside this one."""
    discover: bool = False
    """The agent must choose the skill by its description. Otherwise it is told to use it."""


class Case(Record):
    """One task for a skill, with what a good output looks like."""

    id: str = Field(min_length=1, coerce_numbers_to_str=True)
    input: JsonValue = None
    files: tuple[Path, ...] = ()
    companions: tuple[Path, ...] = ()
    expected: JsonValue = None
    """The right answer. A scenario gives it its own shape; otherwise the output must equal it."""
    checks: tuple[Expectation, ...] = ()
    should_trigger: bool | None = None
    expect_error: str | None = None
    """The input should be refused, with a message that contains this text."""
    group: str | None = Field(default=None, coerce_numbers_to_str=True)
    """Cases of one group share a split, and count as one unit in the gate's test."""
    critical: bool = False
    tags: tuple[str, ...] = ()
    split: Split | None = None
    draft: bool = False
    """Not confirmed by a person yet, so it is never run and never counts in a gate."""
    trace: str | None = None
    """The id of the trajectory that the case was made from."""

    @property
    def unit(self) -> str:
        return self.group or self.id

    @property
    def task(self) -> Task:
        return Task(
            id=self.id,
            input=self.input,
            files=self.files,
            companions=self.companions,
            discover=self.should_trigger is not None,
        )


class Unreadable(Record):
    """A case that could not be loaded. It is reported as an `error`, and the others still run."""

    id: str
    message: str


class CaseSet(Record):
    cases: tuple[Case, ...] = ()
    unreadable: tuple[Unreadable, ...] = ()
