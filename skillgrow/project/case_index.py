"""What a skill's cases were when last read. A large suite's is kept, for readers that cannot wait."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Self

from skillgrow.files.hashing import digest
from skillgrow.files.writing import write_atomic
from skillgrow.project.case_files import CaseFiles, stamp_of
from skillgrow.project.corrections import read_corrections
from skillgrow.project.project import Subject
from skillgrow.records import Case, CaseSet, Record
from skillgrow.records.base import STORED
from skillgrow.store.parsing import parse
from skillgrow.store.store import STORE_FOLDER


class _Header(Record):
    files: str
    """The stamp of the case files, taken before they were read."""
    outside: tuple[str, ...]
    """What the cases name beyond those files."""
    surroundings: str
    corrections: str
    suite: str
    ids: tuple[str, ...]
    checksum: int


@dataclass(frozen=True)
class CaseIndex:
    """On disk it is a line of header, then a line for each confirmed case."""

    _header: _Header
    _cases: bytes

    @classmethod
    def of(cls, files: CaseFiles, corrections: str, written: CaseSet, suite: str) -> Self:
        cases = [case for case in written.cases if not case.draft]
        outside = sorted({str(path) for path in _named(written)} - files.states.keys())
        lines = b"\n".join(case.model_dump_json(context=STORED).encode() for case in cases)
        header = _Header(
            files=files.stamp,
            outside=tuple(outside),
            surroundings=_surroundings(outside),
            corrections=corrections,
            suite=suite,
            ids=tuple(case.id for case in cases),
            checksum=zlib.crc32(lines),
        )
        return cls(header, lines)

    @classmethod
    def kept(cls, subject: Subject, files: CaseFiles) -> Self | None:
        """None if there is none, or anything that it was read from has changed."""
        try:
            first, _, lines = _path(subject).read_bytes().partition(b"\n")
            header = _Header.model_validate_json(first)
        except (OSError, ValueError):
            return None
        index = cls(header, lines)
        same = header.files == files.stamp and index.has_same_surroundings()
        return index if same and header.checksum == zlib.crc32(lines) else None

    def has_same_surroundings(self) -> bool:
        """Whether the inputs that the case files' stamp leaves out, such as hidden ones, are as they were."""
        return self._header.surroundings == _surroundings(self._header.outside)

    def keep(self, subject: Subject) -> None:
        with suppress(OSError):  # Without it, the cases are only read again.
            content = self._header.model_dump_json().encode() + b"\n" + self._cases
            write_atomic(_path(subject), content, durable=False)

    def suite(self, corrections: str) -> str | None:
        """`Suite.digest`, or empty with no case. None if it was worked out under other corrections."""
        return self._header.suite if corrections == self._header.corrections else None

    def written(self, name: str) -> Case | None:
        """A confirmed case as its file has it, before any correction."""
        ids = self._header.ids
        return parse(Case, self._cases.split(b"\n")[ids.index(name)]) if name in ids else None


def corrections_stamp(subject: Subject) -> str:
    return digest(read_corrections(subject).model_dump_json())


def _named(written: CaseSet) -> Iterator[Path]:
    yield from written.sources
    for case in written.cases:
        yield from case.files
        yield from (fixture.source for fixture in case.fixtures if fixture.source)


def _surroundings(outside: Sequence[str]) -> str:
    """Another release may read the same files otherwise."""
    return digest(stamp_of(outside), metadata.version("skillgrow"))


def _path(subject: Subject) -> Path:
    return subject.project.root / STORE_FOLDER / "cache" / "cases" / f"{digest(subject.name)[:16]}.jsonl"
