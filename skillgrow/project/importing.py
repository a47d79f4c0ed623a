"""Importing transcripts: those that the user names, or the sessions that their agents have kept."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

from skillgrow.errors import InputError
from skillgrow.project.host import without_plugin_work
from skillgrow.project.project import Subject
from skillgrow.records import Trajectory
from skillgrow.traces import read_traces
from skillgrow.traces.places import SessionFolder, stamp_of
from skillgrow.traces.reading import NotATranscriptError, skipped_lines

Outcome = Literal["passed", "failed"]


@dataclass
class Imported:
    imported: int = 0
    updated: int = 0
    """Sessions that had grown since their last import."""
    known: int = 0
    unparseable_lines: int = 0
    foreign_lines: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FoundSession:
    agent: str
    path: Path
    modified: date
    tool_calls: int
    failed_calls: int


@dataclass
class Offer:
    """What a search found. Nothing of it is stored until `import_offer`."""

    sessions: list[FoundSession] = field(default_factory=list)
    stamps: dict[Path, str] = field(default_factory=dict)
    """The files that were searched, as they were then."""
    problems: list[str] = field(default_factory=list)


def import_traces(subject: Subject, paths: Iterable[Path], outcome: Outcome | None = None) -> Imported:
    """Store every run in these files and folders. `outcome` labels those that nothing else does."""
    done = Imported()
    _store(subject, read_traces(paths, lambda error: done.problems.append(str(error))), outcome, done)
    return done


def unsearched(subject: Subject, places: Iterable[SessionFolder]) -> list[SessionFolder]:
    """The places with files that are new or have changed since the last import, and only those files."""
    searched = subject.store.traces.searched(subject.name)
    left = (
        SessionFolder(
            place.agent, place.folder, tuple(f for f in place.files if searched.get(str(f)) != stamp_of(f))
        )
        for place in places
    )
    return [place for place in left if place.files]


def search_sessions(subject: Subject, places: Sequence[SessionFolder]) -> Offer:
    """The sessions that used the skill, and that the store lacks or holds a shorter copy of."""
    offer = Offer()
    for place in places:
        for path in place.files:
            stamp, problems = stamp_of(path), list[str]()
            for trace in read_traces([path], _unless_empty(problems), _names(subject)):
                if _is_news(subject, trace):
                    day = date.fromtimestamp(path.stat().st_mtime)
                    offer.sessions.append(
                        FoundSession(place.agent, path, day, trace.tool_calls, trace.failed_calls)
                    )
            offer.problems += problems
            if not problems:
                offer.stamps[path] = stamp
    return offer


def import_offer(subject: Subject, offer: Offer, outcome: Outcome | None = None) -> Imported:
    """Store the sessions found, and remember the files so that the next search passes over them."""
    done, store = Imported(), subject.store.traces
    paths = dict.fromkeys(session.path for session in offer.sessions)
    traces = read_traces(paths, _unless_empty(done.problems), _names(subject))
    # One file may hold sessions that were imported before. The outcome is not meant for those.
    _store(subject, (t for t in traces if _is_news(subject, t)), outcome, done)
    if not done.problems:
        store.note_searched(subject.name, {str(path): stamp for path, stamp in offer.stamps.items()})
    return done


def _store(subject: Subject, traces: Iterable[Trajectory], outcome: Outcome | None, done: Imported) -> None:
    store = subject.store.traces
    for trace in map(subject.redactor.hide, map(without_plugin_work, traces)):
        if outcome and trace.outcome == "unknown":
            trace = trace.model_copy(update={"outcome": outcome})
        match store.add(subject.name, trace):
            case "new":
                done.imported += 1
            case "grown":
                done.updated += 1
            case "known":
                done.known += 1
        done.unparseable_lines += trace.unparseable_lines
        done.foreign_lines += trace.foreign_lines
        if note := skipped_lines(trace):
            done.notes.append(note)


def _is_news(subject: Subject, trace: Trajectory) -> bool:
    return subject.store.traces.novelty(subject.name, subject.redactor.hide(trace)) != "known"


def _names(subject: Subject) -> set[str]:
    return {subject.skill.name, subject.folder.name}


def _unless_empty(problems: list[str]) -> Callable[[InputError], None]:
    """Agents leave files for sessions in which nothing was said. Those are no problem."""

    def note(error: InputError) -> None:
        if not isinstance(error, NotATranscriptError):
            problems.append(str(error))

    return note
