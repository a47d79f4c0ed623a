"""What all sandboxes do while a command runs: collect its output, and hold it to its limits.

Limits are measured five times a second, so a burst can overshoot. Memory is the sum of the resident sizes.
Under bubblewrap the kernel also caps the size of one file and, from Linux 5.14 and for users other than
root, processes at twice the setting.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.limits import MB
from skillgrow.records import Command, Completed
from skillgrow.records.process import Limit
from skillgrow.wording import phrase

LIMIT_NAMES: dict[Limit, str] = {
    "time": phrase("the time limit"),
    "memory": phrase("the memory limit"),
    "output": phrase("the output limit"),
    "processes": phrase("the processes limit"),
    "disk": phrase("the disk limit"),
}
_POLL_SECONDS = 0.2
_running: set["Watch"] = set()


def interrupt_all() -> None:
    """End every command that this process is running. Each `run` raises, so that none is scored."""
    for watch in _running.copy():
        watch.interrupt()


class Watch:
    """One running command, from its start to its `Completed`."""

    def __init__(self, config: SandboxConfig, command: Command, writable: Iterable[Path]) -> None:
        self._limit: Limit | None = None
        self._writable = tuple(writable)
        self._disk_bytes = config.disk_mb * MB
        self._output_bytes = config.output_mb * MB
        self._streams = (bytearray(), bytearray())
        self._over = threading.Event()
        self._interrupted = False
        self._started = self._ended = time.perf_counter()
        self._deadline = self._started + (command.timeout or config.timeout)

    def collect(self, stream: int, chunk: bytes) -> None:
        """Keep a chunk of standard output (0) or standard error (1)."""
        kept = self._streams[stream]
        room = self._output_bytes - len(kept)
        kept += chunk[:room]
        if len(chunk) > room:
            self.stop("output")

    def exited(self) -> None:
        self._ended = time.perf_counter()
        self._over.set()

    def interrupt(self) -> None:
        self._interrupted = True
        self._over.set()

    def wait(self, exceeded: Callable[[], Limit | None] = lambda: None) -> None:
        """Return when the command has exited or broken a limit. The caller then kills what is left."""
        _running.add(self)
        try:
            while not self._over.wait(min(_POLL_SECONDS, self._deadline - time.perf_counter())):
                if limit := "time" if time.perf_counter() >= self._deadline else exceeded() or self._disk():
                    self.stop(limit)
        finally:
            _running.discard(self)
        if self._interrupted:
            raise HarnessError(phrase("the command was interrupted."))

    def completed(self, exit_code: int) -> Completed:
        stdout, stderr = (kept.decode(errors="replace") for kept in self._streams)
        seconds = self._ended - self._started
        limit = self._limit or self._disk()
        return Completed(exit_code=exit_code, stdout=stdout, stderr=stderr, seconds=seconds, limit=limit)

    def _disk(self) -> Limit | None:
        """Every entry counts as at least one block, so that a flood of empty files is caught too."""
        total = 0
        for folder in self._writable:
            for parent, subfolders, files in os.walk(folder):
                for name in subfolders + files:
                    with suppress(OSError):
                        total += max(Path(parent, name).lstat().st_size, 4096)
        return "disk" if total > self._disk_bytes else None

    def stop(self, limit: Limit) -> None:
        self._limit = self._limit or limit
        if not self._over.is_set():
            self.exited()


def in_background(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
