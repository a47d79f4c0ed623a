"""A runner moved into worker processes, for engines that hold the GIL or forbid threads."""

import threading
from pathlib import Path
from typing import Any

from skillgrow.collector import collect_rarely
from skillgrow.protocols import Concurrency, Runner
from skillgrow.records import Output, Task

# Workers that a kill -9 has orphaned end themselves after this long.
_IDLE_SECONDS = 30
# loky takes a worker that grows by 300 MB for a leak and restarts it, but an OCR model alone is larger.
_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}

_worker_runner: Runner


class ProcessRunner:
    """Uses loky, not multiprocessing, which would run a caller's unguarded script again in each worker."""

    concurrency: Concurrency = "threads"

    def __init__(self, runner: Runner, workers: int) -> None:
        self._runner, self._workers = runner, workers
        self.deterministic, self.fingerprint = runner.deterministic, runner.fingerprint
        self._lock = threading.Lock()
        self._pool: Any = None

    def __call__(self, skill: Path, task: Task) -> Output:
        import loky

        with self._lock:
            pool = self._pool = self._pool or loky.ProcessPoolExecutor(
                self._workers,
                timeout=_IDLE_SECONDS,
                initializer=_adopt,
                initargs=(self._runner,),
                env=_ENVIRONMENT,
            )
        try:
            output: Output = pool.submit(_execute, skill, task).result()
        except loky.BrokenProcessPool:
            with self._lock:
                self._pool = None if self._pool is pool else self._pool
            raise
        return output

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)


def _adopt(runner: Runner) -> None:
    import signal

    global _worker_runner
    _worker_runner = runner
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, and then ends its workers.


def _execute(skill: Path, task: Task) -> Output:
    return _worker_runner(skill, task)
