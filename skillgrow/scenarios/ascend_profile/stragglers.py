"""Which ranks of a stage hold the others up: on every step, or on a few.

Collectives make every rank's step equally long, so the slow rank is not the one with the longest step.
It is the one that computes or idles longer while the others wait for it in communication.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median, median_low
from typing import Literal

import numpy as np

from skillgrow.scenarios.ascend_profile.rules import Thresholds
from skillgrow.scenarios.ascend_profile.step_times import StepTime

Cause = Literal["host", "compute", "communication"]
Excess = dict[int, dict[Cause, float]]
"""By rank, time beyond that of its peers, as a share of a step."""

_OWN_CAUSES: tuple[Cause, ...] = ("host", "compute")
_FEWEST_STEPS = 3
_USUAL_DEVIATIONS = 8
"""A stall is this many median deviations from a rank's usual step, so that mere jitter is none."""


@dataclass(frozen=True)
class Stall:
    cause: Cause
    steps: list[str]
    worst: float
    """As a share of a usual step."""


def parts(time: StepTime) -> dict[Cause, float]:
    return {"host": time.free, "compute": time.computing, "communication": time.communication - time.bubble}


def steady_stragglers(stage: Mapping[int, StepTime], limits: Thresholds) -> tuple[Excess, dict[int, Cause]]:
    """Against the median of the other ranks or, where most are slow, of the few that wait for them."""
    excess = _excess(stage, list(stage))
    if slow := _over(excess, limits):
        return excess, slow
    if waiting := [rank for rank, shares in excess.items() if _waits(shares, limits)]:
        against_waiting = _excess(stage, waiting)
        if slow := _over(against_waiting, limits):
            return against_waiting, slow
    # Time that a rank saves elsewhere is only spent waiting; and of two ranks neither is the odd one.
    odd = [
        rank
        for rank, shares in excess.items()
        if unexplained_communication(shares) > limits.communication_excess
    ]
    return excess, dict.fromkeys(odd if len(stage) > 2 else (), "communication")


def unexplained_communication(shares: Mapping[Cause, float]) -> float:
    return shares["communication"] + min(shares["host"] + shares["compute"], 0)


def _excess(stage: Mapping[int, StepTime], reference: list[int]) -> Excess:
    step = median(time.total for time in stage.values()) or 1
    times = {rank: parts(time) for rank, time in stage.items()}
    excess = {}
    for rank, own in times.items():
        peers = [times[other] for other in reference if other != rank] or [own]
        usual = {cause: median_low(peer[cause] for peer in peers) for cause in own}
        excess[rank] = {cause: round((time - usual[cause]) / step, 4) for cause, time in own.items()}
    return excess


def _limit(cause: Cause, limits: Thresholds) -> float:
    return limits.host_excess if cause == "host" else limits.compute_excess


def _over(excess: Excess, limits: Thresholds) -> dict[int, Cause]:
    found = {}
    for rank, shares in excess.items():
        if over := [cause for cause in _OWN_CAUSES if shares[cause] > _limit(cause, limits)]:
            found[rank] = max(over, key=shares.__getitem__)
    return found


def _waits(shares: Mapping[Cause, float], limits: Thresholds) -> bool:
    return any(
        -shares[cause] > _limit(cause, limits) and shares["communication"] > -shares[cause] / 2
        for cause in _OWN_CAUSES
    )


def stalls(stage: Mapping[int, Mapping[str, StepTime]], limits: Thresholds) -> dict[int, Stall]:
    """The ranks that lose much more than usual on some steps, while another rank waits for them."""
    ranks = list(stage)
    steps = [step for step in stage[ranks[0]] if all(step in times for times in stage.values())]
    if len(ranks) < 2 or len(steps) < _FEWEST_STEPS:
        return {}
    grid = [[stage[rank][step] for step in steps] for rank in ranks]
    length = float(np.median([[time.total for time in row] for row in grid])) or 1

    def beyond_usual(cause: Cause) -> np.ndarray:
        shares = np.array([[parts(time)[cause] for time in row] for row in grid]) / length
        return np.asarray(shares - np.median(shares, axis=1, keepdims=True))

    communication = beyond_usual("communication")
    waited = communication.max(axis=0) - communication
    found: dict[int, Stall] = {}
    for cause in _OWN_CAUSES:
        lost = beyond_usual(cause)
        # What every rank loses on a step, as on a checkpoint, is no one rank's stall.
        alone = np.minimum(lost, lost - lost.min(axis=0))
        jitter = float(np.median(np.abs(lost - np.median(lost, axis=0))))
        stalled = (alone > max(limits.stall_excess, _USUAL_DEVIATIONS * jitter)) & (waited > alone / 2)
        for index in np.flatnonzero(stalled.any(axis=1)):
            own = np.flatnonzero(stalled[index])
            stall = Stall(cause, [steps[at] for at in own], float(alone[index, own].max()))
            if ranks[index] not in found or stall.worst > found[ranks[index]].worst:
                found[ranks[index]] = stall
    return found
