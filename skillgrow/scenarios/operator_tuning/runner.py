"""Executes a tuning skill on a case: the bundled Equal kernel, or a repository of the user's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import Field

from skillgrow.kit import (
    Concurrency,
    InputError,
    Output,
    Runner,
    Sandbox,
    Task,
    digest,
    file_digest,
    sandbox_fingerprint,
    scratch_folder,
    source_digest,
    validate,
)
from skillgrow.scenarios.operator_tuning.comparison import compare
from skillgrow.scenarios.operator_tuning.equal import DRIVER, EqualCase, measure_equal
from skillgrow.scenarios.operator_tuning.live import Commands, LiveHarness
from skillgrow.scenarios.operator_tuning.measured import Measured
from skillgrow.scenarios.operator_tuning.recorded import RECORDED, recorded_comparison
from skillgrow.scenarios.operator_tuning.speed import MAX_SPEEDUP
from skillgrow.scenarios.operator_tuning.strategy import variables
from skillgrow.scenarios.operator_tuning.trees import copy_trees


class RepositoryCase(Commands):
    """A case's `input`, over the defaults in the skill's options. Its one file is the repository."""

    prompt: str = "Make the kernel faster, and keep it correct."
    source: str = ""
    """A folder of the skill whose files are laid over the repository, so patches can change them."""
    max_speedup: float = Field(default=MAX_SPEEDUP, ge=1)


@dataclass(frozen=True)
class KernelRunner:
    """The output's value is a Ruling. In a repository, the baseline is the repository as it stands."""

    sandbox: Sandbox
    cache: Path
    defaults: Mapping[str, Any]
    agent: Runner | None = None
    deterministic = False
    concurrency: Concurrency = "serial"

    @property
    def fingerprint(self) -> str:
        engine = source_digest(DRIVER.parent), file_digest(DRIVER)
        return digest(
            engine,
            sandbox_fingerprint(self.sandbox),
            dict(self.defaults),
            self.agent and self.agent.fingerprint,
        )

    def __call__(self, skill: Path, task: Task) -> Output:
        given = {"prompt": task.input} if isinstance(task.input, str) else task.input or {}
        if not task.files:
            equal = validate(EqualCase, given, f"case {task.id}", "input")
            return _judged(Output(), measure_equal(skill, equal, self.sandbox, self.cache))
        if isinstance(given, dict) and RECORDED in given:
            return Output(value=recorded_comparison(task.files, str(given[RECORDED])).model_dump(mode="json"))
        settings = {**self.defaults, **given} if isinstance(given, dict) else given
        return self._in_repository(
            skill, task, validate(RepositoryCase, settings, f"case {task.id}", "input")
        )

    def _in_repository(self, skill: Path, task: Task, case: RepositoryCase) -> Output:
        repository = task.files[0]
        output = self._edit(self.agent, skill, task, case) if self.agent else Output()
        if output.failure:
            return output
        with scratch_folder() as scratch:
            baseline, candidate = copy_trees(scratch, repository, repository)
            for name, content in {**_skill_source(skill, task, case), **output.files}.items():
                (candidate.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (candidate.folder / name).write_bytes(content)
            measured = LiveHarness(case, self.sandbox).measure(
                baseline, replace(candidate, env=variables(skill))
            )
        return _judged(output, measured, case.max_speedup)

    @staticmethod
    def _edit(agent: Runner, skill: Path, task: Task, case: RepositoryCase) -> Output:
        """The agent's output, with only the files that it may change, named from the repository's root."""
        if not case.editable:
            raise InputError(
                "it does not say which files the agent may change.",
                file=f"case {task.id}",
                hint='Set editable, such as ["src/*"], in its input or in the skill\'s options.',
            )
        root, editable = task.files[0].name, ", ".join(case.editable)
        prompt = f"{case.prompt}\n\nThe repository is ./{root}. Only changes to {editable} are kept."
        output = agent(skill, task.model_copy(update={"input": prompt}))
        files = {}
        for name, content in output.files.items():
            top, *rest = PurePosixPath(name).parts
            inner = "/".join(rest)
            if top == root and ".." not in rest and any(fnmatchcase(inner, glob) for glob in case.editable):
                files[inner] = content
        return output.model_copy(update={"files": files})


def _skill_source(skill: Path, task: Task, case: RepositoryCase) -> dict[str, bytes]:
    if not case.source:
        return {}
    folder = (skill / case.source).resolve()
    if not folder.is_dir() or skill.resolve() not in folder.parents:
        raise InputError(
            f'the skill has no folder "{case.source}".',
            file=f"case {task.id}",
            hint="Set source to the folder of the skill that holds the kernel's files.",
        )
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _judged(output: Output, measured: Measured, max_speedup: float = MAX_SPEEDUP) -> Output:
    value = compare(measured, max_speedup=max_speedup).model_dump(mode="json")
    timed_out = any(case.timed_out for case in measured.precision)
    return output.model_copy(update={"value": value, "timed_out": timed_out})
