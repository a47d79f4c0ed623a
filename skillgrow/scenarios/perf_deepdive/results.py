"""pyperf results: reading them, and testing a difference between two."""

import gzip
import io
import math
import zlib
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, variance
from typing import Any

import pyperf

from skillgrow.kit import Difference, InputError, decode, limits, t_critical, welch

_GZIP = b"\x1f\x8b"
_PYPERF_TABLE_ROWS = (100, 80, 60, 50, 40, 30)
"""Past 30 degrees of freedom, pyperf rounds down to one of these, and from 200 it takes the normal."""
# These describe one execution or name the benchmark. The rest of pyperf's metadata is the environment.
_INCIDENTAL = {
    *("boot_time", "cpu_freq", "cpu_temp", "date", "duration", "load_avg_1min", "runnable_threads", "uptime"),
    *("calibrate_loops", "calibrate_warmups", "recalibrate_loops", "recalibrate_warmups", "loops"),
    *("command_max_rss", "mem_max_rss", "mem_peak_pagefile_usage", "github_action_url", "github_actor"),
    *("description", "name", "tags"),
}


@dataclass(frozen=True)
class PyperfResult:
    """One benchmark of one pyperf file."""

    unit: str
    processes: tuple[tuple[float, ...], ...]
    """The values of each worker process. Calibration runs have none, and are left out."""
    environment: dict[str, Any]

    @property
    def values(self) -> list[float]:
        return [value for process in self.processes for value in process]

    @property
    def count(self) -> int:
        return len(self.values)

    @property
    def variance(self) -> float:
        return variance(self.values)

    @property
    def mean(self) -> float:
        return fmean(self.values)


def read_results(data: bytes, source: Path) -> dict[str, PyperfResult]:
    """The benchmarks that have values, by name."""
    try:
        suite = pyperf.BenchmarkSuite.loads(result_text(data, source))
        return {bench.get_name(): _result(bench) for bench in suite if bench.get_nvalue()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"this is not a pyperf result ({error}).",
            file=source,
            hint="Give the file that pyperf or pyperformance wrote with -o.",
        ) from error


def result_text(data: bytes, source: Path) -> str:
    if data.startswith(_GZIP):
        try:
            with gzip.open(io.BytesIO(data)) as stream:
                data = stream.read(limits.TEXT_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"it cannot be unpacked ({error}).", file=source, hint="Check that it was copied whole."
            ) from error
    if len(data) > limits.TEXT_FILE_BYTES:
        raise InputError(
            f"it unpacks to more than {limits.TEXT_FILE_BYTES // limits.MB} MB.",
            file=source,
            hint="Keep fewer benchmarks, with `pyperf convert --include-benchmark`.",
        )
    return decode(data, source)[0]


def _result(bench: Any) -> PyperfResult:
    result = PyperfResult(
        unit=bench.get_unit(),
        processes=tuple(tuple(run.values) for run in bench.get_runs() if run.values),
        environment={key: value for key, value in bench.get_metadata().items() if key not in _INCIDENTAL},
    )
    if not all(map(math.isfinite, result.values)):
        raise ValueError(f"{bench.get_name()} has a value that is not finite")
    return result


def between_processes(base: PyperfResult, head: PyperfResult) -> Difference | None:
    """Head less base, with the process as the unit. None where a side has only one.

    Values of one process share its memory layout and hash seed, so they are not independent.
    """
    if min(len(base.processes), len(head.processes)) < 2:
        return None
    return welch([fmean(p) for p in base.processes], [fmean(p) for p in head.processes])


def pyperf_significant(base: PyperfResult, head: PyperfResult) -> bool:
    """What `pyperf compare_to` says, wherever it runs its test.

    Given unequal counts, single values or no variance, it says "significant" untested. Welch's test
    answers for it there.
    """
    first, second = base.values, head.values
    if not (len(first) == len(second) > 1 and len({*first}) + len({*second}) > 2):
        return welch(first, second).p < 0.05
    error = math.sqrt((base.variance + head.variance) / len(first))
    df = 2 * len(first) - 2
    row = next((row for row in _PYPERF_TABLE_ROWS if df >= row), df)
    return abs(base.mean - head.mean) / error >= (1.96 if df >= 200 else round(t_critical(row), 3))


def gap_percent(base: PyperfResult, head: PyperfResult) -> float:
    """How much more the slower side takes than the faster."""
    return 100 * (max(base.mean, head.mean) / min(base.mean, head.mean) - 1)


def differences(first: PyperfResult, second: PyperfResult) -> dict[str, tuple[Any, Any]]:
    """Every way in which the two environments are known to differ."""
    a, b = first.environment, second.environment
    return {key: (a.get(key), b.get(key)) for key in sorted(a | b) if a.get(key) != b.get(key)}
