"""The store as a whole: its parts, its check and its clean-up."""

import hashlib
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from skillgrow.errors import HarnessError
from skillgrow.files.hashing import digest
from skillgrow.files.writing import remove_tree, write_atomic
from skillgrow.skill import Tree
from skillgrow.skill.tree import is_real_folder
from skillgrow.store.database import Database
from skillgrow.store.evaluations import Evaluations
from skillgrow.store.folder import SkillFolder
from skillgrow.store.garbage import clear_run, size_of
from skillgrow.store.live import LiveSkill
from skillgrow.store.observations import Observations
from skillgrow.store.purge import needs_pruning, prune, purge
from skillgrow.store.rulings import Rulings
from skillgrow.store.runs import Runs
from skillgrow.store.traces import Traces
from skillgrow.store.versions import Versions

STORE_FOLDER = ".skillgrow"


class Store:
    def __init__(self, root: Path) -> None:
        self._root, self.folder = root, root / STORE_FOLDER
        self._locks, self._repository = self.folder / "locks", self.folder / "versions.git"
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
        self._finish_purge()

    def close(self) -> None:
        self._database.close()

    def lock(self, name: str) -> FileLock:
        return FileLock(self._locks / f"{digest(name)[:16]}.lock")

    def folders(self) -> dict[str, Path]:
        """Where each skill was last seen."""
        rows = self._database.query("SELECT name, folder FROM skills ORDER BY name")
        return {name: self._root / folder for name, folder in rows}

    def versions(self, skill: str) -> Versions:
        return Versions(self._database, self._repository, self.lock("snapshots"), skill)

    def rulings(self, skill: str) -> Rulings:
        return Rulings(self._database, skill)

    def live(self, skill: str, folder: Path) -> LiveSkill:
        if self.folders().get(skill) != folder:
            stored = folder.relative_to(self._root) if folder.is_relative_to(self._root) else folder
            self._database.query("INSERT OR REPLACE INTO skills VALUES (?, ?)", [skill, stored.as_posix()])
        versions, still_ignored = self.versions(skill), self.folder / "ignored" / f"{digest(skill)[:16]}.json"
        on_disk = SkillFolder(self._database, versions, folder, still_ignored)
        return LiveSkill(versions, on_disk, self.lock(f"skill {skill}"))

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
        listed = {run.id for run in self.runs.all()}
        # A replay is not among the runs, but one that was killed has left its lock behind.
        locked = {path.stem.removeprefix("run-") for path in self._locks.glob("run-*.lock")}
        ours = [workspaces / run for run in sorted(listed | locked) if is_real_folder(workspaces / run)]
        before = sum(map(size_of, [self.folder, *ours]))
        idle = [folder for folder in ours if not self.runs.is_running(folder.name)]
        for folder in idle:
            clear_run(folder, self._versions_copied_to(folder))
        if not any(map(self.runs.is_running, locked)):
            if is_real_folder(self.folder / "cache"):
                remove_tree(self.folder / "cache")
            self.observations.drop_cached()
            self._database.query("DELETE FROM bodies WHERE digest NOT IN (SELECT body FROM results)")
            self._database.query("VACUUM")
            self._database.query("PRAGMA wal_checkpoint(TRUNCATE)")
        return max(0, before - sum(map(size_of, [self.folder, *ours])))

    def purge(self) -> dict[str, list[str]]:
        """Take ignored files out of every stored version, for good. Returns their paths by skill."""
        purged = {}
        for skill, folder in self.folders().items():
            live = self.live(skill, folder)
            with self.lock(f"skill {skill}"), self.lock("snapshots"):
                if paths := purge(self._database, self._repository, live.versions, live.scope()):
                    purged[skill] = paths
        self._finish_purge()
        return purged

    def _finish_purge(self) -> None:
        if needs_pruning(self._repository):
            with self.lock("snapshots"):
                prune(self._database, self._repository)

    def _versions_copied_to(self, folder: Path) -> dict[str, Tree]:
        copied = {}
        for (skill,) in self._database.query("SELECT skill FROM runs WHERE id = ?", [folder.name]):
            versions = self.versions(skill)
            for version in versions.all():
                if (folder / version.version).exists():
                    with suppress(HarnessError):
                        copied[version.version] = versions.tree(version)
        return copied


def _unpacks_to(body: bytes, recorded: str) -> bool:
    try:
        return hashlib.sha256(zlib.decompress(body)).hexdigest().startswith(recorded)
    except zlib.error:
        return False
