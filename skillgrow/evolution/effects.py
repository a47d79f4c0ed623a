"""What the targeted search believes each patch does to each check of each case.

A real edit mends or breaks a few cases outright and leaves the rest alone. So for each check there is one
question: which patch, if any, moves it, and from what chance of passing to what other? Bayes' rule answers
it from every execution so far, whichever patches that execution had.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from skillgrow.records import CaseResult

_LEVELS = np.array([0.06, 0.3, 0.5, 0.7, 0.94])
_LEVEL_PRIOR = np.array([0.33, 0.06, 0.1, 0.06, 0.45])
# A move from one level to another, by index, and how usual it is.
_MENDS = ((0, 4, 0.72), (0, 3, 0.23), (0, 2, 0.05), (1, 4, 0.5), (2, 4, 0.2))
_BREAKS = ((4, 0, 0.8), (4, 1, 0.2), (3, 0, 0.6), (2, 0, 0.3))
_FROM, _TO = (np.array([move[side] for move in (*_MENDS, *_BREAKS)]) for side in (0, 1))
_MOVE_PRIOR = _LEVEL_PRIOR[_FROM] * np.array([move[2] for move in (*_MENDS, *_BREAKS)])
_IS_MEND = _TO > _FROM
_LOG_CHANCES = np.log([_LEVELS, 1 - _LEVELS])

_ODDS_OF_MENDING_ANOTHER = 0.03
_ODDS_OF_BREAKING, _ODDS_OF_BREAKING_AGAIN = 0.04, 0.3
_NOTICEABLE = 0.12
"""How far a graded score must move to count as a change."""


class Row(NamedTuple):
    """A check of one case, and the score that counts as a pass of it."""

    case: str
    check: str
    bar: float
    weight: float
    """Its share of the case."""
    vital: bool


@dataclass
class _History:
    """One case's executions: the patches that each had, and its result. The first is the baseline's."""

    runs: list[tuple[frozenset[str], CaseResult]] = field(default_factory=list)

    def table(self, patches: Sequence[str]) -> tuple[list[Row], np.ndarray]:
        """Its rows, and for each the passes and failures with each patch, then in all."""
        first = self.runs[0][1]
        checks = {check.id: check for _, result in reversed(self.runs) for check in result.checks}
        scores = [
            {"ran": 1.0} | {check.id: check.score for check in result.checks} for _, result in self.runs
        ]
        total = sum(check.weight for check in checks.values()) or 1
        rows = [
            Row(first.case.id, name, bar, check.weight / total, first.case.critical or check.required)
            for name, check in checks.items()
            for bar in _bars(scores[0].get(name, 0))
        ]
        passed = np.array([[score.get(row.check, 0) >= row.bar for score in scores] for row in rows], float)
        had = np.array([[*(patch in applied for patch in patches), True] for applied, _ in self.runs], float)
        return rows, np.stack([passed @ had, (1 - passed) @ had], axis=-1)


def _bars(first: float) -> list[float]:
    """A check that began half met can be both mended and broken."""
    up, down = min(first + _NOTICEABLE, 1), first - _NOTICEABLE
    return [bar for bar, possible in ((up, first < 1), (down, down > 0)) if possible]


class Effects:
    """The evidence. `picture` says what follows from it."""

    def __init__(self) -> None:
        self._cases: dict[str, _History] = {}
        self._targets: dict[str, tuple[Collection[str], float]] = {}
        self._tables: dict[str, tuple[list[Row], np.ndarray]] = {}
        self._picture: Picture | None = None

    def add(self, patch: str, targets: Collection[str] = (), rivals: int = 1) -> None:
        """`targets` are the cases that it was written for, as were `rivals` patches, itself included."""
        self._targets[patch] = targets, max(1 / max(len(targets), 1), min(1 / rivals, 0.4))
        self._tables, self._picture = {}, None

    def observe(self, patches: Collection[str], result: CaseResult) -> None:
        self._cases.setdefault(result.case.id, _History()).runs.append((frozenset(patches), result))
        self._tables.pop(result.case.id, None)
        self._picture = None

    def forget(self, patch: str) -> None:
        """The patch has left the stack. Where it may have mattered, executions with it say nothing now."""
        for case in self.picture().touched_by(patch):
            history = self._cases[case]
            history.runs = [(applied, result) for applied, result in history.runs if patch not in applied]
        del self._targets[patch]
        self._tables, self._picture = {}, None

    def has_run(self, case: str, patches: Collection[str]) -> bool:
        """Whether each of the patches has been in some execution of the case."""
        return frozenset().union(*(applied for applied, _ in self._cases[case].runs)).issuperset(patches)

    def picture(self) -> "Picture":
        if self._picture is None:
            patches = list(self._targets)
            for case in self._cases.keys() - self._tables.keys():
                self._tables[case] = self._cases[case].table(patches)
            tables = [self._tables[case] for case in self._cases]
            rows = [row for found, _ in tables for row in found]
            odds = np.array([[self._odds(patch, row.case) for patch in patches] for row in rows])
            self._picture = Picture(rows, patches, np.concatenate([counts for _, counts in tables]), odds)
        return self._picture

    def _odds(self, patch: str, case: str) -> float:
        targets, odds = self._targets[patch]
        return odds if case in targets else _ODDS_OF_MENDING_ANOTHER


class Picture:
    """The posterior. Arrays run over rows, then patches."""

    def __init__(self, rows: list[Row], patches: list[str], counts: np.ndarray, mending: np.ndarray) -> None:
        self.rows, self.patches = rows, patches
        with_patch, in_all = counts[:, :-1], counts[:, -1]
        unmoved = in_all @ _LOG_CHANCES
        moved = (in_all[:, None] - with_patch) @ _LOG_CHANCES[:, _FROM] + with_patch @ _LOG_CHANCES[:, _TO]
        scale = np.maximum(unmoved.max(axis=1), moved.max(axis=(1, 2), initial=-np.inf))
        unmoved = np.exp(unmoved - scale[:, None]) * _LEVEL_PRIOR
        moved = np.exp(moved - scale[:, None, None]) * _MOVE_PRIOR
        breaking = np.full(mending.shape, _ODDS_OF_BREAKING)
        for _ in range(2):  # A patch that breaks one check is the first suspect for the next.
            weighed = moved * np.where(_IS_MEND, mending[..., None], breaking[..., None])
            total = unmoved.sum(axis=1) + weighed.sum(axis=(1, 2))
            self._unmoved, self._moved = unmoved / total[:, None], weighed / total[:, None, None]
            self.mends, self.breaks = self._moved @ _IS_MEND, self._moved @ ~_IS_MEND
            sure = self.breaks**2
            breaking = _ODDS_OF_BREAKING + _ODDS_OF_BREAKING_AGAIN * (sure.sum(axis=0) - sure).clip(0, 1)

    @cached_property
    def levels(self) -> np.ndarray:
        """Each row's chance of passing with all the patches."""
        return np.asarray(self._unmoved @ _LEVELS + self._moved.sum(axis=1) @ _LEVELS[_TO])

    def cases(self, chances: np.ndarray, least: float) -> list[str]:
        """The cases with a row whose chance is at least this, the highest first."""
        ranked = np.argsort(-chances, kind="stable")
        return list(dict.fromkeys(self.rows[index].case for index in ranked if chances[index] >= least))

    def column(self, chances: np.ndarray, patch: str) -> np.ndarray:
        return chances[:, self.patches.index(patch)]

    def favours(self, patch: str, earlier: "Picture") -> bool:
        """Whether something seen since the earlier picture speaks for the patch mending a check."""
        was = dict(zip(earlier.rows, earlier.column(earlier.mends, patch), strict=True))
        now = zip(self.rows, self.column(self.mends, patch), strict=True)
        return any(belief > 1.2 * was.get(row, 0) and belief > 0.05 for row, belief in now)

    def touched_by(self, patch: str) -> list[str]:
        return self.cases(self.column(self.mends + self.breaks, patch), 0.12)

    def worth(self, patch: str) -> float:
        """The patch's expected gain, in whole cases."""
        shifts = self._moved[:, self.patches.index(patch)] @ (_LEVELS[_TO] - _LEVELS[_FROM])
        return float(shifts @ [row.weight for row in self.rows])

    def most_telling(self, row: int) -> list[str]:
        """The patches to run this row's case with, to learn most about which one moves it."""
        shares = self._moved[row].sum(axis=1)
        half = np.zeros(len(shares), bool)
        for index in np.argsort(-shares, kind="stable"):
            half[index] = shares[half].sum() + shares[index] / 2 <= shares.sum() / 2 + 1e-9
        designs = (np.ones_like(half), half, ~half, np.zeros_like(half))
        best = max(designs, key=lambda design: round(self._information(row, design), 9))
        return [patch for patch, chosen in zip(self.patches, best, strict=True) if chosen]

    def _information(self, row: int, design: np.ndarray) -> float:
        unmoved, moved = self._unmoved[row], self._moved[row]
        shares = np.append(moved.sum(axis=1), unmoved.sum())
        passes = np.append(np.where(design, moved @ _LEVELS[_TO], moved @ _LEVELS[_FROM]), unmoved @ _LEVELS)
        return float(_entropy(passes.sum()) - shares @ _entropy(passes / np.maximum(shares, 1e-300)))


def _entropy(chance: np.ndarray) -> np.ndarray:
    chance = np.clip(chance, 1e-9, 1 - 1e-9)
    return np.asarray(-chance * np.log(chance) - (1 - chance) * np.log(1 - chance))
