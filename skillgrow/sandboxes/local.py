"""Run a process tree on this machine, within limits, and leave none of it behind."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.records import Command, Completed
from skillgrow.sandboxes.watch import Watch, in_background
from skillgrow.wording import phrase

_DRAIN_SECONDS = 5


def run_local(
    config: SandboxConfig, command: Command, scratch: Path, pass_fds: Sequence[int] = ()
) -> Completed:
    """Run `command` as it stands: its `env` is the whole environment."""
    from skillgrow.sandboxes.process_tree import ProcessTree

    watch = Watch(config, command, writable=(command.workdir, scratch))
    process = _start(command, pass_fds)
    tree = ProcessTree(process.pid, config)
    readers = [
        in_background(_read, pipe, n, watch) for n, pipe in enumerate((process.stdout, process.stderr))
    ]
    in_background(_write, process.stdin, command.stdin)
    in_background(_await_exit, process, watch)
    try:
        watch.wait(tree.exceeded)
    finally:
        tree.kill(alive=process.returncode is None)
        process.kill()
        process.wait()
        for reader in readers:
            reader.join(_DRAIN_SECONDS)
    return watch.completed(process.returncode)


def _start(command: Command, pass_fds: Sequence[int]) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            command.argv,
            cwd=command.workdir,
            env=command.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=pass_fds,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise HarnessError(
            phrase("cannot start {program}: {error}.", program=command.argv[0], error=error),
            hint=phrase("Check that it is installed and on PATH."),
        ) from error


def _await_exit(process: "subprocess.Popen[bytes]", watch: Watch) -> None:
    process.wait()
    watch.exited()


def _read(pipe: IO[bytes], stream: int, watch: Watch) -> None:
    with pipe:
        while chunk := os.read(pipe.fileno(), 1 << 16):
            watch.collect(stream, chunk)


def _write(pipe: IO[bytes], text: str) -> None:
    with suppress(OSError), pipe:  # A command need not read its input.
        pipe.write(text.encode(errors="replace"))
