"""Checking that arms which are declared deterministic really are."""

import math
from collections.abc import Sequence
from typing import Literal

from skillgrow.measure.arm import Arm
from skillgrow.measure.pairs import Pairs, agree, changes
from skillgrow.measure.session import Session

RERUNS = 4
"""At least this many reruns a side, so that a lone flaky case cannot agree with itself by luck."""


def rerun(
    session: Session, a: Arm, b: Arm, pairs: Sequence[Pairs], series: str
) -> Literal["agrees", "differs", "unfinished"]:
    """Run every changed case again on both arms, outside the cache."""
    changed = {change.case for change in changes(pairs)}
    first = {pair.case.id: pair for pair in pairs if pair.case.id in changed}
    repeats = math.ceil(RERUNS / len(first)) if first else 0
    again = session.pairs(a, b, series, [(pair.case, n) for n in range(repeats) for pair in first.values()])
    for pair in again:
        known = first[pair.case.id]
        for expected, results in ((known.before[0], pair.before), (known.after[0], pair.after)):
            if not all(agree(expected, result) for result in results):
                return "differs"
    return "agrees" if sum(len(pair.before) for pair in again) == repeats * len(first) else "unfinished"
