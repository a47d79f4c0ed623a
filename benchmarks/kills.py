"""Kill apply, rollback, gc, a purge and the store's migration at seeded points, and see what is lost.

    python -m benchmarks.kills [--points N] [--seed N]

The skill has ignored files, and its two versions differ in every way that versions can. After the next
command the folder must be exactly the old one or the new, the history must say which, and all that the store
held must still be there. In every third trial that next command is killed too.
"""

import argparse
import json
import random
import shutil
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.killing import count_points, kill_at
from skillgrow import Case, evolve
from skillgrow.project.project import Project
from skillgrow.skill import Entry, Tree
from skillgrow.skill.ignore import run_git
from tools.make_store import FOLDER, contents

_MODULES = ("swap", "folder", "garbage", "purge", "store", "observations")
_WATCHED = (*(f"/store/{name}.py" for name in _MODULES), "/files/writing.py", "/shutil.py")
_SKILL = Path("skills", "words")
_SECRET = "q7Lm2ZpX9vTb4NcR8wYd1HsK"
_IGNORED = {".env": f"KEY={_SECRET}", "node_modules/a/b.js": "b", "private/notes": "n", "old/run.log": "l"}
_OWN_WORKSPACE = "workspaces/2025-01-15/notes.md"


@dataclass(frozen=True)
class Trial:
    state: Path
    """A project, which is copied for each kill."""
    operation: Callable[[Path], object]
    faults: Callable[[Path], Iterator[str]]


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def listing(folder: Path) -> dict[str, object]:
    """Every entry's mode and content, read without the code under test."""
    found: dict[str, object] = {}
    for path in folder.rglob("*"):
        content = path.readlink() if path.is_symlink() else path.read_bytes() if path.is_file() else None
        found[path.relative_to(folder).as_posix()] = (path.lstat().st_mode, content)
    return found


def make_project(root: Path, stored_whole: bool = False) -> None:
    """A project with a finished run, and a last version that changes, adds, removes and retypes files."""
    versioned = {"SKILL.md": "---\nname: words\ndescription: Knows words.\n---\n", ".gitignore": "private/\n"}
    versioned |= {"run.sh": "#!/bin/sh\n", "old/a.md": "a", "gone/b.md": "b", "flips": "a file"}
    write(root / _SKILL, versioned | _IGNORED)
    write(root, {"skillgrow.toml": "", _OWN_WORKSPACE: "mine"})
    run_git(root, "init", "-q", "--template=")
    if stored_whole:
        with Project(root) as project:
            project.skill("words").live.versions.add(Tree.read(root / _SKILL), None, "As format 1 stored it")
    evolve(
        "words",
        [Case(id=f"c{number}", input=number, expected=True) for number in range(6)],
        runner=lambda skill, task: "alpha" in (skill / "SKILL.md").read_text(),
        proposer=lambda *_: [
            {"reason": "Learn", "edits": [{"op": "append", "path": "SKILL.md", "text": "alpha"}]}
        ],
        deterministic=True,
        root=root,
    )
    with Project(root) as project:
        live = project.skill("words").live
        tree = live.tree(live.versions.get("v2")).without("old", "gone", "flips")
        tree = tree.with_file("flips/c.md", b"c").with_file(".gitignore", b"*.tmp\n")
        changes = {"run.sh": Entry("file", 0o750, b"exit\n"), "link": Entry("link", 0o777, b"run.sh")}
        live.propose(Tree({**tree.entries, **changes}), live.sync(), "Everything", "by hand", "accepted")


def apply(root: Path) -> None:
    with Project(root) as project:
        project.skill("words").live.apply("v3")


def rollback(root: Path) -> None:
    with Project(root) as project:
        project.skill("words").live.rollback("v1")


def as_another_user(operation: Callable[[Path], object], root: Path) -> None:
    """One who cannot give a new file the old one's owner, and so writes over the old one."""
    with patch("skillgrow.store.swap._set_owner", lambda path, like: False):
        operation(root)


def collect(root: Path, purge: bool = False) -> None:
    with Project(root) as project:
        project.store.collect_garbage()
        if purge:
            project.store.purge()


def next_command(root: Path) -> None:
    with Project(root) as project:
        project.skill("words").live.sync()


