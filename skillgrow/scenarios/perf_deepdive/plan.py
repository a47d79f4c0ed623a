"""`deepdive.yaml`: what is compared and, for `--collect`, how to run it."""

from pathlib import Path
from typing import Annotated

from pydantic import ConfigDict, Field

from skillgrow.kit import Record, decode, parse_yaml, validate, workflow

PLAN_FILE = "deepdive.yaml"


class Build(Record):
    """An interpreter that has cinderx and pyperf, and how to start it."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    python: str
    options: tuple[str, ...] = ()
    """Each is given to the interpreter after `-X`."""
    env: dict[str, str] = Field(default_factory=dict)


class DivePlan(Record):
    benchmark: str | None = None
    """It can be left out where the two results share only one."""
    function: str | None = None
    """The function to study, by qualified name. It can be left out where only one was compiled."""
    workload: str | None = None
    """A Python file, relative to the run, that defines `bench()` and the function."""
    base: Build | None = None
    head: Build | None = None
    trials: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], Build] = Field(default_factory=dict)
    """By strategy, the slower side with that strategy applied."""
    processes: int = Field(default=20, ge=2)
    profile_seconds: float = Field(default=3, gt=0)


def read_plan(files: workflow.RunFiles) -> DivePlan:
    source = Path(PLAN_FILE)
    return validate(DivePlan, parse_yaml(decode(files.get(PLAN_FILE, b""), source)[0], source) or {}, source)
