"""Timing a whole command, start-up included."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from skillgrow.limits import MB


class Finished(NamedTuple):
    output: str
    seconds: float
    megabytes: float
    """The peak of the sum over the command's processes, sampled 20 times a second."""


def command(*arguments: object, cwd: Path, cores: Sequence[int] = ()) -> Finished:
    """Run Python with these arguments.

    Given `cores`, it runs on those alone, and its memory is not sampled: the sampler would take time from
    a command that has every core, and none from one that leaves a core free.
    """
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=cwd,
            stdout=output,
            stderr=subprocess.DEVNULL,
            preexec_fn=partial(os.sched_setaffinity, 0, cores) if cores else None,
        )
        while not cores and process.poll() is None:
            with contextlib.suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(each.memory_info().rss for each in [parent, *parent.children(True)]))
            time.sleep(0.05)
        process.wait()
        seconds = time.perf_counter() - started
        output.seek(0)
        return Finished(output.read(), seconds, peak / MB)
