"""A skill in any language, executed as a program."""

import json
from dataclasses import dataclass
from pathlib import Path

from skillgrow.files.hashing import digest
from skillgrow.protocols import Concurrency, Sandbox
from skillgrow.records import Command, Output, Task
from skillgrow.runners.folder import collect_files, execution_folder
from skillgrow.runners.user_code import Program
from skillgrow.sandboxes import sandbox_fingerprint
from skillgrow.sandboxes.watch import LIMIT_NAMES
from skillgrow.wording import phrase

_LOG_CHARACTERS = 2000


@dataclass(frozen=True)
class CommandRunner:
    """The input goes to standard input, and standard output is the value.

    `{skill}` and `{input}` are filled in within arguments, and `{files}` becomes one argument for
    each of the task's files, which are copied into the current folder.
    """

    program: Program
    sandbox: Sandbox
    timeout: float | None = None
    deterministic: bool = False
    concurrency: Concurrency = "threads"

    @property
    def fingerprint(self) -> str:
        return digest(self.program.fingerprint, self.timeout, sandbox_fingerprint(self.sandbox))

    def __call__(self, skill: Path, task: Task) -> Output:
        text = task.input if isinstance(task.input, str) else json.dumps(task.input, ensure_ascii=False)
        text = "" if task.input is None else text
        argv: list[str] = []
        for argument in self.program.argv:
            # The input is filled in last, so that braces inside it stay text.
            filled = argument.replace("{skill}", str(skill)).replace("{input}", text)
            argv += [f"./{file.name}" for file in task.files] if argument == "{files}" else [filled]
        with execution_folder(task) as folder:
            done = self.sandbox.run(
                Command(
                    argv=tuple(argv),
                    workdir=folder,
                    readable=(skill, *task.companions, *self.program.files),
                    env={"SKILLGROW_SKILL": str(skill), "SKILLGROW_TASK_ID": task.id},
                    stdin=text,
                    timeout=self.timeout,
                )
            )
            return Output(
                value=done.stdout,
                files=collect_files(folder, task),
                exit_code=done.exit_code,
                log=done.stderr[-_LOG_CHARACTERS:],
                failure=phrase("it was stopped at {limit}", limit=LIMIT_NAMES[done.limit])
                if done.limit
                else None,
                timed_out=done.limit is not None,
            )