def swap_faults(folders: dict[str, object], root: Path) -> Iterator[str]:
    with Project(root) as project:
        live = project.skill("words").live
        yield from project.store.damage()
        if listing(root / _SKILL) != folders.get(live.sync().version):
            yield "the folder is not that of the live version"
        if len(live.versions.all()) != 3 or any(event.action == "edited" for event in live.versions.events()):
            yield "a version was lost or invented"


def store_faults(held: Any, folder: object, root: Path) -> Iterator[str]:
    with Project(root) as project:
        yield from project.store.damage()
    if not _holds(contents(root), held):
        yield "the store lost something"
    if listing(root / _SKILL) != folder or not (root / _OWN_WORKSPACE).exists():
        yield "a file of the user's changed"


def purge_faults(held: Any, folder: object, root: Path) -> Iterator[str]:
    collect(root, purge=True)
    yield from store_faults(held, folder, root)
    objects = run_git(
        root / ".skillgrow/versions.git", "--git-dir", ".", "cat-file", "--batch", "--batch-all-objects"
    )
    if _SECRET.encode() in objects:
        yield "the secret outlived a second purge"


def _holds(found: Any, held: Any) -> bool:
    """A newer format may add fields, and a purge gives snapshots new ids."""
    if isinstance(held, dict):
        return all(key in found and _holds(found[key], held[key]) for key in held if key != "snapshot")
    if isinstance(held, list):
        return len(found) == len(held) and all(map(_holds, found, held))
    return bool(found == held)


def prepare(scratch: Path) -> dict[str, Trial]:
    pending, applied, whole, purged, released = (scratch / name for name in "abcde")
    make_project(pending)
    apply(_copy(pending, applied))
    folders: dict[str, object] = {"v1": listing(pending / _SKILL), "v3": listing(applied / _SKILL)}
    make_project(whole, stored_whole=True)
    collect(_copy(whole, purged), purge=True)
    with tarfile.open(FOLDER / "format-1.tar.gz") as archive:
        archive.extractall(released, filter="fully_trusted")
    write(
        released / _SKILL, {name: text for name, text in _IGNORED.items() if not name.startswith("private")}
    )
    write(released, {_OWN_WORKSPACE: "mine"})
    recorded = json.loads((FOLDER / "format-1.json").read_bytes())
    swapped = partial(swap_faults, folders)
    return {
        "apply": Trial(pending, apply, swapped),
        "rollback": Trial(applied, rollback, swapped),
        "gc": Trial(pending, collect, partial(store_faults, contents(pending), folders["v1"])),
        "migration": Trial(
            released, next_command, partial(store_faults, recorded, listing(released / _SKILL))
        ),
        "apply as another user": Trial(pending, partial(as_another_user, apply), swapped),
        "rollback as another user": Trial(applied, partial(as_another_user, rollback), swapped),
        "purge": Trial(
            whole, partial(collect, purge=True), partial(purge_faults, contents(purged), folders["v1"])
        ),
    }


def _copy(source: Path, target: Path) -> Path:
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(source, target, symlinks=True)


def main(points: int, seed: int) -> int:
    chance, damaged, kills = random.Random(seed), 0, Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        trials, root = prepare(Path(scratch)), Path(scratch, "trial")
        lengths = {
            name: count_points(partial(trial.operation, _copy(trial.state, root)), _WATCHED)
            for name, trial in trials.items()
        }
        while kills.total() < points:
            name = list(trials)[kills.total() % len(trials)]
            trial, point = trials[name], chance.randint(1, lengths[name])
            if not kill_at(point, partial(trial.operation, _copy(trial.state, root)), _WATCHED):
                continue
            kills[name] += 1
            if kills.total() % 3 == 0:
                kill_at(chance.randint(1, lengths[name]), partial(next_command, root), _WATCHED)
            faults = list(trial.faults(root))
            damaged += bool(faults)
            for fault in faults:
                print(f"{name}, killed at point {point} of {lengths[name]}: {fault}")
    print(", ".join(f"{name} {number}" for name, number in kills.items()))
    print(f"{points} kills, {damaged} with damage (target: 0)")
    return int(damaged > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    sys.exit(main(arguments.points, arguments.seed))
