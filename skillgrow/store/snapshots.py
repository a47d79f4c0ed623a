"""Versions as commits in a private, bare git repository.

Objects are written straight into the database, so no attribute, ignore file, hook or GIT_* variable
of the user's can filter a snapshot or send it to another repository. Git keeps neither full modes
nor empty folders; a manifest beside the files does. GitPython is not used: it misreads large objects.
"""

import hashlib
import json
import os
import re
import time
import zlib
from contextlib import suppress
from pathlib import Path

from skillgrow.errors import HarnessError
from skillgrow.files.writing import write_atomic
from skillgrow.skill import Entry, Tree
from skillgrow.skill.ignore import run_git

_FOLDER, _LINK, _FILE, _PROGRAM = b"40000", b"120000", b"100644", b"100755"
_TREE_ENTRY = re.compile(rb"\d+ (?P<name>[^\0]+)\0(?P<sha>.{20})", re.DOTALL)


class Snapshots:
    def __init__(self, path: Path) -> None:
        self._path = path
        if not (path / "HEAD").exists():
            for folder in ("objects", "refs/snapshots"):
                (path / folder).mkdir(parents=True, exist_ok=True)
            write_atomic(path / "config", "[core]\n\trepositoryformatversion = 0\n\tbare = true\n")
            write_atomic(path / "HEAD", "ref: refs/heads/main\n")

    def save(self, tree: Tree, message: str, parent: str | None) -> str:
        """Write a commit, durably, and return its id."""
        manifest = {path: [entry.kind, entry.mode] for path, entry in sorted(tree.entries.items())}
        listing = self._put(b"blob", json.dumps(manifest, indent=0).encode())
        root = self._put_tree(
            [(_FILE, b"manifest.json", listing), (_FOLDER, b"skill", self._put_files(tree))]
        )
        signature = f"SkillGrow <> {int(time.time())} +0000"
        header = [f"tree {root.hex()}", *([f"parent {parent}"] if parent else [])]
        text = "\n".join([*header, f"author {signature}", f"committer {signature}", "", message, ""])
        commit = self._put(b"commit", text.encode()).hex()
        write_atomic(self._path / "refs" / "snapshots" / commit, f"{commit}\n")
        return commit

    def load(self, commit: str, digest: str) -> Tree:
        """Read a snapshot back, and check it against the hash that was recorded for it."""
        try:
            root = self._children(bytes.fromhex(self._get("commit", bytes.fromhex(commit))[5:45].decode()))
            folders = {"": self._children(root["skill"])}
            entries = {}
            for path, (kind, mode) in json.loads(self._get("blob", root["manifest.json"])).items():
                parent, _, name = path.rpartition("/")
                if kind == "folder":
                    folders[path] = self._children(folders[parent][name])
                entries[path] = Entry(
                    kind, mode, b"" if kind == "folder" else self._get("blob", folders[parent][name])
                )
            if (tree := Tree(entries)).digest != digest:
                raise ValueError("its content has another hash")
        except (HarnessError, OSError, ValueError, LookupError, zlib.error) as error:
            raise HarnessError(
                f"snapshot {commit[:10]} is damaged ({str(error).splitlines()[0]}).",
                file=self._path,
                hint="Restore .skillgrow/ from a backup; `skillgrow doctor` lists what is affected.",
            ) from error
        return tree

    def _put_files(self, tree: Tree) -> bytes:
        children: dict[str, list[tuple[bytes, bytes, bytes]]] = {}
        for path, entry in sorted(tree.entries.items(), reverse=True):
            parent, _, name = path.rpartition("/")
            if entry.kind == "folder":
                mode, sha = _FOLDER, self._put_tree(children.get(path, []))
            else:
                mode = _LINK if entry.kind == "link" else _PROGRAM if entry.mode & 0o100 else _FILE
                sha = self._put(b"blob", entry.data)
            children.setdefault(parent, []).append((mode, os.fsencode(name), sha))
        return self._put_tree(children.get("", []))

    def _put_tree(self, children: list[tuple[bytes, bytes, bytes]]) -> bytes:
        ordered = sorted(children, key=lambda child: child[1] + (b"/" if child[0] == _FOLDER else b""))
        return self._put(b"tree", b"".join(b"%s %s\0%s" % child for child in ordered))

    def _put(self, kind: bytes, data: bytes) -> bytes:
        content = b"%s %d\0%s" % (kind, len(data), data)
        sha = hashlib.sha1(content, usedforsecurity=False).digest()
        with suppress(OSError, zlib.error):
            if zlib.decompress(self._loose(sha).read_bytes()) == content:
                return sha
        write_atomic(self._loose(sha), zlib.compress(content, 1))
        return sha

    def _get(self, kind: str, sha: bytes) -> bytes:
        try:
            return zlib.decompress(self._loose(sha).read_bytes()).partition(b"\0")[2]
        except FileNotFoundError:  # A `git gc` has packed it.
            return run_git(self._path, "--git-dir", ".", "cat-file", kind, sha.hex())

    def _loose(self, sha: bytes) -> Path:
        return self._path / "objects" / sha.hex()[:2] / sha.hex()[2:]

    def _children(self, sha: bytes) -> dict[str, bytes]:
        listing = _TREE_ENTRY.finditer(self._get("tree", sha))
        return {os.fsdecode(found["name"]): found["sha"] for found in listing}
