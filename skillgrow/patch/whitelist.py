"""Which paths of a skill a patch may write."""

import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from skillgrow.patch.apply import Refused
from skillgrow.skill import SKILL_FILE, Skill, Tree
from skillgrow.skill.tree import UNVERSIONED
from skillgrow.wording import phrase

_DEFAULT = (SKILL_FILE, "rules/**", "references/**")
_NEVER = ("schemas", "gates", "evals")
_PROSE_AND_DATA = (".md", ".markdown", ".txt", ".rst", ".yaml", ".yml", ".json", ".toml", ".csv", ".tsv")


class Whitelist:
    """Fixed by the baseline, so that a patch cannot widen it by adding a link."""

    def __init__(
        self, baseline: Tree, skill: Skill, allow: Sequence[str], hidden: Sequence[str] = ()
    ) -> None:
        self._never = (*_NEVER, *hidden)
        markdown = (path for path in baseline.entries if path.lower().endswith(".md"))
        named = dict.fromkeys([*skill.links, *(path for path in markdown if _names(skill, path))])
        self._linked = [path for path in named if path.lower().endswith(".md") and not self._flaw(path)]
        self._globs = (*_DEFAULT, *allow)

    @property
    def patterns(self) -> list[str]:
        return [*self._globs, *(path for path in self._linked if not self._matches(path))]

    def check(self, tree: Tree, path: str) -> None:
        if flaw := self._flaw(path) or _clash(tree, path):
            raise Refused(
                phrase("the path {flaw}.", flaw=flaw), file=path, hint=phrase("No setting allows it.")
            )
        if path not in self._linked and not self._matches(path):
            raise Refused(
                phrase("the path is not in the whitelist ({paths}).", paths=", ".join(self.patterns)),
                file=path,
                hint=phrase("To allow it, add a pattern to patch.allow for this skill in skillgrow.toml."),
            )

    def _matches(self, path: str) -> bool:
        return any(fnmatchcase(path, pattern) for pattern in self._globs)

    def _flaw(self, path: str) -> str | None:
        parts = path.split("/")
        if any(part in ("", ".", "..") for part in parts):
            return phrase('must be relative to the skill, with no "." or ".." in it')
        if not path.isprintable() or set(path) & set('\\:*?"<>|') or any(p[-1] in ". " for p in parts):
            return phrase("holds a character that some systems read specially")
        if any(len(part.encode()) > 200 for part in parts) or len(parts) > 16:
            return phrase("is too long")
        if any(_folded(part) in map(_folded, UNVERSIONED) for part in parts):
            return phrase("belongs to another tool")
        if never := next((n for n in self._never if _folded(f"{path}/").startswith(_folded(f"{n}/"))), None):
            return phrase("is under {folder}/, which grades the skill and so is never writable", folder=never)
        return None


def _names(skill: Skill, path: str) -> bool:
    """Whether the body names the file by its path: bare, after ./, or after the skill's folder."""
    folder = rf"(?:\.|{re.escape(skill.folder_name)}|[}}>]|\$\w+)/"
    return bool(
        re.search(rf"(?:{folder}|(?<![A-Za-z0-9_./-])){re.escape(path)}(?![A-Za-z0-9_/-])", skill.body)
    )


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
            return phrase("differs from {path} only by letter case", path=spellings[_folded(step)])
        if entry and entry.kind == "link":
            return phrase("goes through the link {path}", path=step)
        if entry and entry.kind == "folder" and step == path:
            return phrase("treats {path} as a file, which it is not", path=step)
        if entry and entry.kind != "folder" and step != path:
            return phrase("treats {path} as a folder, which it is not", path=step)
    return None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
