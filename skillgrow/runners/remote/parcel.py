"""A file or folder described by the hashes of its contents, so that each content travels only once."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from skillgrow.errors import InputError
from skillgrow.files.hashing import file_digest
from skillgrow.wording import phrase


class _File(NamedTuple):
    path: str
    digest: str
    executable: bool


@dataclass(frozen=True)
class Parcel:
    """Paths are POSIX and start with `name`. The parcel of a missing path is empty."""

    origin: str
    name: str
    folders: tuple[str, ...]
    files: tuple[_File, ...]

    @classmethod
    def of(cls, path: Path) -> "Parcel":
        path = path.absolute()
        folders, files = [], []
        try:
            for entry in _entries(path):
                inside = entry.relative_to(path.parent).as_posix()
                if entry.is_dir():
                    folders.append(inside)
                elif entry.is_file():
                    files.append(_File(inside, file_digest(entry), bool(entry.stat().st_mode & 0o100)))
        except OSError as error:
            raise InputError(
                phrase("cannot be read: {strerror}.", strerror=error.strerror),
                file=error.filename,
                hint=phrase("Check its permissions."),
            ) from error
        return cls(str(path), path.name, tuple(folders), tuple(files))

    def sources(self) -> dict[str, Path]:
        """Each content's hash, and where it lies on the machine that made the parcel."""
        return {file.digest: Path(self.origin).parent / file.path for file in self.files}

    def unpack(self, contents: Path, into: Path) -> Path:
        """Copy it out of a folder of files that are named by hash. A runner cannot spoil a copy."""
        into.mkdir()
        for folder in self.folders:
            (into / folder).mkdir()
        for file in self.files:
            shutil.copyfile(contents / file.digest, into / file.path)
            (into / file.path).chmod(0o755 if file.executable else 0o644)
        return into / self.name


def _entries(path: Path) -> Iterator[Path]:
    yield path
    for parent, folders, names in os.walk(path, followlinks=True):
        yield from (Path(parent, name) for name in folders + names)
