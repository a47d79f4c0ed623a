"""The times in a report: paired records, rows with a column for each implementation, or nested tables."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from skillgrow.kit import InputError
from skillgrow.scenarios.operator_tuning.measured import Metric, Pair, Timing
from skillgrow.scenarios.operator_tuning.places import (
    ReportPlace,
    batch_in,
    names_implementation,
    number,
    own_words,
    words,
)

MICROSECONDS = {"ns": 1e-3, "us": 1.0, "ms": 1e3, "s": 1e6, "sec": 1e6, "seconds": 1e6}

_SIDES = ("baseline", "candidate")
_ORDERS = ("forward", "reverse")
_NOT_A_CALL = re.compile(
    r"host|init|executor|aicpu|min|max|p(?!50)\d+|std\w*|cv|warmup|iters|overhead|compile|wait|timeout|delta"
)
_CLOCK = {"median", "p50", "mean", "avg", "average", "latency", "latencies", "time", "times", "duration"}
_CLOCK |= {"elapsed", "samples", "repeat", "repeats", "e2e", "wall"}
_SUMMED, _ON_DEVICE = {"all", "total", "sum"}, {"device", "dev", "kernel", "kernels"}
_VOCABULARY = {*MICROSECONDS, *_CLOCK, *_SUMMED, *_ON_DEVICE, "primary", "compute", "dur", "logical", "call"}


def is_paired(place: ReportPlace) -> bool:
    """Whether a mapping is a record such as {name, baseline: [forward, reverse], candidate: [...]}."""
    return all(_paired_side(place, side) is not None for side in _SIDES)


def _paired_side(place: ReportPlace, side: str) -> list[Any] | None:
    value = place.node.get(side)
    if isinstance(value, list) and not any(isinstance(item, dict) for item in value):
        return value
    named, prefix = (value, "") if isinstance(value, dict) else (place.node, f"{side}_")
    return [named[prefix + order] for order in _ORDERS] if all(prefix + o in named for o in _ORDERS) else None


def pair(place: ReportPlace, name: str) -> Pair:
    scale = MICROSECONDS.get("".join(words(str(place.fields.get("unit")))), 1)
    timings = {}
    for side in _SIDES:
        orders = [as_samples(order, scale) for order in _paired_side(place, side) or ()]
        if len(orders) != len(_ORDERS) or not all(orders):
            raise InputError(
                f'"{side}" must be [forward, reverse]: two positive times, or two lists of them.',
                file=place.file,
                place=f'record "{name}"',
                hint="Time both in each order: baseline then candidate, and candidate then baseline.",
            )
        timings[side] = Timing(
            variant=name if side == "candidate" else side,
            case=str(place.node.get("case", "")),
            orders=orders,
            kernels=number(place.node.get(f"{side}_kernels")),
        )
    return Pair(**timings)


def as_samples(value: Any, scale: float) -> tuple[float, ...]:
    """Nothing, unless all are times. A failed run often leaves a 0 or N/A."""
    times = [number(item) or 0 for item in (value if isinstance(value, list) else [value])]
    return tuple(time * scale for time in times) if all(0 < time < math.inf for time in times) else ()


def timings(places: Sequence[ReportPlace]) -> Iterator[Timing]:
    timed: dict[tuple[str | int, ...], str] = {}
    for place in places:
        # What lies under a time is its breakdown, unless it is about another batch.
        if any(timed.get(place.trail[:depth]) == place.batch for depth in range(len(place.trail))):
            continue
        for timing in _own_timings(place):
            timed[place.trail] = place.batch
            yield timing


def _own_timings(place: ReportPlace) -> Iterator[Timing]:
    """Of several figures for one metric, samples come first and then the median."""

    def precedence(key: str) -> tuple[bool, bool]:
        return not isinstance(place.node[key], list), "median" not in key

    for key in sorted(place.node, key=precedence):
        metric, scale = _metric(key, place)
        if metric and (samples := as_samples(place.node[key], scale)) and (variant := _variant(key, place)):
            yield Timing(
                variant=variant,
                case=_case(place, variant),
                metric=metric,
                orders=(samples,),
                kernels=_kernels(place, variant),
            )


def _metric(key: str, place: ReportPlace) -> tuple[Metric | None, float]:
    """What a key measures, and the microseconds in its unit."""
    parts = set(key.split("_"))
    unit = next(iter(parts & MICROSECONDS.keys()), None)
    if unit is None and (parts & _CLOCK - {"repeat", "repeats"} or names_implementation(key)):
        around = (*place.keys[-1:], str(place.fields.get("unit")))
        unit = next((word for text in around for word in words(text) if word in MICROSECONDS), None)
    counts = key == "samples" and not isinstance(place.node[key], list)
    if (
        unit is None
        or counts
        or key.endswith("per_s")
        or batch_in(key)
        or any(map(_NOT_A_CALL.fullmatch, parts))
    ):
        return None, 1
    metric: Metric | None = "latency"
    if "primary" not in parts and parts & _ON_DEVICE and parts & {*_SUMMED, "device"}:
        metric = "device"
    elif parts & {"primary", "kernel", "compute"}:
        metric = "primary"
    elif parts & _SUMMED and "call" not in parts:
        metric = None
    return metric, MICROSECONDS[unit]


def _variant(key: str, place: ReportPlace) -> str | None:
    """The implementation that a key names, as in torch_median_us, or else the one of its place."""
    prefix = "_".join(word for word in own_words(key) if word not in _VOCABULARY)
    if names_implementation(prefix):
        return prefix
    keyed = (own_words(key) for key in place.keys if not key.isdecimal())
    around = place.known_variant or "_".join(next(filter(None, keyed), []))
    if prefix:
        return None if around else prefix
    return around or "_".join(own_words(place.file.stem)) or place.file.absolute().parent.name


def _case(place: ReportPlace, variant: str) -> str:
    shape = "" if place.batch else place.labels.get("shape", place.labels.get("size"))
    parts = (place.name(variant), place.batch and f"batch {place.batch}", place.labels.get("dtype"), shape)
    return " ".join(str(part) for part in parts if part)


def _kernels(place: ReportPlace, variant: str) -> float | None:
    for key, value in {**place.fields, **place.node}.items():
        if re.fullmatch(rf"({re.escape(variant)}_)?kernel(s|_count)_per_(logical_)?call", key):
            return number(value.get("total") if isinstance(value, dict) else value)
    return None
