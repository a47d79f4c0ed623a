"""From wins, ties and losses so far: how likely each case is to be better, worse or the same.

This only steers where executions go and how much is staked. A wrong belief costs power, never validity.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# A kind of case, by its chances that one pair is a win and a loss, with its share among its like.
_SAME = ((0.004, 0.004, 0.3), (0.075, 0.075, 0.42), (0.24, 0.24, 0.23), (0.48, 0.48, 0.05))
_MUCH = ((0.97, 0.002, 0.2), (0.85, 0.007, 0.35), (0.55, 0.04, 0.17))
_LITTLE = ((0.38, 0.14, 0.14), (0.2, 0.05, 0.09), (0.62, 0.34, 0.05))
_UP = np.array([*_MUCH, *_LITTLE])
_KINDS = np.vstack([_SAME, _UP, _UP[:, [1, 0, 2]]])
_WIN, _LOSS = _KINDS[:, 0], _KINDS[:, 1]
_CHANCES = np.stack([_WIN, 1 - _WIN - _LOSS, _LOSS])
_LOG_CHANCES = np.log(_CHANCES)
_HARMED = _LOSS - _WIN > 0.4

_PRIOR_CASES = 8
"""The prior weighs as much as this many cases. Beyond that, the cases teach each other."""
_BROAD = 0.2
"""The prior chance that an effect is small and broad."""
_HIGHEST_STAKE = 0.97


@dataclass(frozen=True)
class Prior:
    """The shares of cases that are expected to be better and worse."""

    better: float
    worse: float

    @cached_property
    def worlds(self) -> tuple[np.ndarray, np.ndarray]:
        """Three stories, each with its shares of the kinds, and the chance of each story.

        A few cases move much; or most are a little better; or most are a little worse.
        """
        same = 1 - self.better - self.worse
        sizes = (len(_SAME), len(_MUCH), len(_LITTLE), len(_MUCH), len(_LITTLE))
        weights = (
            (same, self.better, self.better, self.worse, self.worse),
            (0.12, 0.08, 3, 0.01, 0.02),
            (0.12, 0.01, 0.02, 0.08, 3),
        )
        shares = np.array([_KINDS[:, 2] * np.repeat(row, sizes) for row in weights])
        broad = _BROAD / (self.better + self.worse)
        chances = np.array([1 - _BROAD, broad * self.better, broad * self.worse])
        return shares / shares.sum(axis=1, keepdims=True), chances


@dataclass(frozen=True)
class Odds:
    """For each case: the chances of the next pair, and that it is clearly harmed."""

    win: np.ndarray
    loss: np.ndarray
    harmed: np.ndarray

    @classmethod
    def given(cls, counts: np.ndarray, prior: Prior) -> "Odds":
        """`counts` has a row of wins, ties and losses for each case."""
        evidence = counts @ _LOG_CHANCES
        likelihood = np.exp(evidence - evidence.max(axis=1, keepdims=True))
        expected, chances = prior.worlds
        fit = np.log(likelihood @ expected.T).sum(axis=0)
        chances = chances * np.exp(fit - fit.max())
        shares = expected
        for _ in range(3):
            by_world = likelihood * shares[:, None]
            by_world /= by_world.sum(axis=2, keepdims=True)
            shares = _PRIOR_CASES * expected + by_world.sum(axis=1)
        kinds = np.tensordot(chances / chances.sum(), by_world, axes=1)
        return cls(kinds @ _WIN, kinds @ _LOSS, kinds @ _HARMED)

    def stakes(self, direction: int) -> np.ndarray:
        """Kelly's share of wealth to stake on a win (direction 1) or on a loss (-1)."""
        edge = direction * (self.win - self.loss) / (self.win + self.loss)
        return np.asarray(edge.clip(0, _HIGHEST_STAKE))

    def growth(self, direction: int) -> np.ndarray:
        """The expected rise of log wealth from one more pair."""
        stakes = direction * self.stakes(direction)
        return np.asarray(self.win * np.log1p(stakes) + self.loss * np.log1p(-stakes))
