"""Imported trajectories, by skill."""

import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime

from skillgrow.errors import InputError
from skillgrow.records import Record, Trajectory
from skillgrow.store.database import Database

_TASK_CHARS = 200
_LABELS = {"outcome", "reward", "feedback", "task_id"}


class TraceSummary(Record):
    """What a list shows of a trace."""

    id: str
    format: str
    source: str
    task: str
    """The start of the prompt."""
    outcome: str
    steps: int
    tool_calls: int
    failed_calls: int


class Traces:
    """Bodies are plain JSON, because compressing one takes longer than the rest of its import."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, skill: str, trajectory: Trajectory) -> bool:
        """Store a redacted trajectory, and say whether it is new. A known one only takes a newer outcome."""
        digest = trajectory.digest or hashlib.sha256(trajectory.id.encode()).hexdigest()
        with self._database.transaction() as connection:
            known = connection.execute(
                "SELECT id FROM traces WHERE skill = ?1 AND digest = ?2"
                " UNION ALL SELECT id FROM traces WHERE id = ?3 AND skill = ?1",
                (skill, digest, trajectory.id),
            ).fetchone()
            if known is None:
                imported = datetime.now(UTC).isoformat(timespec="seconds")
                connection.execute(
                    "INSERT INTO traces VALUES (?, ?, ?, ?, ?, ?)",
                    (skill, trajectory.id, digest, imported, *_columns(trajectory)),
                )
            elif trajectory.outcome != "unknown":
                self._relabel(skill, self.get(known[0], skill), trajectory)
        return known is None

    def labelled(self, skill: str, trajectory: Trajectory) -> Trajectory:
        """A trace read from its file again, with the outcome that it was given when imported."""
        sql = "SELECT id FROM traces WHERE skill = ? AND digest = ?"
        known = trajectory.outcome == "unknown" and self._database.query(sql, (skill, trajectory.digest))
        return self.get(known[0][0], skill) if known else trajectory

    def _relabel(self, skill: str, stored: Trajectory, newer: Trajectory) -> None:
        labels = {name: getattr(newer, name) for name in _LABELS}
        if any(getattr(stored, name) != value for name, value in labels.items()):
            self._database.query(
                "UPDATE traces SET summary = ?, body = ? WHERE id = ? AND skill = ?",
                (*_columns(stored.model_copy(update=labels)), stored.id, skill),
            )

    def get(self, trace_id: str, skill: str | None = None) -> Trajectory:
        rows = self._database.query(
            "SELECT body FROM traces WHERE id = ?1 AND (?2 IS NULL OR skill = ?2) LIMIT 1", (trace_id, skill)
        )
        if not rows:
            raise InputError(
                f'no imported trace has the id "{trace_id}".',
                hint="See them with: skillgrow traces list SKILL",
            )
        return Trajectory.model_validate_json(rows[0][0])

    def summaries(self, skill: str) -> list[TraceSummary]:
        """In the order of import. No step is read."""
        rows = self._database.query("SELECT summary FROM traces WHERE skill = ? ORDER BY rowid", (skill,))
        return [TraceSummary.model_validate_json(summary) for (summary,) in rows]

    def of(self, skill: str) -> Iterator[Trajectory]:
        """A skill's trajectories, one in memory at a time."""
        for summary in self.summaries(skill):
            yield self.get(summary.id, skill)

    def remove(self, skill: str, trace_id: str) -> None:
        self._database.query("DELETE FROM traces WHERE id = ? AND skill = ?", (trace_id, skill))


def _columns(trajectory: Trajectory) -> tuple[str, bytes]:
    summary = TraceSummary(
        id=trajectory.id,
        format=trajectory.format,
        source=trajectory.source,
        task=trajectory.task[:_TASK_CHARS],
        outcome=trajectory.outcome,
        steps=len(trajectory.steps),
        tool_calls=trajectory.tool_calls,
        failed_calls=trajectory.failed_calls,
    )
    return summary.model_dump_json(), trajectory.model_dump_json(exclude_defaults=True).encode()
