"""The files that a user means when they name a folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path


def visible_files(root: Path, *, deep: bool = True) -> Iterator[Path]:
    """Files in order, less hidden ones, Excel's lock files and the record of splits."""
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if deep and not name.startswith((".", "__MACOSX")))
        for name in sorted(names):
            if not name.startswith((".", "~$")) and not name.endswith(".splits.json"):
                yield Path(folder, name)


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf" and not path.is_dir()


def find_documents(paths: Iterable[Path]) -> list[Path]:
    """The files as given, and the PDFs at any depth in the folders, each once. A folder with none stays."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in list(filter(is_pdf, visible_files(path))) or [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())
