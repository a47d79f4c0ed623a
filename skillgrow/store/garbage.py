"""Clearing the folder of a finished run, where the user may have put files of their own."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from skillgrow.files.writing import remove_tree
from skillgrow.skill import Tree
from skillgrow.skill.tree import is_real_folder, read_entry
from skillgrow.store.workspaces import READING

_CANDIDATE = re.compile(r"[0-9a-f]{12}")


def clear_run(folder: Path, made: Mapping[str, Tree]) -> None:
    """Remove the candidates, and of the copy of each version in `made` the files that are unchanged."""
    for child in filter(is_real_folder, list(folder.iterdir())):
        if child.name == READING or _CANDIDATE.fullmatch(child.name):
            remove_tree(child)
        elif child.name in made:
            for copy in filter(is_real_folder, list(child.iterdir())):
                _remove_copy(copy.resolve(), made[child.name])
            _remove_if_empty(child)
    _remove_if_empty(folder)


def size_of(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                size += Path(parent, name).lstat().st_size
    return size


def _remove_copy(copy: Path, tree: Tree) -> None:
    for name, entry in sorted(tree.entries.items(), reverse=True):
        path = copy / name
        if path.parent.resolve() != path.parent:
            continue
        if entry.kind == "folder":
            _remove_if_empty(path)
        elif read_entry(path) == entry:
            with suppress(PermissionError):
                path.unlink()
    _remove_if_empty(copy)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
