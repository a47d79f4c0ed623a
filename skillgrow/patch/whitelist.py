"""Which paths of a skill a patch may write."""

import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from skillgrow.patch.apply import Refused
from skillgrow.skill import SKILL_FILE, Skill, Tree
from skillgrow.skill.tree import UNVERSIONED

_DEFAULT = (SKILL_FILE, "rules/**", "references/**")
_NEVER = ("schemas", "gates", "evals")
_PROSE_AND_DATA = (".md", ".markdown", ".txt", ".rst", ".yaml", ".yml", ".json", ".toml", ".csv", ".tsv")


class Whitelist:
    """Fixed by the baseline, so that a patch cannot widen it by adding a link."""

    def __init__(self, baseline: Skill, allow: Sequence[str], hidden: Sequence[str] = ()) -> None:
        self._never = (*_NEVER, *hidden)
        self._linked = [p for p in baseline.links if p.lower().endswith(".md") and not self._flaw(p)]
        self._globs = (*_DEFAULT, *allow)

    @property
    def patterns(self) -> list[str]:
        return [*self._globs, *(path for path in self._linked if not self._matches(path))]

    def check(self, tree: Tree, path: str) -> None:
        if flaw := self._flaw(path) or _clash(tree, path):
            raise Refused(f"the path {flaw}.", file=path, hint="No setting allows it.")
        if path not in self._linked and not self._matches(path):
            raise Refused(
                f"the path is not in the whitelist ({', '.join(self.patterns)}).",
                file=path,
                hint="To allow it, add a pattern to patch.allow for this skill in skillgrow.toml.",
            )

    def _matches(self, path: str) -> bool:
        return any(fnmatchcase(path, pattern) for pattern in self._globs)

    def _flaw(self, path: str) -> str | None:
        parts = path.split("/")
        if any(part in ("", ".", "..") for part in parts):
            return 'must be relative to the skill, with no "." or ".." in it'
        if not path.isprintable() or set(path) & set('\\:*?"<>|') or any(p[-1] in ". " for p in parts):
            return "holds a character that some systems read specially"
        if any(len(part.encode()) > 200 for part in parts) or len(parts) > 16:
            return "is too long"
        if any(_folded(part) in map(_folded, UNVERSIONED) for part in parts):
            return "belongs to another tool"
        if never := next((n for n in self._never if _folded(f"{path}/").startswith(_folded(f"{n}/"))), None):
            return f"is under {never}/, which grades the skill and so is never writable"
        return None


def is_code(tree: Tree, path: str) -> bool:
    """Whether changing a file may change what is executed, and not only what is read."""
    executable = (
        path in tree.entries
        and bool(tree.entries[path].mode & 0o100)
        and tree.entries[path].data[:2] == b"#!"
    )
    return (
        executable or path.startswith("scripts/") or PurePosixPath(path).suffix.lower() not in _PROSE_AND_DATA
    )


def _clash(tree: Tree, path: str) -> str | None:
    spellings = {_folded(existing): existing for existing in tree.entries}
    for step in (path, *map(str, PurePosixPath(path).parents[:-1])):
        entry = tree.entries.get(step)
        if entry is None and _folded(step) in spellings:
            return f"differs from {spellings[_folded(step)]} only by letter case"
        if entry and entry.kind == "link":
            return f"goes through the link {step}"
        if entry and (entry.kind == "folder") == (step == path):
            return f"treats {step} as a {'file' if step == path else 'folder'}, which it is not"
    return None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
