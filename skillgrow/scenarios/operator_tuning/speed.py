"""Whether a candidate is really faster than its baseline on one case."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median, variance
from typing import Literal, get_args

from skillgrow.errors import InputError
from skillgrow.files.validation import suggest
from skillgrow.records import Record
from skillgrow.records.base import Sentence
from skillgrow.scenarios.operator_tuning.measured import Metric, Pair, Timing
from skillgrow.scenarios.operator_tuning.places import BASELINES, own_words
from skillgrow.stats import welch_summaries
from skillgrow.wording import phrase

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


def speed(pair: Pair, min_gain: float = 0) -> Speed:
    """A gain must exceed `min_gain` percent in every order, and so must all of its interval."""
    orders = [
        (_summary(old, pair.trimmed), _summary(new, pair.trimmed))
        for old, new in zip(pair.baseline.orders, pair.candidate.orders, strict=True)
    ]
    before, after = ([mean for mean, _, _ in side] for side in zip(*orders, strict=True))
    changes = [100 * (new / old - 1) for old, new in zip(before, after, strict=True)]
    intervals = None
    if all(size > 1 for order in orders for _, _, size in order):
        tests = zip((welch_summaries(*order) for order in orders), before, strict=True)
        intervals = [(100 * test.low / old, 100 * test.high / old) for test, old in tests]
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


def _summary(samples: Sequence[float], trimmed: bool) -> tuple[float, float, int]:
    """The mean, variance and size. Trimmed, they turn Welch's test into Yuen's."""
    cut = len(samples) // 5 if trimmed else 0
    kept = sorted(samples)[cut : len(samples) - cut]
    if len(kept) < 2:
        return kept[0], 0, 1
    winsorised = [min(max(sample, kept[0]), kept[-1]) for sample in samples]
    return fmean(kept), variance(winsorised) * (len(samples) - 1) / (len(kept) - 1), len(kept)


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
