"""The files of one run, by relative POSIX path, whether they are on disk or in an Output."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.text import read_bytes

RunFiles = Mapping[str, bytes]


class RunFolder(RunFiles):
    """Folders seen as one, in which a later folder's file hides an earlier one's. Files are read on use."""

    def __init__(self, *folders: Path) -> None:
        self._paths: dict[str, Path] = {}
        for folder in folders:
            if not folder.is_dir():
                raise InputError("this is not a folder.", file=folder, hint="Give the folder of one run.")
            files = sorted(path for path in folder.rglob("*") if path.is_file())
            self._paths |= {path.relative_to(folder).as_posix(): path for path in files}

    def __getitem__(self, name: str) -> bytes:
        return read_bytes(self._paths[name], limits.SKILL_BYTES)

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
