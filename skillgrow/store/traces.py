"""Imported trajectories, by skill."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Literal

from skillgrow.errors import InputError
from skillgrow.records import Record, Step, Trajectory
from skillgrow.store.database import Database, now

_TASK_CHARS = 200
_LABELS = {"outcome", "reward", "feedback", "task_id"}
_SAME_OPENING = "SELECT body FROM traces WHERE skill = ? AND opening = ? ORDER BY rowid DESC LIMIT 3"

Novelty = Literal["new", "grown", "known"]
"""`grown` is a longer copy of a session that is stored already."""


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

    def add(self, skill: str, trajectory: Trajectory) -> Novelty:
        """Store a redacted trajectory. A known one only takes a newer outcome; a grown one keeps its id."""
        with self._database.transaction() as connection:
            novelty, stored = self._look_up(skill, trajectory)
            if stored is None:
                connection.execute(
                    "INSERT INTO traces VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (
                        skill,
                        trajectory.id,
                        _digest(trajectory),
                        now(),
                        *_columns(trajectory),
                        _opening(trajectory),
                    ),
                )
                return novelty
            if (kept := _merged(stored, trajectory, novelty)) != stored:
                connection.execute(
                    "UPDATE traces SET digest = ?, summary = ?, body = ? WHERE id = ? AND skill = ?",
                    (_digest(kept), *_columns(kept), stored.id, skill),
                )
        return novelty

    def novelty(self, skill: str, trajectory: Trajectory) -> Novelty:
        return self._look_up(skill, trajectory)[0]

    def _look_up(self, skill: str, trajectory: Trajectory) -> tuple[Novelty, Trajectory | None]:
        if same := self._database.query(
            "SELECT id FROM traces WHERE skill = ?1 AND digest = ?2"
            " UNION ALL SELECT id FROM traces WHERE id = ?3 AND skill = ?1",
            (skill, _digest(trajectory), trajectory.id),
        ):
            return "known", self.get(same[0][0], skill)
        for (body,) in self._database.query(_SAME_OPENING, (skill, _opening(trajectory))):
            stored = Trajectory.model_validate_json(body)
            if _continues(trajectory, stored):
                return "grown", stored
            if _continues(stored, trajectory):
                return "known", stored
        return "new", None

    def searched(self, skill: str) -> dict[str, str]:
        """The agents' files that an import has been through, each with a stamp of how it was then."""
        return dict(self._database.query("SELECT path, stamp FROM trace_files WHERE skill = ?", (skill,)))

    def note_searched(self, skill: str, stamps: Mapping[str, str]) -> None:
        with self._database.transaction() as connection:
            rows = ((skill, path, stamp) for path, stamp in stamps.items())
            connection.executemany("INSERT OR REPLACE INTO trace_files VALUES (?, ?, ?)", rows)

    def labelled(self, skill: str, trajectory: Trajectory) -> Trajectory:
        """A trace read from its file again, with the id and outcome that it was given when imported."""
        novelty, stored = self._look_up(skill, trajectory)
        return _merged(stored, trajectory, novelty) if stored else trajectory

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


def _digest(trajectory: Trajectory) -> str:
    return trajectory.digest or hashlib.sha256(trajectory.id.encode()).hexdigest()


def _opening(trajectory: Trajectory) -> str | None:
    """What all copies of a session share. The parts of a very long one start at different positions."""
    if not trajectory.session or not trajectory.steps:
        return None
    return f"{trajectory.format} {trajectory.session} {trajectory.steps[0].position or 0}"


def _continues(longer: Trajectory, shorter: Trajectory) -> bool:
    """Whether every step of one is in the other, in order. A sub-agent's steps may have come between."""
    rest = iter(longer.steps)
    return all(any(_is_same(step, other) for other in rest) for step in shorter.steps)


def _is_same(earlier: Step, later: Step) -> bool:
    """A call may have had no result yet."""
    if (earlier.kind, earlier.tool) != (later.kind, later.tool) or earlier.text not in ("", later.text):
        return False
    # Codex names the command of a script only once that has run.
    is_pending = not earlier.text and earlier.event is not None and earlier.event == later.event
    return is_pending or earlier.arguments == later.arguments


def _merged(stored: Trajectory, newer: Trajectory, novelty: Novelty) -> Trajectory:
    labelled = stored if newer.outcome == "unknown" else newer
    labels = {name: getattr(labelled, name) for name in _LABELS}
    return (newer if novelty == "grown" else stored).model_copy(update=labels | {"id": stored.id})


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
