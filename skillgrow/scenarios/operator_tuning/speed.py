"""Whether a candidate is really faster than its baseline on one case."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal, get_args

from skillgrow.errors import InputError
from skillgrow.files.validation import suggest
from skillgrow.records import Record
from skillgrow.scenarios.operator_tuning.measured import Metric, Pair, Timing
from skillgrow.scenarios.operator_tuning.places import BASELINES, own_words
from skillgrow.stats import welch

Outcome = Literal["faster", "slower", "unclear", "incomparable"]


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
    flags: list[str]


def speed(pair: Pair, min_gain: float = 0) -> Speed:
    """A gain must exceed `min_gain` percent in every order, and so must all of its interval."""
    orders = list(zip(pair.baseline.orders, pair.candidate.orders, strict=True))
    before, after = ([fmean(samples) for samples in side] for side in zip(*orders, strict=True))
    changes = [100 * (new / old - 1) for old, new in zip(before, after, strict=True)]
    intervals = None
    if all(len(samples) > 1 for order in orders for samples in order):
        tests = zip((welch(*order) for order in orders), before, strict=True)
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


def _flags(pair: Pair, sampled: bool) -> Iterator[str]:
    old, new = pair.baseline.kernels, pair.candidate.kernels
    if old and new and old != new:
        yield f"kernel counts differ: {new:g} a call against {old:g}"
    if pair.candidate.metric == "primary":
        yield "only the primary kernel is timed"
    if len(pair.candidate.orders) == 1:
        yield "one order"
    if not sampled:
        yield "no noise estimate"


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
