"""The gates: pure functions from what was observed to a verdict."""

import math
from collections.abc import Sequence

from skillgrow.measure.duel import Standing
from skillgrow.measure.pairs import Pairs, changes
from skillgrow.measure.scores import RISK, fallen_checks, harmful, measure
from skillgrow.records import Change, Decision, Scores, Settle, Verdict
from skillgrow.wording import joined, percent, phrase, points

MIN_GROUPS = 3
"""With fewer unseen groups held out, a gain on one of them says too little, and harm would go unnoticed."""
WORRYING, _VITAL_WORRYING = 0.5, 0.1
"""Beliefs in a harm that the budget could neither confirm nor clear, above which a person must look."""
_ENCOURAGING = 3
"""The wealth at which a bet that is not yet won counts as a good sign."""


def attempt_risk(attempt: int) -> float:
    """Each finalist's part of the risk. Over any number of attempts, the parts add up to 5%."""
    return 0.04 if attempt == 1 else 0.01 / (attempt * (attempt - 1))


def deterministic_gate(pairs: Sequence[Pairs], wrong_cap: float, must_fix: bool = True) -> Decision:
    """Accept a finalist that fixes a check and breaks none, in either split."""
    differences = changes(pairs)
    verdict, reason = _deterministic_verdict(pairs, differences, wrong_cap, must_fix)
    return Decision(
        verdict=verdict,
        reason=reason,
        gate="deterministic",
        holdout=measure(pairs, "holdout"),
        train=measure(pairs, "train"),
        changes=tuple(differences),
        worse=tuple(pair.case.id for pair in pairs if pair.difference < 0),
    )


def _deterministic_verdict(
    pairs: Sequence[Pairs], differences: Sequence[Change], wrong_cap: float, must_fix: bool
) -> tuple[Verdict, str]:
    harm = harmful(pairs, differences, wrong_cap)
    fixed = [change for change in differences if change.kind == "fixed"]
    if vital := next((change for change in harm if change.vital), None):
        return "rejected", _breaks_vital(vital.check, vital.case)
    if must_fix and not fixed:
        return "rejected", phrase("It fixes no check.")
    unseen = sum(change.split == "holdout" for change in fixed)
    gains = ""
    if fixed:
        gains = phrase("It fixes {n:check}, {unseen} of them in held-out cases.", n=len(fixed), unseen=unseen)
    if harm:
        worth_a_look = not must_fix or sum(pair.difference for pair in pairs) > 0
        return "needs_review" if worth_a_look else "rejected", joined([gains, _cost(harm)])
    if not any(pair.case.split == "holdout" for pair in pairs):
        return "needs_review", joined([gains, phrase("No held-out case could screen it for harm.")])
    if _fits_only_train(pairs, fixed):
        doubt = phrase("The held-out cases still fail those checks, so it may only store the train answers.")
        return "needs_review", joined([gains, doubt])
    sentences = [gains, phrase("It breaks no check in {n:case}.", n=len(pairs))]
    if wrong := sum(change.kind == "now_wrong" for change in differences):
        cap = percent(wrong_cap)
        sentences.append(phrase("Within the cap of {cap}, {n:missing value} turned wrong.", cap=cap, n=wrong))
    return "accepted", joined(sentences)


def _cost(harm: Sequence[Change]) -> str:
    broken = sum(change.kind == "broken" for change in harm)
    costs = []
    if broken:
        costs.append(phrase("breaks {n:check}", n=broken))
    if len(harm) > broken:
        costs.append(phrase("turns {n:missing value} wrong", n=len(harm) - broken))
    first = harm[0]
    return phrase(
        "But it {costs}, such as {check} in {case}.",
        costs=joined(costs, ", "),
        check=first.check,
        case=first.case,
    )


def _fits_only_train(pairs: Sequence[Pairs], fixed: Sequence[Change]) -> bool:
    """Whether it mends so many train cases, and none of their held-out like, that it is no chance."""
    if any(change.split == "holdout" for change in fixed):
        return False
    checks = {change.check for change in fixed}
    failing = [p.case for p in pairs if any(c.id in checks and not c.passed for c in p.before[0].checks)]
    mended = {pair.case.unit for pair in pairs if pair.case in failing and pair.difference > 0}
    train = {case.unit for case in failing if case.split != "holdout"}
    everywhere = {case.unit for case in failing}
    return math.comb(len(train), len(mended)) < 0.01 * math.comb(len(everywhere), len(mended))


def noisy_gate(held: Standing, taught: Standing, groups: int) -> Decision:
    """Accept a gain that is proved on the held-out cases, is a net gain there, and does no harm.

    `taught` is a fresh duel on train cases. It can keep a version for review, and never proves one.
    """
    holdout, train = measure(held.passes), measure(taught.passes)
    verdict, reason = _noisy_verdict(held, taught, groups, holdout)
    settle = None
    if verdict == "needs_review" and not _costs(held, taught):
        settle = _settle(held, groups)
    return Decision(
        verdict=verdict,
        reason=reason,
        gate="noisy" if groups >= MIN_GROUPS else "few_cases",
        holdout=holdout,
        train=train,
        changes=tuple(changes([*held.pairs, *taught.pairs])),
        worse=tuple(dict.fromkeys(harm.case for harm in (*held.harms, *taught.harms) if harm.confirmed)),
        settle=settle,
    )


