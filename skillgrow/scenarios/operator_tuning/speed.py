"""Whether a candidate is really faster than its baseline on one case."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median, variance
from typing import Literal, NamedTuple, get_args

from skillgrow.kit import InputError, Record, Sentence, phrase, suggest, t_critical, welch
from skillgrow.scenarios.operator_tuning.measured import Metric, Pair, Timing
from skillgrow.scenarios.operator_tuning.places import BASELINES, own_words

Outcome = Literal["faster", "slower", "unclear", "incomparable"]

MAX_SPEEDUP = 100.0
"""Past this a candidate is unproven, unless its timed calls were checked."""
_SUSPICIOUS_SPEEDUP = 10
_LIKELY_GAIN_PERCENT = 2


class Speed(Record):
    """Each list has the forward and the reverse order, or one entry where the order is not recorded."""

    case: str
    metric: Metric
    outcome: Outcome
    baseline_us: list[float]
    candidate_us: list[float]
    change_percent: list[float]
    """Negative is faster."""
    interval_percent: list[tuple[float, float]] | None
    """The 95% interval of each change, where there are samples."""
    flags: list[Sentence]


class _Estimate(NamedTuple):
    before: float
    after: float
    interval: tuple[float, float] | None
    """Of the change, in percent."""


def speed(pair: Pair, min_gain: float = 0) -> Speed:
    """A gain must exceed `min_gain` percent in every order, and so must all of its interval."""
    orders = list(zip(pair.baseline.orders, pair.candidate.orders, strict=True))
    estimates = [_by_neighbours(*order) if pair.adjacent else _by_means(*order) for order in orders]
    before, after = [one.before for one in estimates], [one.after for one in estimates]
    changes = [100 * (new / old - 1) for old, new in zip(before, after, strict=True)]
    known = [one.interval for one in estimates if one.interval]
    intervals = known if len(known) == len(estimates) else None
    bounds = intervals or [(change, change) for change in changes]
    outcome: Outcome = "unclear"
    if pair.candidate.metric == "primary":
        outcome = "incomparable"
    elif all(high < -min_gain for _, high in bounds):
        outcome = "faster"
    elif min(changes) > 0 and any(low > 0 for low, _ in bounds):
        outcome = "slower"
    return Speed(
        case=pair.candidate.case,
        metric=pair.candidate.metric,
        outcome=outcome,
        baseline_us=[round(time, 6) for time in before],
        candidate_us=[round(time, 6) for time in after],
        change_percent=[round(change, 2) for change in changes],
        interval_percent=intervals
        and [(round(max(low, -100), 2), round(high, 2)) for low, high in intervals],
        flags=list(_flags(pair, sampled=intervals is not None)),
    )


def _by_means(old: Sequence[float], new: Sequence[float]) -> _Estimate:
    before = fmean(old)
    if min(len(old), len(new)) < 2:
        return _Estimate(before, fmean(new), None)
    test = welch(old, new)
    return _Estimate(before, fmean(new), (100 * test.low / before, 100 * test.high / before))


def _by_neighbours(old: Sequence[float], new: Sequence[float]) -> _Estimate:
    """The trimmed mean of the log ratios, with Tukey and McLaughlin's interval.

    A machine's speed drifts, which a ratio of neighbours cancels. Other programs disturb a few runs,
    which leaving out a fifth of the ratios at each end removes.
    """
    ratios = sorted(math.log(after / before) for before, after in zip(old, new, strict=True))
    cut = len(ratios) // 5
    kept = ratios[cut : len(ratios) - cut]
    centre, before = fmean(kept), median(old)
    if len(kept) < 2:
        return _Estimate(before, before * math.exp(centre), None)
    spread = variance(min(max(ratio, kept[0]), kept[-1]) for ratio in ratios) * (len(ratios) - 1)
    margin = t_critical(len(kept) - 1) * math.sqrt(spread / len(kept) / (len(kept) - 1))
    interval = 100 * math.expm1(centre - margin), 100 * math.expm1(centre + margin)
    return _Estimate(before, before * math.exp(centre), interval)


def needs_more_samples(pair: Pair) -> bool:
    """Whether it looks faster without proof, or slower with proof in only one order."""
    found = speed(pair)
    if found.outcome == "slower":
        return any(low <= 0 for low, _ in found.interval_percent or ())
    gain = 100 * (1 - min(map(min, pair.candidate.orders)) / min(map(min, pair.baseline.orders)))
    return found.outcome == "unclear" and max(gain, -fmean(found.change_percent)) > _LIKELY_GAIN_PERCENT


def unchecked_speedup(pair: Pair) -> float:
    """The speed-up that the clock alone vouches for, in the worse order."""
    orders = zip(pair.baseline.orders, pair.candidate.orders, strict=True)
    return 1 if pair.verified else min(median(old) / median(new) for old, new in orders)


def _flags(pair: Pair, sampled: bool) -> Iterator[str]:
    old, new = pair.baseline.kernels, pair.candidate.kernels
    if old and new and old != new:
        yield phrase("kernel counts differ: {new:g} a call against {old:g}", new=new, old=old)
    if (times := unchecked_speedup(pair)) > _SUSPICIOUS_SPEEDUP:
        yield phrase(
            "suspicious: {times:,.0f} times faster, as when a result is cached or the work is not waited for",
            times=times,
        )
    if pair.candidate.metric == "primary":
        yield phrase("only the primary kernel is timed")
    if len(pair.candidate.orders) == 1:
        yield phrase("one order")
    if not sampled:
        yield phrase("no noise estimate")


def choose_baseline(timings: Sequence[Timing], wanted: str | None) -> str | None:
    variants = list(dict.fromkeys(timing.variant for timing in timings))
    if wanted is None or not variants:
        return next((name for name in (*BASELINES, *variants) if name in variants), None)
    for name in (wanted, "_".join(own_words(wanted))):
        if name in variants:
            return name
    raise InputError(f'the reports time nothing called "{wanted}".', hint=suggest(wanted, variants))


def paired(timings: Sequence[Timing], baseline: str | None) -> Iterator[Pair]:
    """Each case that a candidate shares with the baseline, by the best metric that both have."""
    known: dict[tuple[str, str], dict[Metric, Timing]] = defaultdict(dict)
    for timing in sorted(timings, key=lambda timing: timing.metric == "primary"):
        known[timing.variant, timing.case].setdefault(timing.metric, timing)
        if timing.metric == "primary" and timing.kernels == 1:
            known[timing.variant, timing.case].setdefault(
                "device", timing.model_copy(update={"metric": "device"})
            )
    for (variant, case), own in known.items():
        other = known.get((baseline or "", case), {})
        shared = [metric for metric in get_args(Metric) if metric in own and metric in other]
        if shared and variant != baseline:
            yield Pair(baseline=other[shared[0]], candidate=own[shared[0]])
