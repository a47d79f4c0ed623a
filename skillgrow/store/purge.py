"""Taking ignored files out of stored versions. Format 1 stored whole folders, keys included."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from skillgrow.files.writing import write_atomic
from skillgrow.skill import Entry, Scope
from skillgrow.skill.ignore import run_git
from skillgrow.store.database import Database
from skillgrow.store.snapshots import Snapshots
from skillgrow.store.versions import Versions

_UNFINISHED = "purge-unfinished"
_LEFT_BY_A_KILL = ("objects/obj*", "objects/*/.*.tmp", "*.lock", "refs/snapshots/*.lock")


class Stowaway(NamedTuple):
    """An ignored file in a stored version."""

    version: str
    path: str
    entry: Entry


def stowaways(versions: Versions, scope: Scope) -> Iterator[Stowaway]:
    for version in versions.all():
        tree = versions.tree(version)
        for path in sorted(tree.files.keys() - scope.select(tree).files.keys()):
            yield Stowaway(version.version, path, tree.files[path])


def purge(database: Database, repository: Path, versions: Versions, scope: Scope) -> list[str]:
    """Rewrite a skill's snapshots without those files, and return their paths. `prune` then deletes them.

    The caller holds the skill's lock and the repository's.
    """
    paths = sorted({found.path for found in stowaways(versions, scope)})
    if not paths:
        return []
    snapshots, skill = Snapshots(repository), versions.skill
    write_atomic(repository / _UNFINISHED, "")
    commits: dict[str | None, str] = {}
    changes = []
    for version in versions.all():
        tree = scope.select(versions.tree(version))
        commit = snapshots.save(tree, f"{skill}: {version.summary}", commits.get(version.parent))
        commits[version.version] = commit
        changes.append({"skill": skill, "was": version.digest, "now": tree.digest, "commit": commit})
    with database.transaction() as connection:
        for number, change in enumerate(changes, 1):
            for sql in (
                "UPDATE versions SET snapshot = :commit, digest = :now WHERE skill = :skill AND number = :n",
                "UPDATE evaluations SET digest = :now WHERE skill = :skill AND digest = :was",
                "UPDATE observations SET tree = :now WHERE skill = :skill AND tree = :was",
                "UPDATE OR IGNORE rejections SET baseline = :now WHERE skill = :skill AND baseline = :was",
            ):
                connection.execute(sql, change | {"n": number})
    database.query("PRAGMA wal_checkpoint(FULL)")  # On disk before the old snapshots go.
    return paths


def needs_pruning(repository: Path) -> bool:
    return (repository / _UNFINISHED).exists()


def prune(database: Database, repository: Path) -> None:
    """Delete every object that no version needs. The caller holds the repository's lock."""

    def git(*arguments: str, given: str = "") -> str:
        return run_git(repository, "--git-dir", ".", *arguments, given=given).decode()

    wanted = {f"refs/snapshots/{commit}" for (commit,) in database.query("SELECT snapshot FROM versions")}
    for pattern in _LEFT_BY_A_KILL:
        for leftover in repository.glob(pattern):
            leftover.unlink()
    for reference in wanted:
        write_atomic(repository / reference, reference.rpartition("/")[2] + "\n")
    present = git("for-each-ref", "--format=%(refname)", "refs/snapshots").split()
    git("update-ref", "--stdin", given="".join(f"delete {name}\n" for name in set(present) - wanted))
    if any(repository.glob("objects/pack/*.pack")):
        git("repack", "-a", "-d", "-q")
    git("prune", "--expire=now")
    (repository / _UNFINISHED).unlink(missing_ok=True)
