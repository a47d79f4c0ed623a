"""Where one step of one rank goes, and how that is read from a timeline."""

from array import array
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from skillgrow.scenarios.ascend_profile.rules import UNKNOWN, ProfileRules
from skillgrow.scenarios.ascend_profile.timelines import Timeline


@dataclass(frozen=True)
class StepTime:
    """Microseconds. Communication is what computing does not hide, and the bubble is part of it."""

    computing: float
    communication: float
    free: float
    bubble: float

    @property
    def total(self) -> float:
        return self.computing + self.communication + self.free


def timeline_steps(timeline: Timeline, rules: ProfileRules) -> dict[str, StepTime]:
    """A timeline without profiler steps is one step, from its first kernel to its last."""
    communicates = cache(rules.communicates)
    values = array("d")
    for call in timeline.calls():
        values.extend((call.start, call.start + call.duration, communicates(UNKNOWN, call.core, call.name)))
    if not values:
        return {}
    calls = np.frombuffer(values).reshape(-1, 3)
    busy, computing = _merged(calls), _merged(calls[calls[:, 2] == 0])
    steps = {}
    for name, (start, end) in (timeline.steps or {"": (busy[0, 0], busy[-1, 1])}).items():
        any_time, compute_time = (float(np.diff(spans.clip(start, end)).sum()) for spans in (busy, computing))
        steps[name] = StepTime(compute_time, any_time - compute_time, float(end - start) - any_time, 0)
    return steps


def _merged(calls: NDArray[np.float64]) -> NDArray[np.float64]:
    """Spans that do not overlap and cover the same time. Kernels on different streams run at once."""
    spans = calls[calls[:, 0].argsort(), :2]
    spans[:, 1] = np.maximum.accumulate(spans[:, 1])
    spans[1:, 0] = np.maximum(spans[1:, 0], spans[:-1, 1])
    return spans
