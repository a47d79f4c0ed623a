"""The gates: pure functions from paired results to a verdict."""

from collections.abc import Iterator, Sequence
from statistics import fmean, stdev

from skillgrow import stats
from skillgrow.measure.pairs import Pairs, changes, wrong_share
from skillgrow.records import Change, Decision, Scores, Split, Verdict
from skillgrow.wording import count, percent, points

RISK = 0.05
MIN_GROUPS = 6
"""With fewer holdout groups, even a gain on every one of them proves next to nothing."""
_PROMISING = 0.15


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


def deterministic_gate(pairs: Sequence[Pairs], wrong_cap: float) -> Decision:
    """Accept a finalist that fixes a check and breaks none, in either split."""
    differences, holdout = changes(pairs), measure(pairs, "holdout")
    verdict, reason = _deterministic_verdict(pairs, differences, wrong_cap)
    return Decision(
        verdict=verdict,
        reason=reason,
        gate="deterministic",
        holdout=holdout,
        train=measure(pairs, "train"),
        changes=tuple(differences),
        worse=tuple(pair.case.id for pair in pairs if pair.difference < 0),
    )


def harms(pairs: Sequence[Pairs], differences: Sequence[Change], wrong_cap: float) -> list[Change]:
    """The broken checks, and the missing values turned wrong unless wrong ones stay rare."""
    watched = [pair for pair in pairs if pair.case.split == "holdout"] or pairs
    before = wrong_share(result for pair in watched for result in pair.before)
    after = wrong_share(result for pair in watched for result in pair.after)
    tolerated = after <= max(wrong_cap, before)
    return [
        c for c in differences if c.kind == "broken" or (c.kind == "now_wrong" and (c.vital or not tolerated))
    ]


def _deterministic_verdict(
    pairs: Sequence[Pairs], differences: Sequence[Change], wrong_cap: float
) -> tuple[Verdict, str]:
    harm = harms(pairs, differences, wrong_cap)
    fixed = [change for change in differences if change.kind == "fixed"]
    if vital := next((change for change in harm if change.vital), None):
        return "rejected", f"It breaks {vital.check} in {vital.case}, which is critical or required."
    if not fixed:
        return "rejected", "It fixes no check."
    unseen = sum(change.split == "holdout" for change in fixed)
    gains = f"It fixes {count(len(fixed), 'check')} ({unseen or 'none'} of them in the holdout)"
    if harm:
        broken = sum(change.kind == "broken" for change in harm)
        costs = [f"breaks {broken}"] * bool(broken)
        costs += [f"turns {count(len(harm) - broken, 'missing value')} wrong"] * (len(harm) > broken)
        reason = f"{gains} but {' and '.join(costs)}, such as {harm[0].check} in {harm[0].case}."
        return "needs_review" if sum(pair.difference for pair in pairs) > 0 else "rejected", reason
    if not any(pair.case.split == "holdout" for pair in pairs):
        return (
            "needs_review",
            f"It fixes {count(len(fixed), 'check')}, but no held-out case could screen it for harm.",
        )
    wrong = sum(change.kind == "now_wrong" for change in differences)
    aside = f" Within the cap of {percent(wrong_cap)}, {count(wrong, 'missing value')} turned wrong." * bool(
        wrong
    )
    return "accepted", f"{gains} and breaks none.{aside}"


