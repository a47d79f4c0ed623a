"""Listing a folder that a user names, with what its links lead to."""

import fnmatch
import logging
import os
from collections.abc import Sequence
from pathlib import Path

from skillgrow.wording import phrase

_log = logging.getLogger(__name__)


def files_under(folder: Path, leave_out: Sequence[str] = (), *, once: bool = True) -> list[Path]:
    """The files at any depth, less the files and folders whose names match a pattern of `leave_out`.

    A link to a folder is followed, unless it leads back up. With `once`, a folder that can be reached
    in several ways is listed one time, under its own name if it has one here. A broken link counts as a file.
    """
    found: list[Path] = []
    entered: set[Path] = set()
    tops: list[tuple[Path, tuple[Path, ...]]] = [(folder, ())] if folder.is_dir() else []
    for top, came_from in tops:  # It grows as links are met.
        for parent, folders, names in os.walk(top, onerror=_warn):
            here = Path(parent)
            real = here.resolve()
            if once and real in entered:
                folders.clear()
                continue
            entered.add(real)
            found += (here / name for name in _kept(names, leave_out))
            folders[:] = _kept(folders, leave_out)
            way = (*came_from, real)
            for link in filter(Path.is_symlink, map(here.joinpath, folders)):
                if not any(step.is_relative_to(link.resolve()) for step in way):
                    tops.append((link, way))
    return found


def _kept(names: list[str], leave_out: Sequence[str]) -> list[str]:
    return sorted(set(names).difference(*(fnmatch.filter(names, pattern) for pattern in leave_out)))


def _warn(error: OSError) -> None:
    _log.warning(
        phrase(
            "{folder} is not read: {strerror}. Check its permissions.",
            folder=error.filename,
            strerror=error.strerror,
        )
    )
