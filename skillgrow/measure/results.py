"""Results that are loaded one at a time, so that a large suite's outputs are never in memory together."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, overload

from skillgrow.records import CaseResult


class Scored(Protocol):
    @property
    def status(self) -> str: ...

    @property
    def score(self) -> float | None: ...


class Results(Sequence[CaseResult]):
    """Each is loaded afresh whenever it is read. Statuses and scores are known without that."""

    def __init__(self, items: Sequence[Scored], load: Callable[[Any], CaseResult]) -> None:
        self._items, self._load = items, load

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> CaseResult: ...

    @overload
    def __getitem__(self, index: slice) -> "Results": ...

    def __getitem__(self, index: int | slice) -> "CaseResult | Results":
        if isinstance(index, slice):
            return Results(self._items[index], self._load)
        return self._load(self._items[index])

    def having(self, status: str) -> "Results":
        return Results([item for item in self._items if item.status == status], self._load)

    def scores(self) -> list[float]:
        """Of the cases that could be read."""
        return [item.score for item in self._items if item.score is not None]
