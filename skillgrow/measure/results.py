"""Results that are loaded one at a time, so that a large suite's outputs are never in memory together."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self, TypeVar, overload

from skillgrow.records import CaseResult

_Whole = TypeVar("_Whole")

_HELD_WHOLE = 100


class Scored(Protocol):
    @property
    def status(self) -> str: ...

    @property
    def score(self) -> float | None: ...


class _Loading(Sequence[_Whole]):
    """Each item is loaded afresh whenever it is read."""

    def __init__(self, items: Sequence[Any], load: Callable[[Any], _Whole]) -> None:
        self._items, self._load = items, load

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> _Whole: ...

    @overload
    def __getitem__(self, index: slice) -> Self: ...

    def __getitem__(self, index: int | slice) -> _Whole | Self:
        if isinstance(index, slice):
            return type(self)(self._items[index], self._load)
        return self._load(self._items[index])


def loaded(items: Sequence[Any], load: Callable[[Any], _Whole]) -> Sequence[_Whole]:
    """A few items are loaded now. Many are loaded as they are read."""
    return _Loading(items, load) if len(items) > _HELD_WHOLE else [load(item) for item in items]


class Results(_Loading[CaseResult]):
    """Statuses and scores are known without loading."""

    _items: Sequence[Scored]

    def having(self, status: str) -> "Results":
        return Results([item for item in self._items if item.status == status], self._load)

    def scores(self) -> list[float]:
        """Of the cases that could be read."""
        return [item.score for item in self._items if item.score is not None]
