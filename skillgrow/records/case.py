"""A case, and the part of it that a runner may see."""

import re
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, Self, get_args

from pydantic import Field, JsonValue, field_validator, model_validator

from skillgrow.records.base import Record, Sentence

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
    "shell",
    "code",
    "tool_called",
    "max_tool_calls",
    "rubric",
]


class ShellCheck(Record):
    """The value of a `shell` check. Text alone is short for `{run: TEXT}`."""

    run: str = Field(min_length=1)
    """It runs in a copy of the execution's folder, whose path replaces `{folder}`."""
    exit_code: int | None = 0
    """None accepts any."""
    stdout: tuple[str, ...] = ()
    """Patterns that must each match what it prints."""
    stderr: tuple[str, ...] = ()
    readable: tuple[Path, ...] = ()
    """The suite's own scripts that the command names."""

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, data: Any) -> Any:
        return {"run": data} if isinstance(data, str) else data


class CodeCheck(Record):
    """The value of a `code` check. Text alone is a Python expression."""

    language: Literal["python", "javascript"] = "python"
    source: str = ""
    """An expression, or the body of a function of `output` and `context`."""
    file: Path | None = None
    """In place of `source`: a file that defines such a function."""
    function: str | None = None
    variables: dict[str, JsonValue] = Field(default_factory=dict)
    """Given to the code as `context.vars`."""
    threshold: float | None = None
    """The least number that passes. Without it, any above 0 does."""

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, data: Any) -> Any:
        return {"source": data} if isinstance(data, str) else data


class Expectation(Record):
    """One thing to check in an output. `{contains: x}` is short for `{type: contains, value: x}`."""

    type: ExpectationType
    value: JsonValue = None
    id: str | None = None
    path: str | None = None
    """A JSONPath that selects the part of the output to check."""
    file: str | None = None
    """Check the output files that match this name or glob, not the output's value."""
    whole_folder: bool = False
    """Look for files among the case's inputs too, and fail if `file` is absent, even under `negate`."""
    tolerance: float = Field(default=0, ge=0)
    relative_tolerance: float = Field(default=0, ge=0)
    ignore_case: bool = False
    negate: bool = False
    weight: float = Field(default=1, ge=0, allow_inf_nan=False)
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
        if self.type == "max_tool_calls" and not isinstance(value, int):
            raise ValueError(f"{value!r} is not a whole number")
        needs_value = self.type not in ("equals", "exit_code") and not (self.path or self.file)
        if value in (None, "", []) and (needs_value or self.type in ("contains", "regex", "rubric")):
            raise ValueError(f"{self.type} needs a value")
        return self


class Fixture(Record):
    """An input file that has its own place in the execution's folder."""

    path: str
    """Relative to that folder."""
    source: Path | None = None
    """The file or folder to copy."""
    content: str = ""
    """The file's text, where there is no source."""

    @field_validator("path")
    @classmethod
    def _stays_inside(cls, path: str) -> str:
        if PureWindowsPath(path).anchor or ".." in PureWindowsPath(path).parts or "\0" in path:
            raise ValueError(f"{path} leads out of the execution's folder")
        return PureWindowsPath(path).as_posix()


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
    fixtures: tuple[Fixture, ...] = ()
    """Inputs with a path of their own, or written inline. They become `files` before a run."""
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

    spellings: tuple[str, ...] = ()
    """The numbers in `expected` that were typed otherwise than they print, such as 3.10."""
    unsupported: tuple[Sentence, ...] = ()
    """The checks of its suite that cannot be run. They are no part of its score."""
    obstacle: Sentence = ""
    """Why it cannot be run at all, such as an input file that its suite lacks."""

    @property
    def check_count(self) -> int:
        stated = (self.expected, self.should_trigger, self.expect_error)
        return len(self.checks) + sum(value is not None for value in stated)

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
    message: Sentence


class CaseSet(Record):
    cases: tuple[Case, ...] = ()
    unreadable: tuple[Unreadable, ...] = ()
    warnings: tuple[Sentence, ...] = ()
    """What may have been meant as cases and was not read, or may have been misread."""
    passed_over: tuple[Sentence, ...] = ()
    """Files and columns that hold no cases."""
    sources: tuple[Path, ...] = ()
    """The files and folders that hold the answers."""
