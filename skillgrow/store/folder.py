"""A skill's folder on disk: recording what it holds, and moving it to another version with nothing lost."""

import json
import os
from contextlib import suppress
from pathlib import Path

from skillgrow.errors import HarnessError, InputError
from skillgrow.files.writing import write_atomic
from skillgrow.records import Event, Version
from skillgrow.skill import Scope, Tree
from skillgrow.store.database import Database
from skillgrow.store.swap import finish_exchange, swap
from skillgrow.store.versions import Versions, new_event
from skillgrow.wording import phrase

_RECENT = 10
"""How many versions a hand edit is compared with file by file. Older ones are known by their hash."""


class SkillFolder:
    """The caller holds the skill's lock."""

    def __init__(self, database: Database, versions: Versions, path: Path, still_ignored: Path) -> None:
        """`still_ignored` lists files that stay ignored although a rollback took their rule away."""
        self._database, self._versions, self.path = database, versions, path.resolve()
        self._still_ignored = still_ignored

    def scope(self) -> Scope:
        listed = json.loads(self._still_ignored.read_bytes()) if self._still_ignored.exists() else []
        return Scope(self.path, frozenset(listed))

    def record(self) -> Version:
        """The version that is on disk. Hand edits become a version of their own."""
        scope, versions = self.scope(), self._versions.all()
        tree = scope.read().tree
        live = next((version for version in versions if version.live), None)
        if live is None:
            return self._versions.add(tree, None, phrase("The skill as first seen"))
        if live.digest == tree.digest:
            return live
        before = scope.select(self._versions.tree(live))
        changed = Tree(before.files).changed(Tree(tree.files))
        if not changed:
            return live
        if known := self._find(tree, versions, scope):
            self._versions.log(new_event("edited", known.version))
            return self._versions.get(known.version)
        if not tree.files:
            return self._versions.add(tree, live, phrase("Deleted by hand"))
        names = os.fsencode(", ".join(changed[:5])).decode(errors="replace")
        return self._versions.add(tree, live, phrase("Edited by hand: {files}", files=names))

    def switch(self, event: Event) -> None:
        """Make the event's version live. The event is written first, for `recover` to finish after a kill."""
        self._versions.tree(self._versions.get(event.version))  # A damaged snapshot must not begin a swap.
        self._database.query(
            "INSERT INTO swaps VALUES (?, ?)", [self._versions.skill, event.model_dump_json()]
        )
        self._finish(event, interrupted=False)

    def recover(self) -> None:
        """Finish a switch that a kill cut short or, if that cannot be done, undo it."""
        for (stored,) in self._database.query(
            "SELECT event FROM swaps WHERE skill = ?", [self._versions.skill]
        ):
            finish_exchange(self.path)
            self._finish(Event.model_validate_json(stored), interrupted=True)

    def _finish(self, event: Event, interrupted: bool) -> None:
        old, new = (self._versions.tree(self._versions.get(name)) for name in ("live", event.version))
        try:
            edited = self._move(old, new)
        except OSError:
            self._move(new, old)
            self._close(None)
            if interrupted:
                return
            raise
        if not edited:
            self._close(event)
            return
        self._move(new, old)
        self._close(None)
        if not interrupted:
            raise InputError(
                phrase("it was edited just now, so the skill stays as you left it."),
                file=self.path / edited[0],
                hint=phrase("Save your work, then run the command again."),
            )

    def _move(self, old: Tree, new: Tree) -> list[str]:
        scope = self.scope()
        if not any(Path(path).name == ".gitignore" for path in old.changed(new)):
            return swap(self.path, scope.select(old), scope.select(new))
        # What is ignored now stays ignored, and what only the new rules let in comes in a second pass.
        self._keep_ignored(scope.read().left_out)
        edited = swap(self.path, scope.select(old), scope.select(new))
        scope = self.scope()
        edited += swap(self.path, scope.select(old), scope.select(new))
        self._keep_ignored(set(scope.read().left_out) - set(Scope(self.path).read().left_out))
        return edited

    def _keep_ignored(self, paths: list[str] | set[str]) -> None:
        write_atomic(self._still_ignored, json.dumps(sorted(paths)))

    def _close(self, done: Event | None) -> None:
        with self._database.transaction():
            if done:
                self._versions.log(done)
            self._database.query("DELETE FROM swaps WHERE skill = ?", [self._versions.skill])

    def _find(self, tree: Tree, versions: list[Version], scope: Scope) -> Version | None:
        for version in reversed(versions):
            if version.digest == tree.digest:
                return version
        for version in reversed(versions[-_RECENT:]):
            with suppress(HarnessError):
                if scope.select(self._versions.tree(version)).files == tree.files:
                    return version
        return None
