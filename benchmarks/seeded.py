"""Running one experiment for each of many seeds, on every core."""

import logging
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

_Result = TypeVar("_Result")


def seeded(run: Callable[[int], _Result], runs: int) -> list[_Result]:
    with ProcessPoolExecutor(initializer=logging.disable) as pool:
        return list(pool.map(run, range(runs), chunksize=4))
