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
        self._sources: dict[str, Path | bytes] = {}
        for folder in folders:
            if not folder.is_dir():
                raise InputError("this is not a folder.", file=folder, hint="Give the folder of one run.")
            files = sorted(path for path in folder.rglob("*") if path.is_file())
            self._sources |= {path.relative_to(folder).as_posix(): path for path in files}

    def with_files(self, contents: RunFiles) -> "RunFolder":
        """The same run with these files added or replaced, in memory only."""
        run = RunFolder()
        run._sources = {**self._sources, **contents}
        return run

    def __getitem__(self, name: str) -> bytes:
        source = self._sources[name]
        return source if isinstance(source, bytes) else read_bytes(source, limits.SKILL_BYTES)

    def __contains__(self, name: object) -> bool:
        return name in self._sources

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)
