"""What belongs to a version of a skill: the files that its author would commit.

The rest of the folder is left out. It is never stored, moved or deleted, and a running candidate borrows it.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from skillgrow.skill.ignore import GitRules
from skillgrow.skill.read import SKILL_FILE
from skillgrow.skill.tree import UNVERSIONED, Tree, is_env_file, is_real_folder, list_folder

ENVIRONMENTS = frozenset({".venv", "venv", "node_modules"})
CACHES = frozenset({".cache", ".mypy_cache", ".pytest_cache", ".ruff_cache"})
_LEFTOVERS = (".log", ".pyc", ".swp")


class Contents(NamedTuple):
    tree: Tree
    left_out: list[str]
    """A folder that is left out stands for all that it holds."""


class Scope:
    """Git's answers are remembered, so make a new Scope after the folder changes."""

    def __init__(self, folder: Path, also_ignored: Collection[str] = ()) -> None:
        self.folder, self._also_ignored = folder.resolve(), also_ignored
        self._ignored: dict[str, bool] = {}

    def read(self) -> Contents:
        """The folder as it is now. One that does not exist is empty."""
        belonging: list[str] = []
        left_out: list[str] = []
        folders = [""] if self.folder.is_dir() else []
        while folders:
            level = [path for parent in folders for path in list_folder(self.folder, parent)]
            self._decide(level)
            left_out += [path for path in level if self._ignored[path]]
            kept = [path for path in level if not self._ignored[path]]
            belonging += kept
            folders = [path for path in kept if is_real_folder(self.folder / path)]
        return Contents(Tree.read_paths(self.folder, belonging), left_out)

    def select(self, tree: Tree) -> Tree:
        """A tree without what is left out today. An older version may hold such files."""
        self._decide(list(tree.entries))
        dropped = [path for path in tree.entries if self._ignored[path]]
        if not dropped:
            return tree
        kept = tree.without(*dropped)
        emptied = _folders_above(tree.files) - _folders_above(kept.files)
        return kept.without(*emptied)

    def _decide(self, paths: Sequence[str]) -> None:
        if not (new := [path for path in paths if path not in self._ignored]):
            return
        # Git refuses to speak of a path that lies beyond a link.
        parents = {path.rpartition("/")[0] for path in new}
        direct = {parent for parent in parents if (self.folder / parent).resolve() == self.folder / parent}
        asked = [path for path in new if path.rpartition("/")[0] in direct]
        ruled = self._git.ignores(asked) if self._git else {}
        self._ignored |= {path: self._is_ignored(path, ruled.get(path)) for path in new}

    def _is_ignored(self, path: str, ruled: bool | None) -> bool:
        name = path.rpartition("/")[2]
        if name in UNVERSIONED or is_env_file(name):
            return True
        if ruled is None:
            ruled = name in ENVIRONMENTS or name in CACHES or name.endswith(_LEFTOVERS)
        if path == SKILL_FILE or not (ruled or path in self._also_ignored):
            return False
        return not (self._git and path in self._git.tracked)

    @cached_property
    def _git(self) -> GitRules | None:
        return GitRules.find(self.folder)


def _folders_above(paths: Collection[str]) -> set[str]:
    return {str(parent) for path in paths for parent in PurePosixPath(path).parents[:-1]}
