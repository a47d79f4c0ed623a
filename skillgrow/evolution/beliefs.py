"""What the noisy search believes about each case and each patch on trial.

The model is linear: a score is the case's level under the parent, plus the effect of every trial patch
that was applied, plus noise. A Kalman filter keeps the joint Gaussian posterior, so that everything known
about the parent is reused, and one execution informs every patch at once.
"""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import ThreadpoolController

_EFFECT_SPREAD = 0.08
"""The prior standard deviation of a patch's effect."""
_LEVEL_SPREAD = 0.3
_NOISE_GRID = np.geomspace(1e-4, 0.3, 40)
_MEMORY = 0.7
"""How much of the evidence about the noise carries over from one wave to the next."""
_THREAD_POOLS = ThreadpoolController()

Observation = tuple[int, Sequence[str], float]
"""A case's index, the trial patches that were applied, and the score."""


class Beliefs:
    def __init__(self, cases: int, level: float) -> None:
        self._cases = cases
        self._patches: list[str] = []
        self._mean = np.full(cases, level)
        self._covariance = np.eye(cases) * _LEVEL_SPREAD**2
        self._noise_evidence = np.zeros(len(_NOISE_GRID))
        self.noise = 0.2
        """The variance of one execution's score."""

    @property
    def levels(self) -> np.ndarray:
        return np.asarray(self._mean[: self._cases]).clip(0, 1)

    def effect(self, patch: str) -> tuple[float, float]:
        """The posterior mean and standard deviation."""
        at = self._index(patch)
        return float(self._mean[at]), float(np.sqrt(max(self._covariance[at, at], 1e-12)))

    def add(self, patch: str) -> None:
        self._patches.append(patch)
        self._mean = np.append(self._mean, 0.0)
        self._covariance = np.pad(self._covariance, (0, 1))
        self._covariance[-1, -1] = _EFFECT_SPREAD**2

    def observe(self, observations: Sequence[Observation]) -> None:
        # On matrices this small, BLAS threads only spin, and take the cores from the executions.
        with _THREAD_POOLS.limit(limits=1, user_api="blas"):
            self._update(observations)

    def _update(self, observations: Sequence[Observation]) -> None:
        design = np.zeros((len(observations), len(self._mean)))
        for row, (case, patches, _) in enumerate(observations):
            design[row, [case, *map(self._index, patches)]] = 1
        surprise = np.array([score for *_, score in observations]) - design @ self._mean
        shared = self._covariance @ design.T
        spreads, axes = np.linalg.eigh(design @ shared)
        spreads = np.maximum(spreads, 0)
        self._learn_noise(spreads, axes.T @ surprise)
        gain = shared @ (axes / (spreads + self.noise)) @ axes.T
        self._mean = self._mean + gain @ surprise
        self._covariance = self._covariance - gain @ shared.T

    def adopt(self, patch: str) -> None:
        """The patch joins the parent: its effect moves into the levels."""
        at, cases = self._index(patch), slice(self._cases)
        effect, gap = self._mean[at], max(1 - self.levels.mean(), 1e-3)
        self._mean[cases] += effect
        self._covariance[cases] += self._covariance[at]
        self._covariance[:, cases] += self._covariance[:, [at]]
        # No patch lifts every case alike, and it may have mended what the other patches were mending.
        overlap = min(1.0, 1.5 * abs(effect) / gap)
        doubt = np.concatenate([np.full(self._cases, 1.5 * effect), overlap * self._mean[self._cases :]])
        self._covariance += np.diag(doubt**2)
        self.forget(patch)

    def forget(self, patch: str) -> None:
        at = self._index(patch)
        self._mean = np.delete(self._mean, at)
        self._covariance = np.delete(np.delete(self._covariance, at, 0), at, 1)
        self._patches.remove(patch)

    def _index(self, patch: str) -> int:
        return self._cases + self._patches.index(patch)

    def _learn_noise(self, spreads: np.ndarray, surprise: np.ndarray) -> None:
        """By marginal likelihood, which suits pass-or-fail and continuous scores alike."""
        variance = spreads[:, None] + _NOISE_GRID
        likelihood = -0.5 * (np.log(variance) + surprise[:, None] ** 2 / variance).sum(axis=0)
        self._noise_evidence = _MEMORY * self._noise_evidence + likelihood
        weights = np.exp(self._noise_evidence - self._noise_evidence.max())
        self.noise = float(weights @ _NOISE_GRID / weights.sum())
