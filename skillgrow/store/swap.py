"""Replacing a folder so that it is always wholly the old one or wholly the new."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

from skillgrow.files.writing import remove_tree
from skillgrow.skill import Tree
from skillgrow.skill.tree import UNVERSIONED

_AT_FDCWD, _EXCHANGE = -100, 2


class Swap:
    """Stage, exchange, finish. After a crash between any two calls, `finish` alone sets things right."""

    def __init__(self, live: Path) -> None:
        self._live = live
        self._area = live.with_name(f".{live.name}.skillgrow-swap")
        self._new, self._old = self._area / "new", self._area / "old"

    def stage(self, tree: Tree) -> None:
        self.finish()
        tree.write(self._new)
        for path, entry in tree.entries.items():
            if entry.kind == "file" and os.name == "posix":
                with (self._new / path).open("rb") as written:
                    os.fsync(written.fileno())
        self._carry_over()
        shutil.copymode(self._live, self._new)

    def exchange(self) -> Path:
        """Make the staged folder live, and return where the old one now is."""
        if _exchange_atomically(self._live, self._new):
            return self._new
        self._live.rename(self._old)
        self._new.rename(self._live)
        return self._old

    def finish(self) -> None:
        if self._old.exists() and not self._live.exists():
            self._old.rename(self._live)
        remove_tree(self._area)

    def _carry_over(self) -> None:
        """Copy what is no part of a version, such as the user's own .git, into the new folder."""
        for parent, folders, files in os.walk(self._live):
            target = self._new / Path(parent).relative_to(self._live)
            for name in UNVERSIONED.intersection(folders + files) - {"__pycache__"}:
                source = Path(parent, name)
                target.mkdir(parents=True, exist_ok=True)
                if source.is_dir() and not source.is_symlink():
                    shutil.copytree(source, target / name, symlinks=True)
                else:
                    shutil.copy2(source, target / name, follow_symlinks=False)
            folders[:] = [name for name in folders if name not in UNVERSIONED]


def _exchange_atomically(first: Path, second: Path) -> bool:
    """False where the system or the file system has no such call."""
    a, b = os.fsencode(first), os.fsencode(second)
    if sys.platform == "linux" and (call := getattr(ctypes.CDLL(None), "renameat2", None)):
        return bool(call(_AT_FDCWD, a, _AT_FDCWD, b, _EXCHANGE) == 0)
    if sys.platform == "darwin" and (call := getattr(ctypes.CDLL(None), "renamex_np", None)):
        return bool(call(a, b, _EXCHANGE) == 0)
    return False
