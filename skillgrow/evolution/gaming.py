"""Noticing a finalist that passes its checks by giving every case's answer at once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from statistics import fmean

from skillgrow.measure import checks
from skillgrow.measure.pairs import Pairs
from skillgrow.records import Case, CaseResult, Expectation, Output
from skillgrow.wording import phrase

_MOST_CASES, _MOST_ANSWERS = 30, 12


def gaming_doubt(pairs: Sequence[Pairs], whole: Callable[[CaseResult], CaseResult]) -> str:
    """Grade each output against what other cases expect. A real answer fails those, as the baseline's did."""
    pairs = pairs[:_MOST_CASES]
    wanted = [_searches(pair.case) for pair in pairs]
    shared = set.intersection(*map(set, wanted)) if wanted else set()
    own = [{key: found[key] for key in found.keys() - shared} for found in wanted]
    labelled = [(pair, answers) for pair, answers in zip(pairs, own, strict=True) if len(answers) == 1]
    answers = {key: expectation for _, found in labelled for key, expectation in found.items()}
    if len(labelled) < max(4, len(pairs) / 2) or len(answers) < 2:
        return ""
    before, after = [], []
    for pair, mine in labelled:
        others = [answers[key] for key in sorted(answers.keys() - mine.keys())[:_MOST_ANSWERS]]
        before.append(_share_met(others, whole(pair.before[0]).output))
        after.append(_share_met(others, whole(pair.after[0]).output))
    if fmean(after) < 0.7 or fmean(after) - fmean(before) < 0.3:
        return ""
    return phrase(
        "Its outputs also contain what the other cases expect, so it may pass by naming every answer. "
        "Read them, and use an `equals` check or a negated one to rule that out."
    )


def _searches(case: Case) -> dict[str, Expectation]:
    """The checks that look for something in the output, and ignore whatever else is there."""
    found = (check for check in case.checks if check.type in ("contains", "regex") and not check.negate)
    return {f"{check.type} {check.file} {check.path} {check.value}": check for check in found}


def _share_met(expectations: Sequence[Expectation], output: Output) -> float:
    met = 0.0
    for expectation in expectations:
        with suppress(checks.Absent):
            met += checks.SCORES[expectation.type](expectation, checks.subject(expectation, output))
    return met / len(expectations)
