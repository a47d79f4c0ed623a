"""The coarse screen: which benchmarks of two results differ by enough to be worth a closer look.

`speedup` is the base's mean over the head's. `significant` is pyperf's own verdict or, where pyperf cannot
run its test, Welch's on the same values. `significant_between_processes` is Welch's test on each process's
mean. Other tools' results have one process, so there `significant` decides `deep_dive`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from skillgrow.kit import InputError, Record, TableBlock, parse_json, read_bytes, welch_summaries
from skillgrow.scenarios.perf_deepdive.other_results import TimeSummary, read_summaries
from skillgrow.scenarios.perf_deepdive.results import (
    PyperfResult,
    between_processes,
    pyperf_significant,
    read_results,
    result_text,
)

PYPERF = "pyperf"

_SCALES = {
    "second": ((1, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns")),
    "byte": ((1 << 20, "MiB"), (1 << 10, "KiB"), (1, "B")),
}


class Screened(Record):
    name: str
    unit: str
    base_mean: float
    head_mean: float
    base_samples: int
    head_samples: int
    speedup: float
    """Base mean / head mean."""
    significant: bool
    """pyperf's own verdict, which pools the values of all processes. For other tools, Welch's test."""
    significant_between_processes: bool | None
    """Welch's test on each process's mean. None where a side has only one process."""
    deep_dive: bool


class Screen(Record):
    tool: str
    geometric_mean: float
    benchmarks: tuple[Screened, ...]
    skipped: dict[str, str]
    """Why each of the other benchmarks was left out."""


@dataclass(frozen=True)
class _Suite:
    tool: str
    times: Mapping[str, PyperfResult | TimeSummary]
    untimed: Mapping[str, str] = field(default_factory=dict)


def screen(base_file: Path, head_file: Path, noise_band: float) -> Screen:
    base, head = _read_suite(base_file), _read_suite(head_file)
    if base.tool != head.tool:
        raise InputError(
            f"{head.tool} wrote it, but {base.tool} wrote {base_file}.",
            file=head_file,
            hint="Give two results of one tool.",
        )
    rows, skipped = [], {}
    for name in dict.fromkeys([*base.times, *head.times, *base.untimed, *head.untimed]):
        old, new = base.times.get(name), head.times.get(name)
        if old is None or new is None:
            skipped[name] = _why_missing(name, base, head)
        elif _unit(old) != _unit(new):
            skipped[name] = f"base counts it in {_unit(old)}s and head in {_unit(new)}s"
        else:
            rows.append(_screened(name, old, new, noise_band))
    if not rows:
        raise InputError(
            f"it shares no benchmark, in the same unit, with {base_file}.",
            file=head_file,
            hint="Run the same benchmarks on both sides.",
        )
    rows.sort(key=lambda row: (not row.deep_dive, -max(row.speedup, 1 / row.speedup)))
    mean = geometric_mean(row.speedup for row in rows)
    return Screen(tool=base.tool, geometric_mean=mean, benchmarks=tuple(rows), skipped=skipped)


def _read_suite(path: Path) -> _Suite:
    data = read_bytes(path)
    document = parse_json(result_text(data, path), path)
    hint = "Give the JSON that pyperf, Google Benchmark, pytest-benchmark or KernelBench wrote."
    try:
        if found := read_summaries(document):
            return _Suite(found.tool, found.times, found.untimed)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"a benchmark in it has a missing or unreadable value ({error})."
        raise InputError(cause, file=path, hint=hint) from error
    if not isinstance(document, dict) or not document.keys() & {"benchmarks", "benchmark"}:
        raise InputError("it holds no benchmark result.", file=path, hint=hint)
    return _Suite(PYPERF, read_results(data, path))


def _why_missing(name: str, base: _Suite, head: _Suite) -> str:
    for side, suite in (("base", base), ("head", head)):
        if name in suite.untimed and name not in suite.times:
            return f"in {side} it {suite.untimed[name]}"
    return f"only {'base' if name in base.times else 'head'} has it"


def _unit(result: PyperfResult | TimeSummary) -> str:
    return result.unit if isinstance(result, PyperfResult) else "second"


def _screened(
    name: str, base: PyperfResult | TimeSummary, head: PyperfResult | TimeSummary, noise_band: float
) -> Screened:
    by_process = None
    if isinstance(base, PyperfResult) and isinstance(head, PyperfResult):
        if test := between_processes(base, head):
            by_process = test.p < 0.05
        significant, differs = pyperf_significant(base, head), bool(by_process)
    else:
        test = welch_summaries((base.mean, base.variance, base.count), (head.mean, head.variance, head.count))
        significant = differs = test.p < 0.05
    speedup = base.mean / head.mean
    return Screened(
        name=name,
        unit=_unit(base),
        base_mean=base.mean,
        head_mean=head.mean,
        base_samples=base.count,
        head_samples=head.count,
        speedup=speedup,
        significant=significant,
        significant_between_processes=by_process,
        deep_dive=differs and 100 * (max(speedup, 1 / speedup) - 1) > noise_band,
    )


def screen_block(result: Screen) -> TableBlock:
    words = {True: "significant", False: "no", None: "too few"}

    def verdicts(row: Screened) -> tuple[str, ...]:
        if result.tool == PYPERF:
            return words[row.significant], words[row.significant_between_processes]
        return (words[row.significant if min(row.base_samples, row.head_samples) > 1 else None],)

    tests = ("pyperf", "by process") if result.tool == PYPERF else ("Welch's test",)
    return TableBlock(
        title="Benchmarks",
        columns=("benchmark", "base", "head", "speedup", *tests, "deep dive"),
        rows=tuple(
            (
                row.name,
                _amount(row.base_mean, row.unit),
                _amount(row.head_mean, row.unit),
                f"{row.speedup:.3f}x",
                *verdicts(row),
                "yes" if row.deep_dive else "",
            )
            for row in result.benchmarks
        ),
    )


def _amount(value: float, unit: str) -> str:
    size, name = next((scale for scale in _SCALES.get(unit, ()) if value >= scale[0]), (1, unit))
    return f"{value / size:.4g} {name}"
