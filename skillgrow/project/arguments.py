"""What a Python program passes to `evolve` or `compare`, turned into the parts of a project."""

import logging
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import cast

from skillgrow.config.project import BudgetConfig
from skillgrow.files.validation import validate
from skillgrow.measure.session import Observer
from skillgrow.project.project import Overrides, Project, Subject
from skillgrow.protocols import Runner
from skillgrow.records import Case, Task
from skillgrow.runners.function import FunctionRunner


def open_project(root: str | PathLike[str] | None) -> Project:
    return Project(Path(root)) if root else Project.find() or Project(Path.cwd())


def subject_among(project: Project, folders: Sequence[Path], overrides: Overrides) -> Subject:
    """The project's skill that one of the folders is, or is a copy of. Else the first folder itself."""
    known = project.skills()
    names = [name for folder in folders for name, path in known.items() if path == folder.resolve()]
    names += [folder.resolve().name for folder in folders if folder.resolve().name in known]
    return project.skill(names[0] if names else folders[0].resolve(), overrides)


def as_runner(runner: Runner | Callable[[Path, Task], object] | None, deterministic: bool) -> Runner | None:
    if runner is None or hasattr(runner, "fingerprint"):
        return cast(Runner | None, runner)
    return FunctionRunner(runner, deterministic or bool(getattr(runner, "deterministic", False)))


def path_or_list(cases: Sequence[Case] | str | PathLike[str] | None) -> tuple[Path | None, list[Case] | None]:
    if isinstance(cases, str | PathLike):
        return Path(cases), None
    return None, None if cases is None else list(cases)


def checked_budget(budget: int | None) -> int | None:
    return validate(BudgetConfig, {"executions": budget}, "budget").executions


class LoggedObserver(Observer):
    def notice(self, text: str) -> None:
        logging.getLogger("skillgrow").warning(text)
