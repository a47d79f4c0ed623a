"""The folders in which one run's candidates are executed."""

import os
from collections.abc import Iterable
from pathlib import Path

from skillgrow import limits
from skillgrow.files.writing import remove_tree
from skillgrow.skill import Entry, Tree


class Workspaces:
    """Each candidate gets `<run>/<its hash>/<skill's name>/`, since agents go by the folder's name."""

    def __init__(self, folder: Path, live: Path, hidden: Iterable[str] = ()) -> None:
        self.folder, self._live, self._hidden = folder, live, ("evals", *hidden)
        self._written: dict[str, Path] = {}
        self._size = 0
        remove_tree(folder)  # A killed run may have left half a candidate.

    def runnable(self, tree: Tree) -> Tree:
        """What a runner, judge or proposer may see of a skill: not the cases that it keeps."""
        return tree.without(*self._hidden)

    def place(self, tree: Tree) -> Path:
        if tree.digest not in self._written:
            path = self.folder / tree.digest[:12] / self._live.name
            entries = {p: self._anchored(p, entry) for p, entry in self.runnable(tree).entries.items()}
            Tree(entries).write(path)
            self._written[tree.digest] = path
            self._size += sum(len(entry.data) for entry in entries.values())
        return self._written[tree.digest]

    def make_room(self) -> None:
        """Call between batches. A large skill in hundreds of variants would fill the disk."""
        if self._size > limits.SKILL_BYTES:
            self.clear()

    def clear(self) -> None:
        remove_tree(self.folder)
        self._written.clear()
        self._size = 0

    def _anchored(self, path: str, entry: Entry) -> Entry:
        """A link into the skill must lead into the copy. One out of it must still reach its target."""
        if entry.kind != "link":
            return entry
        here = (self._live / path).parent
        target = Path(os.path.normpath(here / os.fsdecode(entry.data)))
        inside = target.is_relative_to(self._live)
        return Entry("link", entry.mode, os.fsencode(os.path.relpath(target, here) if inside else target))
