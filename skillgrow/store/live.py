"""The only code that changes a user's skill: apply and rollback, under a lock, with nothing lost."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from skillgrow.errors import InputError
from skillgrow.records import Event, Verdict, Version
from skillgrow.skill import Tree
from skillgrow.store.database import Database
from skillgrow.store.swap import Swap
from skillgrow.store.versions import Versions, new_event


class LiveSkill:
    def __init__(self, database: Database, versions: Versions, folder: Path, lock: FileLock) -> None:
        self._database, self.versions, self._folder, self._lock = database, versions, folder, lock

    def sync(self) -> Version:
        """The version that is on disk now. Hand edits become a version of their own."""
        with self._current() as live:
            return live

    def propose(self, tree: Tree, parent: Version, summary: str, run: str, verdict: Verdict) -> Version:
        with self._lock:
            for version in self.versions.all():
                same = (version.digest, version.parent) == (tree.digest, parent.version)
                if same and (version.run == run or version.state in ("pending", "stale")):
                    return self.versions.reconsider(version, run, verdict)
            return self.versions.add(tree, parent, summary, run=run, verdict=verdict)

    def apply(
        self, name: str | None = None, *, note: str = "", share: bool = False, actor: str = ""
    ) -> Version:
        with self._current() as live:
            version = self.versions.get(name) if name else self._next_to_apply(live)
            self._refuse_if(version.live, f"{version.version} is already live.", "There is nothing to do.")
            self._refuse_if(
                version.state == "rejected", f"{version.version} was rejected.", self._evolve_hint
            )
            self._refuse_if(
                version.parent != live.version and version.state == "past",
                f"{version.version} was not made from the live version, {live.version}.",
                f"To go back to it, run `skillgrow rollback {self.versions.skill} {version.version}`.",
            )
            self._refuse_if(
                version.parent != live.version,
                f"{version.version} was made from {version.parent}, an older baseline: the live skill is now "
                f"{live.version} ({live.origin}), and applying {version.version} would undo that change.",
                self._evolve_hint,
            )
            return self._switch(live, version, new_event("applied", version.version, note, share, actor))

    def reject(self, name: str, *, note: str = "", share: bool = False, actor: str = "") -> Version:
        with self._current():
            version = self.versions.get(name)
            self._refuse_if(
                version.state in ("live", "rejected"),
                f"{version.version} is {'live' if version.live else 'already rejected'}.",
                f"`skillgrow history {self.versions.skill}` shows what waits for review.",
            )
            self.versions.log(new_event("rejected", version.version, note, share, actor))
            return self.versions.get(name)

    def rollback(self, name: str | None = None, *, note: str = "", actor: str = "") -> Version:
        with self._current() as live:
            name = name or self.versions.previous()
            if name is None:
                raise InputError(
                    f"no version was live before {live.version}.", hint="There is nothing to undo."
                )
            version = self.versions.get(name)
            self._refuse_if(version.live, f"{version.version} is already live.", "There is nothing to do.")
            self._refuse_if(
                version.state != "past",
                f"{version.version} is {version.state}, not an earlier live version.",
                f"`skillgrow history {self.versions.skill}` lists the past ones.",
            )
            return self._switch(live, version, new_event("rolled_back", version.version, note, actor=actor))

    def recover(self) -> None:
        """Finish or undo a swap that a crash cut short, whichever the disk shows."""
        with self._lock:
            skill = self.versions.skill
            for (stored,) in self._database.query("SELECT event FROM swaps WHERE skill = ?", [skill]):
                Swap(self._folder).finish()
                event = Event.model_validate_json(stored)
                done = Tree.read(self._folder).digest == self.versions.get(event.version).digest
                with self._database.transaction():
                    if done:
                        self.versions.log(event)
                    self._database.query("DELETE FROM swaps WHERE skill = ?", [skill])

    @contextmanager
    def _current(self) -> Iterator[Version]:
        with self._lock:
            self.recover()
            yield self._record(Tree.read(self._folder))

    def _record(self, tree: Tree) -> Version:
        versions = self.versions.all()
        live = next((version for version in versions if version.live), None)
        if live is None:
            return self.versions.add(tree, None, "The skill as first seen")
        if live.digest == tree.digest:
            return live
        for version in reversed(versions):
            if version.digest == tree.digest:
                self.versions.log(new_event("edited", version.version))
                return self.versions.get(version.version)
        changed = self.versions.tree(live).changed(tree)
        return self.versions.add(tree, live, f"Edited by hand: {', '.join(changed[:5])}")

    def _switch(self, live: Version, version: Version, event: Event) -> Version:
        tree, swap = self.versions.tree(version), Swap(self._folder)
        self._database.query(
            "INSERT INTO swaps VALUES (?, ?)", [self.versions.skill, event.model_dump_json()]
        )
        try:
            swap.stage(tree)
            # An editor may have saved since the check: what was swapped out is what must be kept.
            replaced = Tree.read(swap.exchange())
            if replaced.digest != live.digest:
                self._record(replaced)
        finally:
            self.recover()
        return self.versions.get(version.version)

    def _next_to_apply(self, live: Version) -> Version:
        newest_first = self.versions.all()[::-1]
        for state in ("pending", "past", "stale"):
            for version in newest_first:
                if (
                    version.state == state
                    and version.run
                    and (state != "past" or version.parent == live.version)
                ):
                    return version
        raise InputError(f"no version of {self.versions.skill} waits to be applied.", hint=self._evolve_hint)

    @property
    def _evolve_hint(self) -> str:
        return f"Run `skillgrow evolve {self.versions.skill}` to make one from the live skill."

    def _refuse_if(self, condition: bool, cause: str, hint: str) -> None:
        if condition:
            raise InputError(cause, file=self.versions.skill, hint=hint)
