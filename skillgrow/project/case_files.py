"""A look at a skill's case files that opens none of them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from skillgrow.cases.reading import DOCUMENTS
from skillgrow.files.hashing import digest
from skillgrow.files.tables import TABLES
from skillgrow.limits import MB
from skillgrow.project.project import Subject

_MANY_FILES, _MANY_BYTES = 500, MB
_PARSED = (*DOCUMENTS, *TABLES)

_State = tuple[int, int, int]
"""A file's size, and when its content and its entry last changed."""


@dataclass(frozen=True)
class CaseFiles:
    states: dict[str, _State]
    stamp: str
    """Changes when one of the files does, or a setting with which they are read."""

    @property
    def many(self) -> bool:
        """Whether reading them may take more than about a second."""
        sizes = (size for path, (size, _, _) in self.states.items() if path.lower().endswith(_PARSED))
        return len(self.states) > _MANY_FILES or sum(sizes) > _MANY_BYTES


def case_files(subject: Subject) -> CaseFiles:
    states = _states(file for path in subject.case_paths for file in _files_at(str(path), set()))
    return CaseFiles(states, digest(states, subject.config.model_dump_json()))


def stamp_of(paths: Iterable[str]) -> str:
    """Changes when a file does that is at or under one of these paths."""
    return digest(_states(file for path in paths for file in _files_at(path, set())))


def _states(files: Iterable[str]) -> dict[str, _State]:
    states = {}
    for file in files:
        with suppress(OSError):
            found = os.stat(file)  # noqa: PTH116
            states[file] = found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return states


def _files_at(path: str, entered: set[Path]) -> Iterator[str]:
    """Less hidden ones and the record of splits. Paths are text, as `Path` would double the time."""
    try:
        entries = list(os.scandir(path))
    except OSError:
        yield path
        return
    if (real := Path(path).resolve()) in entered:
        return
    entered.add(real)
    for entry in entries:
        if not (entry.name.startswith(".") or entry.name.endswith(".splits.json")):
            yield from _files_at(entry.path, entered) if entry.is_dir() else [entry.path]
