"""The record of one skill's versions. Which one is live follows from the events."""

import getpass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skillgrow.errors import InputError
from skillgrow.records import Action, Event, Verdict, Version
from skillgrow.skill import Tree
from skillgrow.store.database import Database, now

if TYPE_CHECKING:
    from skillgrow.store.snapshots import Snapshots

_MAKES_LIVE = ("seen", "edited", "applied", "rolled_back")


def new_event(action: Action, version: str, note: str = "", shared: bool = False, actor: str = "") -> Event:
    try:
        actor = actor or getpass.getuser()
    except (KeyError, OSError):
        actor = "unknown"
    return Event(at=now(), actor=actor, action=action, version=version, note=note, shared=shared)


class Versions:
    def __init__(self, database: Database, repository: Path, skill: str) -> None:
        self._database, self._repository, self.skill = database, repository, skill

    @cached_property
    def _snapshots(self) -> "Snapshots":
        from skillgrow.store.snapshots import Snapshots

        return Snapshots(self._repository)

    def all(self) -> list[Version]:
        """Oldest first."""
        with self._database.transaction():
            events = self.events()
            rows = self._database.query(
                "SELECT number, parent, origin, run, verdict, summary, created, digest, snapshot "
                "FROM versions WHERE skill = ? ORDER BY number",
                [self.skill],
            )
        reigns = [event.version for event in events if event.action in _MAKES_LIVE]
        latest = {event.version: event.action for event in events}
        return [_version(row, reigns[-1], latest[f"v{row[0]}"]) for row in rows]

    def get(self, name: str) -> Version:
        versions = self.all()
        for version in versions:
            if version.version == f"v{name.lower().removeprefix('v')}" or (name == "live" and version.live):
                return version
        raise InputError(
            f'{self.skill} has no version "{name}".',
            hint=f"The newest is v{len(versions)}; `skillgrow history {self.skill}` lists them all.",
        )

    def events(self) -> list[Event]:
        rows = self._database.query(
            "SELECT at, actor, action, 'v' || version, note, shared FROM events WHERE skill = ? ORDER BY id",
            [self.skill],
        )
        return [Event.model_validate(dict(zip(Event.model_fields, row, strict=True))) for row in rows]

    def previous(self) -> str | None:
        """The version that was live before the present one."""
        reigns = [event.version for event in self.events() if event.action in _MAKES_LIVE]
        return next((version for version in reversed(reigns) if version != reigns[-1]), None)

    def tree(self, version: Version) -> Tree:
        return self._snapshots.load(version.snapshot, version.digest)

    def add(
        self,
        tree: Tree,
        parent: Version | None,
        summary: str,
        *,
        run: str | None = None,
        verdict: Verdict | None = None,
    ) -> Version:
        """Snapshot a finalist of `run`, or else the live folder. Git is written first, then SQLite."""
        snapshot = self._snapshots.save(tree, f"{self.skill}: {summary}", parent.snapshot if parent else None)
        action: Action = "proposed" if run else "edited" if parent else "seen"
        origin = {"proposed": "evolve", "edited": "hand edit", "seen": "first seen"}[action]
        with self._database.transaction():
            number = len(self.all()) + 1
            parent_number = int(parent.version[1:]) if parent else None
            self._database.query(
                "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    self.skill,
                    number,
                    snapshot,
                    tree.digest,
                    parent_number,
                    origin,
                    run,
                    verdict,
                    summary,
                    now(),
                ],
            )
            self.log(new_event(action, f"v{number}"))
        return self.get(f"v{number}")

    def reconsider(self, version: Version, run: str, verdict: Verdict) -> Version:
        """A later run reached the same pending version. Its evidence is the newer."""
        self._database.query(
            "UPDATE versions SET run = ?, verdict = ? WHERE skill = ? AND number = ?",
            [run, verdict, self.skill, int(version.version[1:])],
        )
        return self.get(version.version)

    def log(self, event: Event) -> None:
        self._database.query(
            "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [
                self.skill,
                event.at,
                event.actor,
                event.action,
                int(event.version[1:]),
                event.note,
                event.shared,
            ],
        )


def _version(row: Any, live: str, last_action: Action) -> Version:
    number, parent, *rest = row
    name, parent = f"v{number}", parent and f"v{parent}"
    waiting = "pending" if parent == live else "stale"
    state = "live" if name == live else {"proposed": waiting, "rejected": "rejected"}.get(last_action, "past")
    fields = dict(
        zip(("origin", "run", "verdict", "summary", "created", "digest", "snapshot"), rest, strict=True)
    )
    return Version.model_validate(
        {"version": name, "state": state, "live": name == live, "parent": parent} | fields
    )
