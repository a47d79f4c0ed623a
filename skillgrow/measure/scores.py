"""What paired results add up to."""

from collections.abc import Sequence
from statistics import fmean

from skillgrow import stats
from skillgrow.measure.pairs import Pairs, wrong_share
from skillgrow.records import Change, Scores, Split

RISK = 0.05


def measure(pairs: Sequence[Pairs], split: Split | None = None) -> Scores:
    """The mean scores and the gain. The group is the unit, so repeats of a case never pose as cases."""
    pairs = [pair for pair in pairs if split in (None, pair.case.split)]
    if not pairs:
        return Scores()
    baseline, candidate = (fmean(fmean(pair.scores()[side]) for pair in pairs) for side in (0, 1))
    test = stats.paired(_by_group(pairs))
    return Scores(
        cases=len(pairs),
        baseline=baseline,
        candidate=candidate,
        gain=candidate - baseline,
        low=max(test.low, -1),
        high=min(test.high, 1),
        p=test.p,
        repeats=min(len(pair.before) for pair in pairs),
    )


def harmful(pairs: Sequence[Pairs], differences: Sequence[Change], wrong_cap: float) -> list[Change]:
    """For deterministic arms: the broken checks, and missing values turned wrong unless those stay rare."""
    watched = [pair for pair in pairs if pair.case.split == "holdout"] or pairs
    before = wrong_share(result for pair in watched for result in pair.before)
    after = wrong_share(result for pair in watched for result in pair.after)
    tolerated = after <= max(wrong_cap, before)
    return [
        c for c in differences if c.kind == "broken" or (c.kind == "now_wrong" and (c.vital or not tolerated))
    ]


def fallen_checks(pairs: Sequence[Pairs]) -> list[str]:
    """The checks that fall across many cases, by too little in each to be confirmed there."""
    drops: dict[str, list[float]] = {}
    for pair in pairs:
        for check, (before, after, _) in pair.by_check().items():
            drops.setdefault(check, []).append(before - after)
    falling = {check: values for check, values in drops.items() if sum(values) > 0}
    return [check for check, values in falling.items() if stats.sign_flip(values) <= RISK / 2 / len(drops)]


def _by_group(pairs: Sequence[Pairs]) -> list[float]:
    """One difference for each group, scaled so that their mean is the mean over cases."""
    totals: dict[str, float] = {}
    for pair in pairs:
        totals[pair.case.unit] = totals.get(pair.case.unit, 0) + pair.difference
    return [total * len(totals) / len(pairs) for total in totals.values()]
