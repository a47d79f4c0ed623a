"""A skill's files, held in memory.

Patches change a Tree and never the disk, so a patch has no way to write outside the skill.
"""

import difflib
import hashlib
import os
import stat
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.text import decode, detect_encoding

STAGED = ".skillgrow-new"
"""The name under which `apply` writes a file before moving it into place."""
UNVERSIONED = frozenset({".git", "__pycache__", ".DS_Store", STAGED})
"""Names that belong to tools. They are no part of any tree."""
_TEMPLATES = (".example", ".sample", ".template", ".dist")


def is_env_file(path: str) -> bool:
    """`.env`, `.env.local` and `prod.env`, but not `.env.example`."""
    name = path.rpartition("/")[2]
    return (name.startswith(".env.") or name.endswith(".env")) and not name.endswith(_TEMPLATES)


@dataclass(frozen=True)
class Entry:
    kind: Literal["file", "folder", "link"]
    mode: int
    data: bytes = b""
    """A file's content, or a link's target."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.kind} {self.mode:o} ".encode() + self.data).hexdigest()


@dataclass(frozen=True)
class Tree:
    entries: Mapping[str, Entry]
    """By relative POSIX path. The folder itself is not among them."""

    @classmethod
    def read(cls, folder: Path) -> "Tree":
        """All that a folder holds. For a user's skill, `Scope` reads only what belongs to a version."""
        return cls.read_paths(folder, list(_walk(folder, "")))

    @classmethod
    def read_paths(cls, folder: Path, paths: Sequence[str]) -> "Tree":
        with _explained():
            _check_size(folder, paths)
            return cls({path: entry for path in sorted(paths) if (entry := read_entry(folder / path))})

    @cached_property
    def files(self) -> Mapping[str, Entry]:
        """Files and links. As in git, two trees with the same ones are the same version."""
        return {path: entry for path, entry in self.entries.items() if entry.kind != "folder"}

    @cached_property
    def digest(self) -> str:
        listing = "\0".join(f"{path}\0{self.entries[path].digest}" for path in sorted(self.entries))
        return hashlib.sha256(os.fsencode(listing)).hexdigest()

    def text(self, path: str) -> str:
        return decode(self.entries[path].data, Path(path))[0]

    def with_file(self, path: str, data: bytes) -> "Tree":
        folders = {str(p): Entry("folder", 0o755) for p in PurePosixPath(path).parents[:-1]}
        mode = self.entries[path].mode if path in self.entries else 0o644
        return Tree({**folders, **self.entries, path: Entry("file", mode, data)})

    def without(self, *roots: str) -> "Tree":
        inside = tuple(f"{root}/" for root in roots)
        return Tree({p: entry for p, entry in self.entries.items() if not f"{p}/".startswith(inside)})

    def changed(self, other: "Tree") -> list[str]:
        return sorted(
            p for p in {*self.entries, *other.entries} if self.entries.get(p) != other.entries.get(p)
        )

    def write(self, folder: Path) -> None:
        """Write the tree, modes included, into a folder that does not exist yet."""
        folder.mkdir(parents=True)
        ordered = sorted(self.entries.items())
        for path, entry in ordered:
            if entry.kind == "folder":
                (folder / path).mkdir()
            elif entry.kind == "link":
                (folder / path).symlink_to(os.fsdecode(entry.data))
            else:
                (folder / path).write_bytes(entry.data)
        for path, entry in reversed(ordered):
            if entry.kind != "link":
                (folder / path).chmod(entry.mode)

    def diff(self, new: "Tree") -> str:
        """A unified diff from this tree to another, which `git apply` and `patch -p1` accept."""
        return "".join(_file_diff(p, self.entries.get(p), new.entries.get(p)) for p in self.changed(new))


def skill_digest(folder: Path) -> str:
    return Tree.read(folder).digest


def list_folder(root: Path, inside: str) -> list[str]:
    """The children of a folder under the root, as paths from the root."""
    with _explained():
        names = sorted(path.name for path in (root / inside).iterdir())
    return [f"{inside}/{name}" if inside else name for name in names if name not in UNVERSIONED]


def read_entry(path: Path) -> Entry | None:
    """None if nothing is there, or only a socket or the like."""
    try:
        status = path.lstat()
        mode = stat.S_IMODE(status.st_mode)
        if stat.S_ISLNK(status.st_mode):
            return Entry("link", 0o777, os.fsencode(path.readlink()))
        if stat.S_ISDIR(status.st_mode):
            return Entry("folder", mode)
        return Entry("file", mode, path.read_bytes()) if stat.S_ISREG(status.st_mode) else None
    except (FileNotFoundError, NotADirectoryError):
        return None


def is_real_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()


def _walk(root: Path, inside: str) -> Iterator[str]:
    for path in list_folder(root, inside):
        yield path
        if is_real_folder(root / path):
            yield from _walk(root, path)


def _check_size(folder: Path, paths: Sequence[str]) -> None:
    sizes: Counter[str] = Counter()
    for path in paths:
        with suppress(FileNotFoundError):
            sizes[path.partition("/")[0]] += (folder / path).lstat().st_size
    if sizes.total() > limits.SKILL_BYTES:
        [(largest, size)] = sizes.most_common(1)
        raise InputError(
            f"the folder is larger than {limits.SKILL_BYTES // limits.MB} MB, "
            f"and {largest} takes {size // limits.MB} MB of it.",
            file=folder,
            hint="List large files in the skill's .gitignore. The skill can still read them.",
        )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot be read ({error.strerror}).", file=error.filename, hint="Check its permissions."
        ) from error


def _file_diff(path: str, old: Entry | None, new: Entry | None) -> str:
    before, after = (entry.data if entry else b"" for entry in (old, new))
    if before == after:
        if old and new:
            return f"Mode of {path} changed from {old.mode:o} to {new.mode:o}\n"
        return ""
    if is_env_file(path):
        return f"Files a/{path} and b/{path} differ, and may hold secrets\n"
    if not all(map(detect_encoding, (before, after))):
        return f"Binary files a/{path} and b/{path} differ\n"
    lines = difflib.unified_diff(
        _lines(before, path),
        _lines(after, path),
        f"a/{path}" if old else "/dev/null",
        f"b/{path}" if new else "/dev/null",
        n=2,
    )
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _lines(data: bytes, path: str) -> list[str]:
    *whole, last = decode(data, Path(path))[0].split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])
