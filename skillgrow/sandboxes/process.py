"""A plain subprocess with a clean environment and limits. It is no security boundary."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.records import Command, Completed
from skillgrow.sandboxes.environment import clean_environment, search_path
from skillgrow.sandboxes.local import run_local


@dataclass(frozen=True)
class ProcessSandbox:
    config: SandboxConfig

    @property
    def isolates(self) -> bool:
        return False

    def run(self, command: Command) -> Completed:
        with self.wrap(command) as wrapped:
            return run_local(self.config, wrapped)

    @contextmanager
    def wrap(self, command: Command) -> Iterator[Command]:
        with tempfile.TemporaryDirectory(prefix="skillgrow-home-", ignore_cleanup_errors=True) as scratch:
            env = {"PATH": search_path()} | clean_environment(self.config, command, scratch)
            program, *arguments = command.argv
            # Windows would search the parent's PATH, and would miss a .cmd file.
            found = shutil.which(program, path=env["PATH"]) if program == PurePath(program).name else None
            yield command.model_copy(update={"argv": (found or program, *arguments), "env": env})
