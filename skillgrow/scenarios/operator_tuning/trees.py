"""Disposable copies of a baseline and a candidate, with the candidate's referee taken from the baseline."""

import filecmp
import shutil
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from skillgrow.kit import InputError, phrase
from skillgrow.scenarios.operator_tuning.measured import Objection
from skillgrow.scenarios.operator_tuning.ownership import Ownership
from skillgrow.scenarios.operator_tuning.references import CODE, suffix
from skillgrow.scenarios.operator_tuning.tricks import new_tricks

BASELINE, CANDIDATE = "baseline", "candidate"
REPORTS = ".skillgrow-reports"

_NOT_COPIED = shutil.ignore_patterns(".git", "__pycache__", ".pytest_cache", REPORTS)
_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\x00", b"!<ar")
_NAMED = 5


@dataclass(frozen=True)
class SourceTree:
    """A disposable copy of a source folder, and the variables that its commands get."""

    name: str
    folder: Path
    env: Mapping[str, str] = field(default_factory=dict)

    def files(self) -> set[str]:
        return {path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file()}

    def stamps(self, names: Iterable[str]) -> dict[str, tuple[int, ...]]:
        """A file that was changed and changed back still has a new stamp."""
        found = {name: (self.folder / name).stat() for name in names if (self.folder / name).is_file()}
        return {name: (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in found.items()}

    def written_since(self, stamps: Mapping[str, tuple[int, ...]]) -> set[str]:
        now = self.stamps(stamps)
        return {name for name in stamps if now.get(name) != stamps[name]}


def copy_trees(scratch: Path, baseline: Path, candidate: Path) -> tuple[SourceTree, SourceTree]:
    """The copies' paths are equally long: a longer one would shift the stack, and with it the timings."""
    trees = SourceTree(BASELINE, scratch / "a"), SourceTree(CANDIDATE, scratch / "b")
    for tree, source in zip(trees, (baseline, candidate), strict=True):
        try:
            shutil.copytree(source, tree.folder, ignore=_NOT_COPIED)
        except OSError as error:
            raise InputError(
                f"the folder cannot be copied ({error.strerror or error}).",
                file=source,
                hint="Give the folder that holds the kernel's source.",
            ) from error
        for path in (tree.folder, *tree.folder.rglob("*")):
            path.chmod(path.stat().st_mode | 0o200)
    return trees


def is_compiled(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(4) in _COMPILED


def admit_changes(
    baseline: Path, candidate: Path, names: Iterable[str], ownership: Ownership, builds: bool
) -> list[Objection]:
    """Leave the candidate with only the changes that it may make, and object to those that could cheat."""
    forbidden, unknown, objections = [], [], []
    for name in sorted(names):
        old, new = baseline / name, candidate / name
        if old.is_file() and new.is_file() and filecmp.cmp(old, new, shallow=False):
            continue
        owner, compiled = ownership.owner(name), is_compiled(old) or is_compiled(new)
        left_by_a_run = (compiled and builds) or not (old.exists() or suffix(name) in CODE or compiled)
        if owner == "kernel" and ownership.is_editable(name):
            objections += _admit(name, old, new)
        elif owner == "kernel" or left_by_a_run:
            _restore(old, new)
        elif owner == "unknown" or compiled or ownership.may_hold_kernel(name):
            unknown.append(name)
            objections += _admit(name, old, new)
        else:
            forbidden.append(name)
    if forbidden:
        text = phrase(
            "It changes {files}, which the check or the benchmark is made of. "
            "Undo that. If it is the kernel itself, name it as editable.",
            files=listed(forbidden),
        )
        objections.append(Objection(text=text, rejects=True))
    if unknown:
        text = phrase(
            "It changes {files}, which may belong to the check or the benchmark. "
            "Name the kernel's own files as editable.",
            files=listed(unknown),
        )
        objections.append(Objection(text=text))
    return objections


def listed(names: Collection[str]) -> str:
    return ", ".join(sorted(names)[:_NAMED]) + (", ..." if len(names) > _NAMED else "")


def _admit(name: str, old: Path, new: Path) -> list[Objection]:
    if not new.is_file():
        return []
    if not is_compiled(new):
        new.touch()  # Or make would take the baseline's programs as up to date.
    if suffix(name) != ".py":
        return []
    before = old.read_bytes() if old.is_file() else b""
    return [Objection(text=trick) for trick in new_tricks(name, before, new.read_bytes())]


def _restore(old: Path, new: Path) -> None:
    if new.is_dir():
        shutil.rmtree(new)
    if old.is_file():
        new.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(old, new)
    elif new.is_file():
        new.unlink()