def _noisy_verdict(held: Standing, taught: Standing, groups: int, holdout: Scores) -> tuple[Verdict, str]:
    if broken := _broken_vital(held, taught):
        return "rejected", broken
    proved = held.proved and groups >= MIN_GROUPS
    if costs := _costs(held, taught):
        net = held.net * len(held.passes) + taught.net * len(taught.passes)
        return "needs_review" if net > 0 else "rejected", joined([_moved(holdout), _taught(taught), costs])
    if proved and (holdout.gain or 0) > 0:
        if worry := _worry(held, taught):
            return "needs_review", joined([_moved(holdout), worry])
        proof = phrase("Repeats prove that at least one of them improved, and none was found to get worse.")
        return "accepted", joined([_moved(holdout), proof, _breadth(holdout)])
    if proved:
        unproven = phrase("Some held-out case is really better, but no net gain is shown.")
    elif groups < MIN_GROUPS:
        unproven = phrase("Too few held-out cases were run to show that it helps on other tasks.")
    else:
        unproven = phrase("That it helps on cases which it was not written for is unproven.")
    sentences = [_taught(taught), _moved(holdout), unproven, _worry(held, taught)]
    if _is_promising(held, taught):
        return "needs_review", joined(sentences)
    return "rejected", joined([phrase("It is not shown to be better."), _taught(taught), _moved(holdout)])


def no_worse_gate(held: Standing, groups: int, margin: float) -> Decision:
    """For a shorter skill. `held.proved` says that it loses less than the margin."""
    holdout, allowed = measure(held.passes), f"{100 * margin:g}"
    verdict: Verdict = "needs_review"
    settle = None
    if broken := _broken_vital(held):
        verdict, finding = "rejected", broken
    elif costs := _costs(held):
        verdict, finding = "rejected" if held.net < -margin else "needs_review", costs
    elif held.proved and groups >= MIN_GROUPS and not _worry(held):
        verdict, finding = "accepted", phrase("It is proved to lose less than {n} points there.", n=allowed)
    else:
        finding = joined([phrase("That it loses less than {n} points is unproven.", n=allowed), _worry(held)])
        settle = _settle(held, groups)
    return Decision(
        verdict=verdict,
        reason=joined([_moved(holdout), finding]),
        gate="noisy" if groups >= MIN_GROUPS else "few_cases",
        holdout=holdout,
        changes=tuple(changes(held.pairs)),
        worse=tuple(dict.fromkeys(harm.case for harm in held.harms if harm.confirmed)),
        settle=settle,
    )


def _is_promising(held: Standing, taught: Standing) -> bool:
    if held.net < 0 and held.against >= _ENCOURAGING:
        return False
    if held.net > 0 and held.wealth >= _ENCOURAGING:
        return True
    if taught.exhausted:  # The search saw a gain, and the budget ended before that could be refuted.
        return taught.net >= 0
    return taught.net > 0 and (taught.proved or taught.wealth >= _ENCOURAGING)


def _settle(held: Standing, groups: int) -> Settle:
    if groups < MIN_GROUPS:
        return Settle(cases=MIN_GROUPS - groups)
    if held.to_prove is None and held.passes:
        return Settle(cases=max(3, groups))
    return Settle(executions=(held.to_prove or 10) + 2 * min(groups, 10) + 6 * len(held.harms))


def _broken_vital(*standings: Standing) -> str:
    harms = (harm for standing in standings for harm in standing.harms)
    return next((_breaks_vital(harm.check, harm.case) for harm in harms if harm.confirmed and harm.vital), "")


def _breaks_vital(check: str, case: str) -> str:
    return phrase(
        "It breaks the check {check} in {case}, which is critical or required.", check=check, case=case
    )


def _costs(*standings: Standing) -> str:
    for standing in standings:
        for harm in standing.harms:
            if harm.confirmed:
                return phrase(
                    "But repeats confirm that it breaks the check {check} in {case}.",
                    check=harm.check,
                    case=harm.case,
                )
        for check in fallen_checks(standing.passes):
            return phrase("But the check {check} fails more often, across the cases.", check=check)
    return ""


def _worry(*standings: Standing) -> str:
    for harm in (harm for standing in standings for harm in standing.harms):
        if harm.belief > (_VITAL_WORRYING if harm.vital else WORRYING):
            return phrase(
                "It may break {check} in {case}: the repeats so far do not tell.",
                check=harm.check,
                case=harm.case,
            )
    return ""


def _moved(holdout: Scores) -> str:
    if holdout.gain is None:
        return ""
    return phrase(
        "On {n:held-out case}, which the search never saw, the score goes from {before} to {after}.",
        n=holdout.cases,
        before=percent(holdout.baseline),
        after=percent(holdout.candidate),
    )


def _taught(taught: Standing) -> str:
    if not taught.passes:
        return ""
    values = {"n": len(taught.passes), "gain": points(measure(taught.passes).gain or 0)}
    if taught.proved and taught.net > 0:
        return phrase("On {n:case} that it was written for, repeats confirm {gain} points.", **values)
    return phrase(
        "On {n:case} that it was written for, fresh runs give {gain} points, which may be luck.", **values
    )


def _breadth(holdout: Scores) -> str:
    interval = {"low": points(holdout.low or 0), "high": points(holdout.high or 0)}
    if holdout.p is not None and holdout.p <= RISK:
        return phrase(
            "The gain is broad enough to expect on tasks like these ({low} to {high} points).", **interval
        )
    return phrase(
        "The cases are too few to say what it gains on other tasks ({low} to {high} points).", **interval
    )
