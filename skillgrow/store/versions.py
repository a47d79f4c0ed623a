"""The record of one skill's versions. Which one is live follows from the events."""

import getpass
import json
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from skillgrow.errors import InputError
from skillgrow.records import Action, Event, Verdict, Version
from skillgrow.skill import Tree
from skillgrow.store.database import Database, now
from skillgrow.store.snapshots import Snapshots
from skillgrow.wording import Phrase, from_stored, phrase, to_stored

_MAKES_LIVE = ("seen", "edited", "applied", "rolled_back")


def new_event(action: Action, version: str, note: str = "", shared: bool = False, actor: str = "") -> Event:
    try:
        actor = actor or getpass.getuser()
    except (KeyError, OSError):
        actor = "unknown"
    return Event(at=now(), actor=actor, action=action, version=version, note=note, shared=shared)


class Versions:
    def __init__(self, database: Database, repository: Path, lock: FileLock, skill: str) -> None:
        """The lock is the repository's, and keeps a purge from pruning a snapshot that is being added."""
        self._database, self._repository, self._lock, self.skill = database, repository, lock, skill

    @cached_property
    def _snapshots(self) -> Snapshots:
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
        reigns = _reigns(events)
        latest = {event.version: event.action for event in events}
        return [_version(row, reigns, latest[f"v{row[0]}"]) for row in rows]

    def get(self, name: str) -> Version:
        versions = self.all()
        for version in versions:
            if version.version == f"v{name.lower().removeprefix('v')}" or (name == "live" and version.live):
                return version
        raise InputError(
            phrase('{skill} has no version "{name}".', skill=self.skill, name=name),
            hint=phrase(
                "The newest is {newest}; `skillgrow history {skill}` lists them all.",
                newest=f"v{len(versions)}",
                skill=self.skill,
            ),
        )

    def events(self) -> list[Event]:
        rows = self._database.query(
            "SELECT at, actor, action, 'v' || version, note, shared FROM events WHERE skill = ? ORDER BY id",
            [self.skill],
        )
        return [Event.model_validate(dict(zip(Event.model_fields, row, strict=True))) for row in rows]

    def earlier(self) -> list[str]:
        """The versions that were live before the present one, the most recent first."""
        return list(dict.fromkeys(reversed(_reigns(self.events()))))[1:]

    def tree(self, version: Version) -> Tree:
        """The files as they were stored. `LiveSkill.tree` leaves out those that are ignored today."""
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
        action: Action = "proposed" if run else "edited" if parent else "seen"
        origin = {"proposed": "evolve", "edited": "hand edit", "seen": "first seen"}[action]
        parent_number = int(parent.version[1:]) if parent else None
        with self._lock:
            # A purge may have rewritten the parent since the caller read it.
            above = self.get(parent.version).snapshot if parent else None
            snapshot = self._snapshots.save(tree, f"{self.skill}: {summary}", above)
            details = [snapshot, tree.digest, parent_number, origin, run, verdict, _packed(summary), now()]
            with self._database.transaction():
                number = len(self.all()) + 1
                self._database.query(
                    "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    [self.skill, number, *details],
                )
                self.log(new_event(action, f"v{number}"))
        return self.get(f"v{number}")

    def reconsider(self, version: Version, run: str, verdict: Verdict) -> Version:
        """A later run judged the same version. Its evidence is the newer."""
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


def _reigns(events: list[Event]) -> list[str]:
    return [event.version for event in events if event.action in _MAKES_LIVE]


def _packed(summary: str) -> str | bytes:
    """A Phrase is stored as a JSON blob, which tells it from any text."""
    return json.dumps(to_stored(summary)).encode() if isinstance(summary, Phrase) else summary


def _state(name: str, parent: str | None, reigns: list[str], last_action: Action) -> str:
    if name == reigns[-1]:
        return "live"
    if last_action == "rejected":
        return "rejected"
    if name in reigns:
        return "past"
    return "pending" if parent == reigns[-1] else "stale"


def _version(row: Any, reigns: list[str], last_action: Action) -> Version:
    number, parent, origin, run, verdict, summary, created, digest, snapshot = row
    name, parent = f"v{number}", f"v{parent}" if parent else None
    return Version.model_validate(
        {
            "version": name,
            "state": _state(name, parent, reigns, last_action),
            "live": name == reigns[-1],
            "parent": parent,
            "origin": origin,
            "run": run,
            "verdict": verdict,
            "summary": from_stored(json.loads(summary)) if isinstance(summary, bytes) else summary,
            "created": created,
            "digest": digest,
            "snapshot": snapshot,
        }
    )
