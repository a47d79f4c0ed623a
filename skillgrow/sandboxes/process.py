"""A plain subprocess with a clean environment and limits. It is no security boundary."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.records import Command, Completed
from skillgrow.sandboxes.environment import clean_environment, local_environment, scratch_folder
from skillgrow.sandboxes.local import run_local


@dataclass(frozen=True)
class ProcessSandbox:
    config: SandboxConfig

    @property
    def isolates(self) -> bool:
        return False

    def run(self, command: Command) -> Completed:
        with scratch_folder() as scratch:
            return run_local(self.config, self._prepare(command, scratch), scratch)

    @contextmanager
    def wrap(self, command: Command) -> Iterator[Command]:
        with scratch_folder() as scratch:
            yield self._prepare(command, scratch)

    def _prepare(self, command: Command, scratch: Path) -> Command:
        env = local_environment() | clean_environment(self.config, command, str(scratch))
        program, *arguments = command.argv
        if program == Path(program).name:  # Windows would search the parent's PATH, and miss a .cmd file.
            program = shutil.which(program, path=env["PATH"]) or program
        return command.model_copy(update={"argv": (program, *arguments), "env": env})
