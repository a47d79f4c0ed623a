"""A person's decisions on versions, from the CLI or the dashboard, and what later runs learn from them."""

from dataclasses import dataclass

from skillgrow.cases.splits import Ledger
from skillgrow.errors import InputError
from skillgrow.project.project import Subject
from skillgrow.project.suite import update_ledger
from skillgrow.records import Version
from skillgrow.wording import phrase


@dataclass(frozen=True)
class Note:
    text: str = ""
    share: bool = False
    """Pass it to the proposer next time. The reviewer has seen the holdout, so that exposes it."""
    actor: str = ""
    """The system's user, unless named."""


def apply_version(subject: Subject, version: str | None = None, note: Note | None = None) -> Version:
    note = _checked(note)
    applied = subject.live.apply(version, note=note.text, share=note.share, actor=note.actor)
    _expose(subject, note)
    return applied


def reject_version(subject: Subject, version: str, note: Note | None = None) -> Version:
    note = _checked(note)
    rejected = subject.live.reject(version, note=note.text, share=note.share, actor=note.actor)
    _expose(subject, note)
    return rejected


def undo_rejection(subject: Subject, version: str, note: Note | None = None) -> Version:
    note = note or Note()
    return subject.live.restore(version, note=note.text, actor=note.actor)


def roll_back(subject: Subject, version: str | None = None, note: Note | None = None) -> Version:
    note = note or Note()
    return subject.live.rollback(version, note=note.text, actor=note.actor)


def shared_notes(subject: Subject) -> list[str]:
    return [event.note for event in subject.live.versions.events() if event.shared]


def _checked(note: Note | None) -> Note:
    if note and note.share and not note.text.strip():
        raise InputError(
            phrase("there is no note to pass to the proposer."), hint=phrase("Write one, or do not share it.")
        )
    return note or Note()


def _expose(subject: Subject, note: Note) -> None:
    if note.share:
        update_ledger(subject, Ledger.with_holdout_exposed)
