"""What a running candidate borrows from the live folder: the files that belong to no version.

Small files are copied, so that a candidate which writes to them changes nothing of the user's. Keys,
environments and whatever is large are linked.
"""

import os
import re
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from skillgrow import limits
from skillgrow.files.hashing import digest, file_digest
from skillgrow.skill.scope import CACHES, ENVIRONMENTS, Scope
from skillgrow.skill.tree import UNVERSIONED, is_env_file, is_real_folder, list_folder

_COPIED_BYTES = 4 * limits.MB
_COPIED_ENTRIES = 200
_SAMPLED_ENTRIES = 3000
_KEY_WORDS = re.compile(r"secret|credential|passw|(?<![a-z])(api)?(key|token)s?(?![a-z])", re.IGNORECASE)
_KEY_FILES = (".pem", ".p12", ".pfx", ".netrc", ".npmrc", ".pypirc", ".envrc", "id_rsa", "id_ed25519")
_LOG = re.compile(r"\.log(\.[\w-]+)*$|(^|/)\.?logs?(/|$)", re.I)


def is_key_file(path: str) -> bool:
    """Whether its name suggests that it holds a secret."""
    name = path.rpartition("/")[2]
    return is_env_file(name) or name.endswith(_KEY_FILES) or bool(_KEY_WORDS.search(name))


@dataclass
class Loans:
    live: Path
    folders: list[str] = field(default_factory=list)
    copied: list[str] = field(default_factory=list)
    linked: list[str] = field(default_factory=list)

    @classmethod
    def find(cls, scope: Scope, hidden: Iterable[str]) -> "Loans":
        """Nothing under a `hidden` path is lent."""
        loans, (tree, left_out) = cls(scope.folder), scope.read()
        held = {str(parent) for path in tree.files for parent in Path(path).parents}
        hidden = tuple(hidden)
        loans.folders = [p for p in tree.without(*hidden).entries if p not in tree.files and p not in held]
        for path in left_out:
            loans._add(path, hidden)
        return loans

    def lend(self, workspace: Path) -> list[Path]:
        """Fill in what the candidate in this folder lacks, and return the files and links that were made."""
        made = []
        for path in self.folders:
            if _has_room(workspace, path):
                (workspace / path).mkdir()
        for path in self.linked:
            if _has_room(workspace, path):
                (workspace / path).symlink_to(self.live / path, (self.live / path).is_dir())
                made.append(workspace / path)
        for path in self.copied:
            if _has_room(workspace, path):
                with suppress(FileNotFoundError, PermissionError):
                    made.append(Path(shutil.copy(self.live / path, workspace / path)))
        return made

    def signature(self) -> list[tuple[str, str]]:
        """What a result may depend on."""
        return [(p, signature(self.live / p)) for p in sorted(self.copied + self.linked) if not is_noise(p)]

    def _add(self, path: str, hidden: tuple[str, ...]) -> None:
        source = self.live / path
        if any(f"{path}/".startswith(f"{name}/") for name in hidden) or source.name in CACHES:
            return
        holds_hidden = any(name.startswith(f"{path}/") for name in hidden)
        if is_real_folder(source) and (holds_hidden or _is_small(source)):
            self.folders.append(path)
            for child in list_folder(self.live, path):
                self._add(child, hidden)
        elif source.is_file() and not (source.is_symlink() or is_key_file(path)) and _is_small(source):
            self.copied.append(path)
        elif not _LOG.search(path):
            self.linked.append(path)
        elif source.is_dir():
            self.folders.append(path)


def signature(path: Path) -> str:
    """A small file's hash. Otherwise sizes and times: of a folder, those of the files nearest its top."""
    try:
        if path.is_file() and _is_small(path):
            return file_digest(path)
        if not path.is_dir():
            return digest(_stamp(path))
        sample = islice(_breadth_first(path, skip_noise=True), _SAMPLED_ENTRIES)
        return digest([(found.relative_to(path), _stamp(found)) for found in sample])
    except OSError:
        return "unreadable"


def _stamp(path: Path) -> tuple[int, ...]:
    if not path.is_file():
        return ()
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def is_noise(path: str) -> bool:
    """Whether it is a log or a cache, which using the skill changes."""
    return bool(_LOG.search(path)) or path.endswith((".pyc", ".swp")) or path.rpartition("/")[2] in CACHES


def _is_small(path: Path) -> bool:
    if path.name in ENVIRONMENTS or os.path.lexists(path / "pyvenv.cfg"):
        return False
    try:
        inside = list(islice(_breadth_first(path), _COPIED_ENTRIES + 1)) if path.is_dir() else [path]
        return len(inside) <= _COPIED_ENTRIES and sum(sum(_stamp(p)[:1]) for p in inside) <= _COPIED_BYTES
    except OSError:
        return False


def _breadth_first(top: Path, skip_noise: bool = False) -> Iterator[Path]:
    waiting = deque([top])
    while waiting:
        with os.scandir(waiting.popleft()) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            if entry.name not in UNVERSIONED and not (skip_noise and is_noise(entry.name)):
                yield Path(entry.path)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(Path(entry.path))


def _has_room(workspace: Path, path: str) -> bool:
    """Whether the place is free, and in a folder of the candidate's own that can be written."""
    parent = (workspace / path).parent
    if os.path.lexists(workspace / path) or not parent.resolve().is_relative_to(workspace.resolve()):
        return False
    try:
        parent.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(parent, os.W_OK)
