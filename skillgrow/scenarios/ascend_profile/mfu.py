"""How much of a chip's peak the matmul and attention kernels reach."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from skillgrow.kit import InputError, Record, phrase
from skillgrow.scenarios.ascend_profile import flops
from skillgrow.scenarios.ascend_profile.dump import LEVEL_1
from skillgrow.scenarios.ascend_profile.kernels import read_kernels, records_shapes
from skillgrow.scenarios.ascend_profile.rules import ProfileFinding, ProfileRules
from skillgrow.scenarios.ascend_profile.sources import kernel_files
from skillgrow.scenarios.ascend_profile.totals import totals

REQUIRED = ("op_type", "duration", "input_shapes", "input_dtypes", "output_shapes")
OPTIONAL = ("task_id", "input_formats", "output_formats", "hf32")

_DTYPES = {"float": "float32", "fp32": "float32", "fp16": "float16", "half": "float16", "bf16": "bfloat16"}
_OVER_PEAK = "it is over the chip's peak"
_PADDED = "all its rows would be over the chip's peak, so some must be padding"


class Kernel(Record):
    """One call. Where there is a `problem`, or no peak for the dtype, there is no `mfu`."""

    source: str
    row: int
    task_id: str
    op_type: str
    input_shapes: str
    dtype: str
    duration_us: float
    sizes: dict[str, int] = Field(default_factory=dict)
    assumption: str = ""
    flops: int | None = None
    achieved_tflops: float | None = None
    peak_tflops: float | None = None
    mfu: float | None = None
    problem: str | None = None


class Group(Record):
    """The calls of one operator on the same shapes."""

    op_type: str
    input_shapes: str
    dtype: str
    count: int
    flops: int | None
    """Of one call."""
    total_us: float
    achieved_tflops: float | None
    peak_tflops: float | None
    mfu: float | None
    note: str


class Mfu(Record):
    chip: str
    mfu: float | None
    """Over the kernels that have one, weighted by time. None when any kernel is over the peak."""
    covered_share: float | None = None
    """The share of all compute time that those kernels take."""
    uncovered: dict[str, float] = Field(default_factory=dict)
    """The rest of the compute time, as a share for each operator type, the largest first."""
    groups: list[Group]
    kernels: list[Kernel]
    findings: list[ProfileFinding]


def known_chip(name: str, rules: ProfileRules) -> str | None:
    """The rules' spelling of a chip, so that "Ascend 910b3" finds 910B3."""

    def bare(chip: str) -> str:
        return re.sub(r"^ascend|[\W_]", "", chip.lower())

    return next((chip for chip in rules.hardware.peaks if bare(chip) == bare(name)), None)


def mfu(
    paths: Sequence[Path],
    rules: ProfileRules,
    chip: str,
    attention: flops.Attention,
    peak: float | None = None,
) -> Mfu:
    """A `peak` in TFLOPS stands in for the chip's, for every dtype."""
    chip = known_chip(chip, rules) or chip
    peaks = rules.hardware.peaks.get(chip, {})
    files = kernel_files(paths)
    kernels = [
        _rated(kernel, peak or peaks.get(kernel.dtype))
        for file in files
        if records_shapes(file, rules)
        for kernel in _counted_kernels(file, rules, attention)
    ]
    if not kernels:
        raise InputError(
            "no kernel has a matmul or attention type with its shapes.",
            file=files[0],
            hint=f"They are recorded from profiler level 1 ({LEVEL_1}), "
            "in kernel_details.csv, op_summary_*.csv or the database. "
            "The types that count are in the skill's rules/operators.yaml.",
        )
    groups = _grouped(kernels)
    rated = [(kernel.mfu, kernel.duration_us) for kernel in kernels if kernel.mfu is not None]
    overall = None
    if rated and all(kernel.problem != _OVER_PEAK for kernel in kernels):
        overall = sum(share * time for share, time in rated) / sum(time for _, time in rated)
    uncovered = _uncovered(files, kernels, rules)
    return Mfu(
        chip=chip,
        mfu=overall,
        covered_share=round(max(1 - sum(uncovered.values()), 0), 4),
        uncovered={op_type: round(share, 4) for op_type, share in uncovered.items() if share >= 0.00005},
        groups=groups,
        kernels=kernels,
        findings=[*_doubts(kernels, chip, rules), *_underused(groups, rules)],
    )


def _uncovered(files: Sequence[Path], kernels: Sequence[Kernel], rules: ProfileRules) -> dict[str, float]:
    report, times = totals(files, rules), defaultdict[str, float](float)
    for row in report.totals:
        if row.share is not None:
            times[row.op_type] += row.total_us
    for kernel in kernels:
        if kernel.mfu is not None:
            times[kernel.op_type] -= kernel.duration_us
    ranked = sorted(times.items(), key=lambda item: -item[1])
    return {op_type: max(time, 0) / (report.compute_us or 1) for op_type, time in ranked}


