"""One job for each report, on every core. A report that kills its process costs only its own result."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_work: Callable[[Any], Any]
"""In a worker, the function that it applies."""


def in_processes(
    work: Callable[[Job], Result], jobs: Sequence[Job], crashed: Callable[[Job], Result]
) -> Iterator[tuple[Job, Result]]:
    """Each job with its result, as they finish."""
    waiting = dict(enumerate(jobs))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(jobs), _MOST_WORKERS)
    gc.freeze()  # A worker's collector would otherwise write to, and so copy, every page that it inherits.
    while waiting:
        # This command holds no lock, database or thread, so a fork is safe, and spares the imports.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        pool = ProcessPoolExecutor(workers, context, _start, (work,))
        try:
            futures = {pool.submit(_apply, job): index for index, job in waiting.items()}
            for future in as_completed(futures):
                if not isinstance(future.exception(), BrokenProcessPool):
                    yield waiting.pop(futures[future]), future.result()
        except BrokenProcessPool:
            pass
        finally:
            pool.shutdown(cancel_futures=True)
        if waiting and workers == 1:  # Jobs ran in order, so the first that is left is to blame.
            job = waiting.pop(min(waiting))
            yield job, crashed(job)
        workers = 1


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work


def _apply(job: Any) -> Any:
    return _work(job)
