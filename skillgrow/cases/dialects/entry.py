"""An entry of a suite that notes which of its keys a reader has used, so that the rest can be named."""

from collections.abc import Iterator, Mapping
from typing import Any

from skillgrow.cases.dialects.own_keys import LIKE_A_CHECK

_LABELS = {"tags", "skill", "skills", "ambiguous_with"}
"""These lists say what a case is about, and hold no checks."""


class Entry(Mapping[str, Any]):
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._data = data
        self._used: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        self._used.add(key)
        return self._data[key]

    def __contains__(self, key: object) -> bool:
        return key in self._data

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def unread(self) -> Iterator[str]:
        """The unused keys that hold a list or a mapping, as checks do. A single value is a remark."""
        for key, value in self._data.items():
            if key == "metadata" and isinstance(value, dict):
                yield from (f"{key}.{name}" for name in _checks_among(value))
            elif key not in self._used and _holds_several(key, value):
                yield key


def _checks_among(metadata: Mapping[str, Any]) -> Iterator[str]:
    for key, value in metadata.items():
        if _holds_several(key, value) or (value not in (None, "", [], {}) and LIKE_A_CHECK.match(key)):
            yield key


def _holds_several(key: str, value: Any) -> bool:
    return bool(value) and isinstance(value, list | dict) and key[:1].isalpha() and key not in _LABELS