def _counted_kernels(file: Path, rules: ProfileRules, attention: flops.Attention) -> Iterator[Kernel]:
    for frame in read_kernels(file, rules, REQUIRED, OPTIONAL):
        roles = {op_type: rules.role(op_type.strip()) for op_type in frame["op_type"].unique()}
        counted = [op_type for op_type, role in roles.items() if role not in (None, "conversion")]
        rows = frame[frame["op_type"].isin(counted)].fillna({"duration": 0})
        for number, row in zip(rows.index, rows.to_dict("records"), strict=True):
            dtype = row["input_dtypes"].split(";")[0].strip('" ').lower().removeprefix("dt_")
            dtype = _DTYPES.get(dtype, dtype)
            if dtype == "float32" and row["hf32"].strip().upper() == "YES":
                dtype = "hf32"
            outcome: dict[str, Any]
            try:
                work = _work(row, roles[row["op_type"]], attention)
                outcome = {"flops": work.flops, "sizes": work.sizes, "assumption": work.assumption}
            except flops.Uncountable as reason:
                outcome = {"problem": str(reason)}
            yield Kernel(
                source=str(file),
                row=number,
                task_id=row["task_id"].strip(),
                op_type=row["op_type"].strip(),
                input_shapes=row["input_shapes"].strip('" '),
                dtype=dtype,
                duration_us=row["duration"],
                **outcome,
            )


def _work(row: Mapping[Any, Any], role: str | None, attention: flops.Attention) -> flops.Arithmetic:
    if row["cut_short"]:
        raise flops.Uncountable("its row lacks a cell")
    if not row["duration"]:
        raise flops.Uncountable("it has no duration")
    inputs = flops.untiled(flops.parse_shapes(row["input_shapes"]), row["input_formats"])
    outputs = flops.untiled(flops.parse_shapes(row["output_shapes"]), row["output_formats"])
    tiled = "NZ" in row["input_formats"] + row["output_formats"]
    if role == "matmul":
        return flops.matmul(inputs, outputs, tiled)
    if role == "grouped_matmul":
        return flops.grouped_matmul(inputs, outputs, tiled)
    if role == "inference_attention":
        return flops.inference_attention(inputs, outputs, attention)
    work = flops.attention(inputs, outputs, attention)
    # The backward pass has four matmuls for the forward's two. Recomputing the scores is not useful work.
    return replace(work, flops=2 * work.flops) if role == "attention_backward" else work


def _rated(kernel: Kernel, peak: float | None) -> Kernel:
    if kernel.flops is None:
        return kernel
    achieved = kernel.flops / kernel.duration_us / 1e6
    rating: dict[str, Any] = {"achieved_tflops": achieved, "peak_tflops": peak}
    if peak:
        problem = _PADDED if "groups" in kernel.sizes else _OVER_PEAK
        rating |= {"problem": problem} if achieved > peak else {"mfu": achieved / peak}
    return kernel.model_copy(update=rating)


def _grouped(kernels: Sequence[Kernel]) -> list[Group]:
    alike: dict[tuple[object, ...], list[Kernel]] = defaultdict(list)
    for kernel in kernels:
        alike[kernel.op_type, kernel.input_shapes, kernel.dtype, kernel.flops].append(kernel)
    groups = []
    for calls in alike.values():
        first, total = calls[0], sum(call.duration_us for call in calls)
        achieved = first.flops * len(calls) / total / 1e6 if first.flops else None
        problem = next((call.problem for call in calls if call.problem), None)
        groups.append(
            Group(
                **first.model_dump(include={"op_type", "input_shapes", "dtype", "flops", "peak_tflops"}),
                count=len(calls),
                total_us=round(total, 6),
                achieved_tflops=achieved,
                mfu=achieved / first.peak_tflops if achieved and first.peak_tflops and not problem else None,
                note=problem or first.assumption,
            )
        )
    return sorted(groups, key=lambda group: -group.total_us)


def _doubts(kernels: Sequence[Kernel], chip: str, rules: ProfileRules) -> Iterator[ProfileFinding]:
    by_problem: dict[str, list[Kernel]] = defaultdict(list)
    for kernel in kernels:
        if kernel.problem:
            by_problem[kernel.problem].append(kernel)
    if over := by_problem.pop(_OVER_PEAK, None):
        top = max(over, key=lambda kernel: kernel.achieved_tflops or 0)
        yield rules.finding(
            "over_peak",
            phrase(
                "{n} of {total} kernels exceed the peak of {chip}, so every MFU is in doubt.",
                n=len(over),
                total=len(kernels),
                chip=chip,
            ),
            f"{top.source}, row {top.row}: {top.achieved_tflops:.2f} TFLOPS against {top.peak_tflops:g}",
        )
    for problem, alike in by_problem.items():
        first = alike[0]
        evidence = phrase("{n} in all, first {place}", n=len(alike), place=f"{first.source}, row {first.row}")
        yield rules.finding(
            "uncounted", phrase("{name} is not counted: {why}.", name=first.op_type, why=problem), evidence
        )
    unrated = [kernel.dtype for kernel in kernels if kernel.flops and not kernel.peak_tflops]
    for dtype in sorted(set(unrated)):
        summary = phrase(
            "No {dtype} peak is known for {chip}, so those kernels have TFLOPS but no MFU.",
            dtype=dtype,
            chip=chip,
        )
        yield rules.finding("no_peak", summary, f"{unrated.count(dtype)} of {len(kernels)} kernels")


def _underused(groups: Sequence[Group], rules: ProfileRules) -> Iterator[ProfileFinding]:
    low = [group for group in groups if group.mfu is not None and group.mfu < rules.thresholds.low_mfu]
    for group in low[:5]:
        yield rules.finding(
            "low_mfu",
            phrase(
                "{name} on {shapes} reaches {share:.1%} of the peak.",
                name=group.op_type,
                shapes=group.input_shapes,
                share=group.mfu,
            ),
            f"{group.count} calls, {group.total_us:,.1f} us in all, {group.achieved_tflops:.1f} TFLOPS",
        )
