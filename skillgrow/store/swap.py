"""Turning a folder from one tree into another, in place, one file at a time.

Each step looks at the disk first, so a swap that was cut short is finished by running it again, and undone
by running it the other way. A file that is in neither tree's state is someone's edit, and is left alone.
"""

import errno
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from skillgrow.files.writing import remove_tree
from skillgrow.skill import Entry, Tree
from skillgrow.skill.tree import STAGED, is_real_folder, read_entry


def swap(folder: Path, old: Tree, new: Tree) -> list[str]:
    """Returns the files that were left alone because someone had edited them."""
    changed, edited = old.changed(new), []
    if not old.files:
        folder.mkdir(parents=True, exist_ok=True)
    for path in reversed(changed):
        if _is_direct((folder / path).parent):
            _clear(folder / path, old.entries.get(path), new.entries.get(path))
    for path in changed:
        if entry := new.entries.get(path):
            _make_parents(folder, path, new)
            before = old.files.get(path) if entry.kind != "folder" else None
            if not _put(folder / path, before, entry):
                edited.append(path)
    for parent in filter(_is_direct, {(folder / path).parent for path in changed}):
        (parent / STAGED).unlink(missing_ok=True)
        _flush_folder(parent)
    for path in reversed(changed):
        # Folders get their modes last, since one may be read-only.
        entry = new.entries.get(path)
        if entry and entry.kind == "folder" and _is_direct(folder / path):
            _set_mode(folder / path, entry.mode)
    return edited


def finish_exchange(folder: Path) -> None:
    """Format 1 exchanged whole folders. If it was killed between its two renames, bring the old one back."""
    area = folder.with_name(f".{folder.name}.skillgrow-swap")
    if (area / "old").exists() and not folder.exists():
        (area / "old").rename(folder)
    remove_tree(area)


def _is_direct(folder: Path) -> bool:
    """Whether it is a folder with no link on the way, so that a write there stays inside the skill."""
    return folder.is_dir() and folder.resolve() == folder


def _clear(path: Path, old: Entry | None, new: Entry | None) -> None:
    """Remove what the new tree lacks, or has as a folder where the old has a file or the reverse."""
    if old is None or (new and (old.kind == "folder") == (new.kind == "folder")):
        return
    if old.kind != "folder":
        if read_entry(path) == old:
            path.unlink()
    elif is_real_folder(path):
        (path / STAGED).unlink(missing_ok=True)
        if not any(path.iterdir()):
            path.rmdir()


def _make_parents(folder: Path, path: str, tree: Tree) -> None:
    """An empty folder may have been removed by hand, which makes no new version."""
    parent = path.rpartition("/")[0]
    if parent and not os.path.lexists(folder / parent):
        _make_parents(folder, parent, tree)
        _put(folder / parent, None, tree.entries[parent])


def _put(path: Path, old: Entry | None, new: Entry) -> bool:
    if not _is_direct(path.parent):
        return False
    found = read_entry(path)
    if found == new or (found and found.kind == new.kind == "folder"):
        return True
    if found and found.kind == "folder":
        if any(path.iterdir()):
            raise OSError(errno.EISDIR, "a folder of that name holds ignored files", str(path))
        path.rmdir()
        found = None
    if found != old and not _is_half_written(path, found, old, new):
        return False
    if new.kind == "folder":
        path.mkdir()
        _set_owner(path, path.parent.stat())
    elif found and found.kind == new.kind == "file":
        _rewrite(path, found, new)
    else:
        _replace(path, new, path.lstat() if found else path.parent.stat())
    return True


def _is_half_written(path: Path, found: Entry | None, old: Entry | None, new: Entry) -> bool:
    """Whether it is what a kill leaves while `_rewrite` writes over a file: the start of either content."""
    if not (found and old and os.path.lexists(path.with_name(STAGED))):
        return False
    return old.data.startswith(found.data) or new.data.startswith(found.data)


def _rewrite(path: Path, found: Entry, new: Entry) -> None:
    if found.data == new.data:
        _set_mode(path, new.mode)
        return
    staged = _stage(path, new)
    if _set_owner(staged, path.stat()):
        shutil.copystat(path, staged)  # For access lists and other extended attributes.
        os.utime(staged)
        _set_mode(staged, new.mode)
        staged.replace(path)
    else:
        # Only root can give a file away, so another user's file keeps its owner by being written over.
        _write(path, new.data)
        _set_mode(path, new.mode)
        staged.unlink()


def _replace(path: Path, new: Entry, owner: os.stat_result) -> None:
    staged = _stage(path, new)
    _set_owner(staged, owner)
    if new.kind == "file":
        _set_mode(staged, new.mode)
    staged.replace(path)


def _stage(path: Path, entry: Entry) -> Path:
    staged = path.with_name(STAGED)
    staged.unlink(missing_ok=True)
    if entry.kind == "link":
        staged.symlink_to(os.fsdecode(entry.data))
    else:
        staged.touch(0o600)
        _write(staged, entry.data)
    return staged


def _write(path: Path, data: bytes) -> None:
    with path.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _set_owner(path: Path, like: os.stat_result) -> bool:
    """False if this user may not."""
    status = path.lstat()
    if (status.st_uid, status.st_gid) == (like.st_uid, like.st_gid):
        return True
    try:
        os.lchown(path, like.st_uid, like.st_gid)
    except OSError:
        with suppress(OSError):
            os.lchown(path, -1, like.st_gid)
        return False
    return True


def _set_mode(path: Path, mode: int) -> None:
    if stat.S_IMODE(path.stat().st_mode) != mode:
        path.chmod(mode)


def _flush_folder(folder: Path) -> None:
    """Make its renames outlast a power cut, where the system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
