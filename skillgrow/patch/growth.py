"""How much patches have added to a skill."""

from skillgrow.records import Version
from skillgrow.skill import Tree
from skillgrow.store.versions import Versions


def growth(old: Tree, new: Tree) -> int:
    """In characters. It is negative where the skill has shrunk."""
    return sum(_size(new, path) - _size(old, path) for path in old.changed(new))


def grown_so_far(versions: Versions, version: Version) -> int:
    """What evolution has added on the way to this version, less what has been taken out since."""
    by_name = {each.version: each for each in versions.all()}
    line = [version]
    while parent := by_name.get(line[-1].parent or ""):
        line.append(parent)
    if not any(each.origin == "evolve" for each in line):
        return 0
    grown, before = 0, versions.tree(line.pop())
    for each in reversed(line):
        after = versions.tree(each)
        change = growth(before, after)
        if each.origin == "evolve" or change < 0:
            grown = max(0, grown + change)
        before = after
    return grown


def _size(tree: Tree, path: str) -> int:
    entry = tree.entries.get(path)
    return len(entry.data.decode(errors="replace")) if entry and entry.kind == "file" else 0
