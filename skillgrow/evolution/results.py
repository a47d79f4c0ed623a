"""A replay's results, held compressed, so that a large suite's outputs are never in memory together."""

from collections.abc import Callable, Sequence
from typing import overload

from skillgrow.records import CaseResult
from skillgrow.store.evaluations import Packed


class Results(Sequence[CaseResult]):
    """Each is unpacked afresh whenever it is read. Statuses and scores are known without that."""

    def __init__(self, items: Sequence[Packed | CaseResult], unpack: Callable[[bytes], CaseResult]) -> None:
        self._items, self._unpack = items, unpack

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> CaseResult: ...

    @overload
    def __getitem__(self, index: slice) -> "Results": ...

    def __getitem__(self, index: int | slice) -> "CaseResult | Results":
        if isinstance(index, slice):
            return Results(self._items[index], self._unpack)
        item = self._items[index]
        return self._unpack(item.body) if isinstance(item, Packed) else item

    def having(self, status: str) -> "Results":
        return Results([item for item in self._items if item.status == status], self._unpack)

    def scores(self) -> list[float]:
        """Of the cases that could be read."""
        return [item.score for item in self._items if item.score is not None]
