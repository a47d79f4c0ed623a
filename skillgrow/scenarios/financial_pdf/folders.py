"""The files that a user means when they name a folder."""

import logging
import os
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from skillgrow.kit import files_under, phrase

_log = logging.getLogger(__name__)
_LEFT_OUT = (".*", "~$*", "__MACOSX*", "*.splits.json")


def visible_files(root: Path, *, deep: bool = True) -> list[Path]:
    """Files in order, less hidden ones, Excel's lock files and the record of splits."""
    if not deep:
        files = (path for path in root.glob("*") if not path.is_dir())
        return sorted(file for file in files if not any(fnmatch(file.name, each) for each in _LEFT_OUT))
    found = files_under(root, _LEFT_OUT)
    for link in (file for file in found if not file.suffix and not file.exists()):
        _log.warning(phrase("{link} is not read: the link leads nowhere. Mend it or remove it.", link=link))
    return found


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf" and not path.is_dir()


def find_documents(paths: Iterable[Path]) -> list[Path]:
    """The files as given, and the PDFs at any depth in the folders, each once. A folder with none stays."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in list(filter(is_pdf, visible_files(path))) or [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())
