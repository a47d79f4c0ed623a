"""Proving that B loses less than a margin against A, on average over the cases."""

import math
import random
from dataclasses import replace

from skillgrow.measure.duel import Duel, Standing

_MOST_DRAWS = 600
_PRIOR_PAIRS = 8


def no_worse(duel: Duel, margin: float, risk: float) -> Standing:
    """A bet on `difference + margin`. Cases are drawn at random, since the claim is about their mean."""
    chance, used = random.Random(0), [0] * duel.size
    log_wealth, goal = 0.0, -math.log(risk)
    count, total, squares = _PRIOR_PAIRS, _PRIOR_PAIRS * margin, _PRIOR_PAIRS * 0.06
    harmed = any(harm.confirmed for harm in duel.harms())
    while used and not harmed and log_wealth < goal and total > -2 and sum(used) < _MOST_DRAWS:
        index = chance.randrange(duel.size)
        difference = duel.difference(index, used[index])
        if duel.exhausted and difference is None:
            break
        used[index] += 1
        if difference is not None:
            stake = min(max(total / squares, 0), 0.9 / (1 - margin))
            log_wealth += math.log1p(stake * (difference + margin))
            count, total, squares = (
                count + 1,
                total + difference + margin,
                squares + (difference + margin) ** 2,
            )
    duel.settle_harm()
    growth = min(max(total, 0) ** 2 / (2 * count * squares), margin * 0.9)
    to_prove = 2 * math.ceil(max(goal - log_wealth, 0) / growth) if growth > 0.003 else None
    return replace(duel.standing(risk), proved=log_wealth >= goal, to_prove=to_prove)
