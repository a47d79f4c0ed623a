"""The fresh folder that each execution gets, and the files that it leaves there."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.hashing import file_digest
from skillgrow.files.writing import remove_tree
from skillgrow.records import Task
from skillgrow.wording import phrase


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty folder outside the project, so that no truth lies beside or above it."""
    folder = Path(tempfile.mkdtemp(prefix="skillgrow-")).resolve()
    try:
        yield folder
    finally:
        remove_tree(folder)


@contextmanager
def execution_folder(task: Task) -> Iterator[Path]:
    """A scratch folder that holds a copy of each of the task's files under its own name."""
    with scratch_folder() as folder:
        for source in task.files:
            if (folder / source.name).exists():
                raise InputError(
                    phrase('two files of case "{case}" are named {name}.', case=task.id, name=source.name),
                    hint=phrase("Rename one."),
                )
            if source.is_dir():
                shutil.copytree(source, folder / source.name, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(source, folder / source.name)
        yield folder


def collect_files(folder: Path, task: Task, ignore: Collection[str] = ()) -> dict[str, bytes]:
    """What an execution wrote or changed, smallest first, up to the limit on output files.

    Links are never followed: they would be read from outside the sandbox. `ignore` names top-level
    entries that the runner itself put there.
    """
    inputs = {source.name: source for source in task.files}
    written: list[tuple[int, str]] = []
    for parent, folders, names in os.walk(folder):
        top = Path(parent) == folder
        folders[:] = [name for name in folders if name != "__pycache__" and not (top and name in ignore)]
        for path in (Path(parent, name) for name in names if not (top and name in ignore)):
            if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
                continue
            first, *rest = path.relative_to(folder).parts
            original = inputs[first].joinpath(*rest) if first in inputs else None
            if not (original and original.is_file() and file_digest(original) == file_digest(path)):
                written.append((path.stat().st_size, path.relative_to(folder).as_posix()))
    files: dict[str, bytes] = {}
    room = limits.OUTPUT_FILES_BYTES
    for size, name in sorted(written):
        room -= size
        if room >= 0:
            files[os.fsencode(name).decode(errors="replace")] = (folder / name).read_bytes()
    return files
