"""The folders in which one run's candidates are executed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from skillgrow import limits
from skillgrow.files.hashing import digest
from skillgrow.files.writing import remove_tree
from skillgrow.skill import Entry, Scope, Tree
from skillgrow.store.loans import Loans, is_noise, signature

READING = "reading"
"""The folder of a run that holds the copies for judges and proposers."""


class Workspaces:
    """Each candidate gets `<run>/<its hash>/<skill's name>/`, since agents go by the folder's name."""

    def __init__(
        self, folder: Path, live: Path, hidden: Iterable[str] = (), scope: Scope | None = None
    ) -> None:
        self.folder, self._live, self._hidden = folder, live, ("evals", *hidden)
        self._scope = scope or Scope(live)
        self._written: set[Path] = set()
        self._lent: list[Path] = []
        self._keys: dict[str, str] = {}
        self._signatures: dict[Path, str] = {}
        self._size = 0
        remove_tree(folder)  # A killed run may have left half a candidate.

    def runnable(self, tree: Tree) -> Tree:
        """What a runner, judge or proposer may see of a skill: not the cases that it keeps."""
        return tree.without(*self._hidden)

    def key(self, tree: Tree) -> str:
        """A hash of what a running candidate can read: its files, its links' targets and its loans."""
        if tree.digest not in self._keys:
            runnable = self.runnable(tree)
            outside = [*self._borrowed, *self._link_signatures(runnable)] if tree.entries else []
            self._keys[tree.digest] = digest(runnable.digest, outside) if outside else runnable.digest
        return self._keys[tree.digest]

    def place(self, tree: Tree) -> Path:
        """A folder in which to execute the tree. It has the live skill's ignored files too."""
        path = self.folder / tree.digest[:12] / self._live.name
        if path not in self._written:
            self._write(tree, path)
            lent = self._loans.lend(path) if tree.entries else []
            self._lent += lent
            self._size += sum(file.lstat().st_size for file in lent)
        return path

    def place_for_reading(self, tree: Tree) -> Path:
        """The tree alone, for a judge or a proposer, which must not pass on an ignored file."""
        path = self.folder / READING / tree.digest[:12] / self._live.name
        if path not in self._written:
            self._write(tree, path)
        return path

    def make_room(self) -> None:
        """Call between batches. A large skill in hundreds of variants would fill the disk."""
        if self._size > limits.SKILL_BYTES:
            self.clear()

    def take_back(self) -> None:
        """Call when the run ends, so that no ignored file stays behind."""
        for path in self._lent:
            with suppress(OSError):
                if path.parent.resolve().is_relative_to(self.folder.resolve()):
                    path.unlink()
        self._lent.clear()
        self._written.clear()

    def clear(self) -> None:
        remove_tree(self.folder)
        self._written.clear()
        self._lent.clear()
        self._size = 0

    @cached_property
    def _loans(self) -> Loans:
        return Loans.find(self._scope, self._hidden)

    @cached_property
    def _borrowed(self) -> list[tuple[str, str]]:
        return self._loans.signature()

    def _write(self, tree: Tree, path: Path) -> None:
        entries = {p: self._anchored(p, entry) for p, entry in self.runnable(tree).entries.items()}
        remove_tree(path)
        Tree(entries).write(path)
        self._written.add(path)
        self._size += sum(len(entry.data) for entry in entries.values())

    def _link_signatures(self, tree: Tree) -> list[tuple[str, str]]:
        found = []
        for path, entry in sorted(tree.files.items()):
            if entry.kind != "link" or is_noise(path):
                continue
            if not (target := self._target(path, entry)).is_relative_to(self._live):
                if target not in self._signatures:
                    self._signatures[target] = signature(target)
                found.append((path, self._signatures[target]))
        return found

    def _target(self, path: str, link: Entry) -> Path:
        return Path(os.path.normpath((self._live / path).parent / os.fsdecode(link.data)))

    def _anchored(self, path: str, entry: Entry) -> Entry:
        """A link into the skill must lead into the copy. One out of it must still reach its target."""
        if entry.kind != "link":
            return entry
        here, target = (self._live / path).parent, self._target(path, entry)
        inside = target.is_relative_to(self._live)
        return Entry("link", entry.mode, os.fsencode(os.path.relpath(target, here) if inside else target))
