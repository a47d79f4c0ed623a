"""The times in a result of Google Benchmark, pytest-benchmark or KernelBench."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, variance
from typing import Any

_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_AGGREGATES = ("mean", "median", "stddev", "cv", "BigO", "RMS")


@dataclass(frozen=True)
class TimeSummary:
    """One benchmark's wall time, in seconds."""

    mean: float
    variance: float
    count: int


@dataclass
class TimeSummaries:
    tool: str
    times: dict[str, TimeSummary] = field(default_factory=dict)
    untimed: dict[str, str] = field(default_factory=dict)
    """Why each of the other benchmarks has no time."""

    def add(self, name: str, mean: float, variance: float, count: int) -> None:
        if math.isfinite(mean) and mean > 0 and math.isfinite(variance):
            self.times[name] = TimeSummary(mean, variance, count)
        else:
            self.untimed[name] = "has no time"


def read_summaries(document: Any) -> TimeSummaries | None:
    """None for a document of none of these tools. A damaged one raises KeyError, TypeError or ValueError."""
    if not isinstance(document, dict):
        return None
    rows = document.get("benchmarks")
    if not isinstance(rows, list):
        entries = list(_kernelbench_entries(document, ()))
        return _kernelbench(entries) if any(_runtime(entry) for _, entry in entries) else None
    keys = {key for row in rows if isinstance(row, dict) for key in row}
    if "stats" in keys:
        return _pytest_benchmark(rows)
    return _google_benchmark(rows) if "real_time" in keys else None


def _pytest_benchmark(rows: Sequence[Mapping[str, Any]]) -> TimeSummaries:
    found = TimeSummaries("pytest-benchmark")
    uses = Counter(row["name"] for row in rows)
    for row in rows:
        name, stats = row["name"] if uses[row["name"]] == 1 else row["fullname"], row["stats"]
        found.add(name, float(stats["mean"]), float(stats["stddev"]) ** 2, int(stats["rounds"]))
    return found


def _google_benchmark(rows: Sequence[Mapping[str, Any]]) -> TimeSummaries:
    """Each repetition is a sample. Aggregates are used only where the repetitions were not reported."""
    found = TimeSummaries("Google Benchmark")
    samples: dict[str, list[float]] = defaultdict(list)
    aggregates: dict[str, dict[str, Mapping[str, Any]]] = defaultdict(dict)
    names = {row["name"] for row in rows}
    for row in rows:
        stem, _, suffix = row["name"].rpartition("_")
        # Releases before 1.5 do not write a run_type.
        old_aggregate = suffix in _AGGREGATES and (stem in names or f"{stem}_stddev" in names)
        if row.get("error_occurred") or row.get("skipped"):
            found.untimed[row["name"]] = "failed or was skipped"
        elif row.get("run_type", "aggregate" if old_aggregate else "iteration") == "aggregate":
            aggregates[row.get("run_name", stem)][row.get("aggregate_name", suffix)] = row
        elif "real_time" in row:
            samples[row["name"]].append(_seconds(row))
    for name, times in samples.items():
        spread = variance(times) if len(times) > 1 and all(map(math.isfinite, times)) else 0
        found.add(name, fmean(times), spread, len(times))
    for name, kinds in aggregates.items():
        if name not in samples and {"mean", "stddev"} <= kinds.keys():
            repetitions = int(kinds["mean"].get("repetitions", 1))
            found.add(name, _seconds(kinds["mean"]), _seconds(kinds["stddev"]) ** 2, repetitions)
    return found


def _seconds(row: Mapping[str, Any]) -> float:
    return float(row["real_time"]) * _SECONDS[row.get("time_unit", "ns")]


def _kernelbench(entries: Sequence[tuple[str, Any]]) -> TimeSummaries:
    """Its times are milliseconds, though no key says so."""
    found = TimeSummaries("KernelBench")
    for name, entry in entries:
        if entry and entry.get("correctness") is False:
            found.untimed[name] = "is not correct"
        elif runtime := _runtime(entry):
            deviation = float(runtime.get("std", 0)) / 1e3
            found.add(name, float(runtime["mean"]) / 1e3, deviation**2, int(runtime["num_trials"]))
        else:
            found.untimed[name] = "has no time"
    return found


def _kernelbench_entries(node: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Reference times by level and problem, or evaluated samples by problem. A failed problem is null."""
    if node is None or (isinstance(node, dict) and node.keys() & {"num_trials", "runtime_stats"}):
        yield "/".join(path), node
    elif isinstance(node, dict):
        for key, child in node.items():
            yield from _kernelbench_entries(child, (*path, key))
    elif isinstance(node, list):
        for index, child in enumerate(node):
            yield from _kernelbench_entries(child, (*path, str(index)) if len(node) > 1 else path)


def _runtime(entry: Any) -> Any:
    stats = entry and entry.get("runtime_stats", entry)
    return stats if isinstance(stats, dict) and stats.get("mean") is not None else None
