"""The coarse screen: which benchmarks of two pyperf results are worth a deep dive."""

from pathlib import Path
from statistics import geometric_mean

from skillgrow.errors import InputError
from skillgrow.files.text import read_bytes
from skillgrow.records import Record, TableBlock
from skillgrow.scenarios.perf_deepdive.results import (
    Result,
    between_processes,
    gap_percent,
    pyperf_significant,
    read_results,
)

_SCALES = {
    "second": ((1, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns")),
    "byte": ((1 << 20, "MiB"), (1 << 10, "KiB"), (1, "B")),
}


class Screened(Record):
    name: str
    unit: str
    base_mean: float
    head_mean: float
    speedup: float
    """Base mean / head mean."""
    significant: bool
    """pyperf's own verdict, which pools the values of all processes."""
    significant_between_processes: bool | None
    """Welch's test on each process's mean. None where a side has only one process."""
    deep_dive: bool


class Screen(Record):
    geometric_mean: float
    benchmarks: tuple[Screened, ...]
    skipped: dict[str, str]
    """Why each of the other benchmarks was left out."""


def screen(base_file: Path, head_file: Path, noise_band: float) -> Screen:
    base, head = (read_results(read_bytes(path), path) for path in (base_file, head_file))
    rows, skipped = [], {}
    for name in base | head:
        if name not in base or name not in head:
            skipped[name] = f"only {'base' if name in base else 'head'} has it"
        elif base[name].unit != head[name].unit:
            skipped[name] = f"base counts it in {base[name].unit}s and head in {head[name].unit}s"
        else:
            rows.append(_screened(name, base[name], head[name], noise_band))
    if not rows:
        raise InputError(
            f"it shares no benchmark, in the same unit, with {base_file}.",
            file=head_file,
            hint="Run the same benchmarks on both sides.",
        )
    rows.sort(key=lambda row: (not row.deep_dive, -max(row.speedup, 1 / row.speedup)))
    mean = geometric_mean(row.speedup for row in rows)
    return Screen(geometric_mean=mean, benchmarks=tuple(rows), skipped=skipped)


def _screened(name: str, base: Result, head: Result, noise_band: float) -> Screened:
    test = between_processes(base, head)
    differs = None if test is None else test.p < 0.05
    return Screened(
        name=name,
        unit=base.unit,
        base_mean=base.mean,
        head_mean=head.mean,
        speedup=base.mean / head.mean,
        significant=pyperf_significant(base, head),
        significant_between_processes=differs,
        deep_dive=bool(differs) and gap_percent(base, head) > noise_band,
    )


def screen_block(result: Screen) -> TableBlock:
    words = {True: "significant", False: "no", None: "too few"}
    return TableBlock(
        title="Benchmarks",
        columns=("benchmark", "base", "head", "speedup", "pyperf", "by process", "deep dive"),
        rows=tuple(
            (
                row.name,
                _amount(row.base_mean, row.unit),
                _amount(row.head_mean, row.unit),
                f"{row.speedup:.3f}x",
                words[row.significant],
                words[row.significant_between_processes],
                "yes" if row.deep_dive else "",
            )
            for row in result.benchmarks
        ),
    )


def _amount(value: float, unit: str) -> str:
    size, name = next((scale for scale in _SCALES.get(unit, ()) if value >= scale[0]), (1, unit))
    return f"{value / size:.4g} {name}"
