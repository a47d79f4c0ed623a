"""Checks that the user wrote, as a command or as a Python function."""

import errno
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, SupportsFloat

from skillgrow.errors import HarnessError
from skillgrow.protocols import Sandbox
from skillgrow.records import Case, Check, Command, Completed, Output
from skillgrow.runners.folder import execution_folder
from skillgrow.runners.user_code import Program, function_fingerprint
from skillgrow.wording import phrase

_NAME_ERRORS = (errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR, errno.ENOTDIR)


@dataclass(frozen=True)
class FunctionScorer:
    """A Scorer from a function that returns checks, or what `read_score` takes."""

    function: Callable[[Case, Output], Any]

    @property
    def fingerprint(self) -> str:
        return function_fingerprint(self.function)

    def __call__(self, case: Case, output: Output) -> Sequence[Check]:
        result = self.function(case, output)
        if isinstance(result, Check | list | tuple):
            return [Check.model_validate(c) for c in ([result] if isinstance(result, Check) else result)]
        score, message = read_score(result)
        return [Check(id="score", score=score, expected=case.expected, actual=output.value, message=message)]


def read_score(result: Any) -> tuple[float, str]:
    """From a bool, a number from 0 to 1, or `{score, message}`."""
    score, message = (
        (result.get("score"), result.get("message", "")) if isinstance(result, dict) else (result, "")
    )
    if not isinstance(score, SupportsFloat) or not 0 <= float(score) <= 1:
        raise HarnessError(f"the check returned {score!r}.", hint="Return a bool, or a number from 0 to 1.")
    return float(score), str(message)


@contextmanager
def folder_after(case: Case, output: Output) -> Iterator[Path]:
    """A copy of the execution's folder as the skill left it, less any file whose name cannot be written."""
    with execution_folder(case.task) as folder:
        for name, content in output.files.items():
            if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                continue
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            except OSError as error:
                if error.errno not in _NAME_ERRORS:
                    raise
        yield folder


def how_it_ended(done: Completed) -> str:
    printed = (done.stdout + done.stderr).strip()[-500:]
    if done.limit:
        return phrase("the check hit the {limit} limit: {printed}", limit=done.limit, printed=printed)
    return phrase("the check exited with code {code}: {printed}", code=str(done.exit_code), printed=printed)


def run_command(program: Program, sandbox: Sandbox, case: Case, output: Output) -> tuple[float, str]:
    """Run a check among the execution's files. Exit code 0 passes, unless it prints `{"score": …}`."""
    with folder_after(case, output) as folder:
        stdin = json.dumps(
            {"id": case.id, "input": case.input, "expected": case.expected, "output": output.value}
        )
        done = sandbox.run(Command(argv=program.argv, workdir=folder, readable=program.files, stdin=stdin))
    if done.limit or done.exit_code:
        return 0.0, how_it_ended(done)
    try:
        printed = json.loads(done.stdout)
    except ValueError:
        return 1.0, ""
    return read_score(printed) if isinstance(printed, dict) and "score" in printed else (1.0, "")