def noisy_gate(pairs: Sequence[Pairs], risk: float = RISK) -> Decision:
    """Accept a gain on the holdout that chance would give at most `risk` of the time, and no sure harm.

    Train cases among the pairs are there to be watched for harm; they never count towards the gain.
    """
    held = [pair for pair in pairs if pair.case.split == "holdout"]
    holdout, worse = measure(held), reliably_worse(pairs)
    gain, p = holdout.gain or 0, holdout.p or 1
    measured = (
        f"{points(gain)} points on {count(holdout.cases, 'held-out case')} "
        f"(95% interval {points(holdout.low or 0)} to {points(holdout.high or 0)}, p = {p:.3f})"
    )
    verdict: Verdict
    if broken := next(_broken_vitals(pairs), None):
        verdict, reason = "rejected", f"It reliably breaks {broken}."
    elif p <= risk and worse:
        verdict, reason = (
            "needs_review",
            f"It gains {measured}, but got reliably worse on {', '.join(worse[:5])}.",
        )
    elif p <= risk:
        verdict, reason = "accepted", f"It gains {measured}."
    elif gain > 0 and p <= _PROMISING:
        units = _by_group(held)
        more = max(stats.units_needed(gain, stdev(units)) - len(units), 2)
        verdict = "needs_review"
        reason = (
            f"It is promising but unproven: {measured}. About {more} more held-out groups would settle it."
        )
    else:
        verdict, reason = "rejected", f"It is not shown to be better: {measured}."
    return Decision(
        verdict=verdict,
        reason=reason,
        gate="noisy",
        holdout=holdout,
        changes=tuple(changes(pairs)),
        worse=worse,
    )


def few_cases_gate(pairs: Sequence[Pairs]) -> Decision:
    """With too few cases to speak of others, ask only whether these very cases got better."""
    test = stats.paired(repeat_differences(pairs) or [0])
    measured = f"{points(test.difference)} points over paired repeats, p = {test.p:.3f}"
    verdict: Verdict
    if broken := next(_broken_vitals(pairs), None):
        verdict, reason = "rejected", f"It reliably breaks {broken}."
    elif test.p <= RISK:
        verdict, reason = (
            "needs_review",
            f"It is better on these {len(pairs)}; generalisation untested ({measured}).",
        )
    else:
        verdict, reason = (
            "rejected",
            f"It is not shown to be better, even on these {len(pairs)} ({measured}).",
        )
    return Decision(
        verdict=verdict,
        reason=reason,
        gate="few_cases",
        holdout=measure(pairs, "holdout"),
        train=measure(pairs, "train"),
        changes=tuple(changes(pairs)),
        worse=reliably_worse(pairs),
    )


def reliably_worse(pairs: Sequence[Pairs], risk: float = RISK) -> tuple[str, ...]:
    """The cases whose drop stands out even after allowing for how many were looked at."""
    return tuple(pair.case.id for pair in pairs if stats.dropped(*pair.scores()) <= risk / len(pairs))


def repeat_differences(pairs: Sequence[Pairs]) -> list[float]:
    return [after - before for pair in pairs for before, after in zip(*pair.scores(), strict=True)]


def cumulative_risk(attempts: int, confirmed_from: int) -> float:
    """The chance that some attempt so far promoted noise. Confirmed attempts must pass twice."""
    single = min(attempts, confirmed_from - 1)
    return 1 - (1 - RISK) ** single * (1 - RISK**2) ** (attempts - single)


def _by_group(pairs: Sequence[Pairs]) -> list[float]:
    """One difference for each group, scaled so that their mean is the mean over cases."""
    totals: dict[str, float] = {}
    for pair in pairs:
        totals[pair.case.unit] = totals.get(pair.case.unit, 0) + pair.difference
    return [total * len(totals) / len(pairs) for total in totals.values()]


def _broken_vitals(pairs: Sequence[Pairs]) -> Iterator[str]:
    """One unlucky failure breaks nothing: the drop must be significant over the repeats."""
    tests = [(f"the critical case {p.case.id}", p.scores()) for p in pairs if p.case.critical]
    tests += [
        (f"the required check {check} in {pair.case.id}", pair.check_scores(check))
        for pair in pairs
        for check in sorted(pair.required())
    ]
    # A test in which nothing varied could raise no false alarm, so it takes no share of the risk.
    varied = [(what, scores) for what, scores in tests if len({*scores[0], *scores[1]}) > 1]
    return (what for what, scores in varied if stats.dropped(*scores) <= RISK / len(varied))
