"""Checking that arms which are declared deterministic really are."""

import math
from collections.abc import Sequence
from typing import Literal

from skillgrow.measure.arm import Arm
from skillgrow.measure.pairs import Pairs, agree, changes
from skillgrow.measure.session import Session

RERUNS = 4
"""At least this many reruns a side, so that a lone flaky case cannot agree with itself by luck."""
_HELD_TOGETHER = 100


def rerun(
    session: Session, a: Arm, b: Arm, pairs: Sequence[Pairs], series: str
) -> Literal["agrees", "differs", "unfinished"]:
    """Run every changed case again on both arms, outside the cache."""
    first = {pair.case.id: pair for pair in pairs if changes([pair])}
    repeats = math.ceil(RERUNS / len(first)) if first else 0
    samples = [(pair.case, n) for n in range(repeats) for pair in first.values()]
    finished = 0
    for start in range(0, len(samples), _HELD_TOGETHER):
        for pair in session.pairs(a, b, series, samples[start : start + _HELD_TOGETHER]):
            known = first[pair.case.id]
            for expected, results in ((known.before[0], pair.before), (known.after[0], pair.after)):
                if not all(agree(expected, result) for result in results):
                    return "differs"
            finished += len(pair.before)
    return "agrees" if finished == len(samples) else "unfinished"
