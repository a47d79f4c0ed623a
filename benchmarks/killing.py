"""Running an operation in a forked child that sends itself SIGKILL at a chosen point.

A point is a line executed in the watched files, or a few steps of SQLite's virtual machine, so that a kill
can also land inside a statement.
"""

import os
import signal
import sqlite3
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any
from unittest.mock import patch

_STEPS_A_POINT = 40


def count_points(operation: Callable[[], object], watched: tuple[str, ...]) -> int:
    """Run the operation to its end."""
    status, printed = _run(operation, watched, None)
    if status:
        raise RuntimeError("the operation failed without being killed")
    return int(printed)


def kill_at(point: int, operation: Callable[[], object], watched: tuple[str, ...]) -> bool:
    """False if the operation ended before that point."""
    return os.WIFSIGNALED(_run(operation, watched, point)[0])


def _run(operation: Callable[[], object], watched: tuple[str, ...], point: int | None) -> tuple[int, str]:
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.write(writer, str(_counting(operation, watched, point)).encode())
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(writer)
    status = os.waitpid(child, 0)[1]
    with os.fdopen(reader) as pipe:
        return status, pipe.read()


def _counting(operation: Callable[[], object], watched: tuple[str, ...], point: int | None) -> int:
    seen, connect = 0, sqlite3.connect

    def tick() -> None:
        nonlocal seen
        seen += 1
        if seen == point:
            os.kill(os.getpid(), signal.SIGKILL)

    def trace(frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            tick()
        return trace if frame.f_code.co_filename.endswith(watched) else None

    def connect_counting(*arguments: Any, **options: Any) -> sqlite3.Connection:
        connection: sqlite3.Connection = connect(*arguments, **options)
        connection.set_progress_handler(tick, _STEPS_A_POINT)
        return connection

    with patch("sqlite3.connect", connect_counting):
        sys.settrace(trace)
        operation()
        sys.settrace(None)
    return seen
