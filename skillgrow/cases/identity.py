"""What makes two cases the same case, and which cases must stay together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillgrow.files.hashing import digest
from skillgrow.records import Case

_HEAD_BYTES = 256 * 1024


def content_key(case: Case) -> str:
    """Names what a case asks, whatever its id, its position, its spacing or its letter case."""
    asked = " ".join(case.input.casefold().split()) if isinstance(case.input, str) else case.input
    if asked in (None, "") and not case.files:
        return digest("id", case.id)[:16]
    return digest(asked, sorted(map(_file_key, case.files)))[:16]


def _file_key(path: Path) -> str:
    """A file's size and first bytes tell it from others, without reading a whole archive of reports."""
    try:
        if path.is_dir():
            return digest(sorted((entry.name, _file_key(entry)) for entry in path.iterdir()))
        with path.open("rb") as stream:
            return digest(path.stat().st_size, stream.read(_HEAD_BYTES).hex())
    except OSError:
        return path.name  # The harness reports it when the case is run.


@dataclass(frozen=True)
class Unit:
    """Cases that share a group or their content. They share a split, and count once as evidence."""

    cases: tuple[Case, ...]
    keys: tuple[str, ...]
    """The content key of each case."""

    @cached_property
    def name(self) -> str:
        return min(case.unit for case in self.cases)


def units_of(cases: Sequence[Case]) -> list[Unit]:
    keys = [content_key(case) for case in cases]
    leaders: dict[str, str] = {}

    def leader(name: str) -> str:
        while leaders.setdefault(name, name) != name:
            leaders[name] = leaders[leaders[name]]
            name = leaders[name]
        return name

    first_with: dict[str, str] = {}
    for case, key in zip(cases, keys, strict=True):
        leaders[leader(case.unit)] = leader(first_with.setdefault(key, case.unit))
    members: dict[str, list[int]] = {}
    for index, case in enumerate(cases):
        members.setdefault(leader(case.unit), []).append(index)
    return [Unit(tuple(cases[i] for i in found), tuple(keys[i] for i in found)) for found in members.values()]
