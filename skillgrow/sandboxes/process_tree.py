"""Watching and ending a process together with its descendants."""

import os
import signal
import sys
from contextlib import suppress

import psutil

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.limits import MB
from skillgrow.records.process import Limit


class ProcessTree:
    """A process and its descendants. One that has been seen is remembered after its parent is gone."""

    def __init__(self, pid: int, config: SandboxConfig) -> None:
        self._pid, self._config = pid, config
        self._seen: set[psutil.Process] = set()

    def exceeded(self) -> Limit | None:
        self._refresh()
        memory = threads = 0
        for process in self._seen:
            with suppress(psutil.Error):
                memory += process.memory_info().rss
                threads += process.num_threads()
        if threads > self._config.processes:
            return "processes"
        return "memory" if memory > self._config.memory_mb * MB else None

    def kill(self, *, alive: bool) -> None:
        if alive:
            self._refresh()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)
        for process in self._seen:
            with suppress(psutil.Error):
                process.kill()

    def _refresh(self) -> None:
        self._seen = {process for process in self._seen if process.is_running()}
        with suppress(psutil.Error):
            root = psutil.Process(self._pid)
            self._seen.update([root, *root.children(recursive=True)])
