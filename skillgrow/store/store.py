"""The store as a whole: its parts, its check and its clean-up."""

import hashlib
import os
import zlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from skillgrow.errors import HarnessError
from skillgrow.files.hashing import digest
from skillgrow.files.writing import remove_tree, write_atomic
from skillgrow.store.database import Database
from skillgrow.store.evaluations import Evaluations
from skillgrow.store.live import LiveSkill
from skillgrow.store.observations import Observations
from skillgrow.store.rulings import Rulings
from skillgrow.store.runs import Runs
from skillgrow.store.traces import Traces
from skillgrow.store.versions import Versions

STORE_FOLDER = ".skillgrow"


class Store:
    def __init__(self, root: Path) -> None:
        self._root, self.folder = root, root / STORE_FOLDER
        self._locks = self.folder / "locks"
        self._locks.mkdir(parents=True, exist_ok=True)
        self._database = Database(self.folder / "store.sqlite")
        if not (self.folder / ".gitignore").exists():
            write_atomic(self.folder / ".gitignore", "*\n")
        self.runs = Runs(self._database, self._locks)
        self.observations = Observations(self._database)
        self.evaluations = Evaluations(self._database, root)
        self.traces = Traces(self._database)
        for (skill,) in self._database.query("SELECT skill FROM swaps"):
            self.live(skill, self.folders()[skill]).recover()

    def close(self) -> None:
        self._database.close()

    def lock(self, name: str) -> FileLock:
        return FileLock(self._locks / f"{digest(name)[:16]}.lock")

    def folders(self) -> dict[str, Path]:
        """Where each skill was last seen."""
        rows = self._database.query("SELECT name, folder FROM skills ORDER BY name")
        return {name: self._root / folder for name, folder in rows}

    def versions(self, skill: str) -> Versions:
        return Versions(self._database, self.folder / "versions.git", skill)

    def rulings(self, skill: str) -> Rulings:
        return Rulings(self._database, skill)

    def live(self, skill: str, folder: Path) -> LiveSkill:
        if self.folders().get(skill) != folder:
            stored = folder.relative_to(self._root) if folder.is_relative_to(self._root) else folder
            self._database.query("INSERT OR REPLACE INTO skills VALUES (?, ?)", [skill, stored.as_posix()])
        return LiveSkill(self._database, self.versions(skill), folder, self.lock(f"skill {skill}"))

    def damage(self) -> Iterator[str]:
        """Check everything durable against its hash, and say what is wrong."""
        for (line,) in self._database.query("PRAGMA integrity_check"):
            if line != "ok":
                yield f"{self._database.path}: {line}"
        for skill in self.folders():
            versions = self.versions(skill)
            for version in versions.all():
                try:
                    versions.tree(version)
                except HarnessError as error:
                    yield f"{skill} {version.version}: {str(error).splitlines()[0]}"
        for (recorded,) in self._database.query("SELECT digest FROM bodies"):
            [(body,)] = self._database.query("SELECT body FROM bodies WHERE digest = ?", [recorded])
            if not _unpacks_to(body, recorded):
                yield f"the stored case result {recorded[:10]} does not match its hash"

    def collect_garbage(self) -> int:
        """Remove workspaces and caches, but not what a running or interrupted run needs. Returns bytes."""
        workspaces = self._root / "workspaces"
        before = _size(self.folder) + _size(workspaces)
        folders = [path for path in workspaces.glob("[0-9]*-*-*") if path.is_dir() and not path.is_symlink()]
        running = [folder for folder in folders if self.runs.is_running(folder.name)]
        for folder in set(folders) - set(running):
            remove_tree(folder)
        if not running:
            remove_tree(self.folder / "cache")
            self.observations.drop_cached()
            self._database.query("DELETE FROM bodies WHERE digest NOT IN (SELECT body FROM results)")
            self._database.query("VACUUM")
            self._database.query("PRAGMA wal_checkpoint(TRUNCATE)")
        return max(0, before - _size(self.folder) - _size(workspaces))


def _unpacks_to(body: bytes, recorded: str) -> bool:
    try:
        return hashlib.sha256(zlib.decompress(body)).hexdigest().startswith(recorded)
    except zlib.error:
        return False


def _size(folder: Path) -> int:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sum(path.stat().st_size for path in paths if path.is_file())
