"""Approving or rejecting a version, and taking a rejection back."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from dashboard.actions import button
from dashboard.language import moment, t
from dashboard.location import address, link
from dashboard.markup import badge, muted, notice, show, tag
from skillgrow import api
from skillgrow.errors import InputError
from skillgrow.project.project import Subject
from skillgrow.records import Event, Version
from skillgrow.store.live import AlreadyDoneError


def section(subject: Subject, version: Version, versions: Sequence[Version], reshaped: bool) -> None:
    """`reshaped` says that the reader has marked edits to drop or reword, which this version still holds."""
    with st.container(border=True, gap="small", key="decision"):
        if version.state in ("pending", "stale"):
            _undecided(subject, version, versions, reshaped)
        else:
            _decided(subject, version)


def turned_down(subject: Subject, version: str) -> Event | None:
    """The rejection or rollback of a version, if that is the last thing that happened to it."""
    found, live = None, ""
    for event in subject.store.versions(subject.name).events():
        if event.version == version:
            found = event if event.action == "rejected" else None
        elif event.action == "rolled_back" and live == version and int(event.version[1:]) < int(version[1:]):
            found = event
        if event.action in ("seen", "edited", "applied", "rolled_back"):
            live = event.version
    return found


def _last_event(subject: Subject, version: Version) -> Event:
    events = subject.store.versions(subject.name).events()
    return next(event for event in reversed(events) if event.version == version.version)


def _undecided(subject: Subject, version: Version, versions: Sequence[Version], reshaped: bool) -> None:
    stale, obstacle = version.state == "stale", None
    if stale:
        obstacle = t(
            "It was made from {old}, but {live} is live now. Evolve again to build on that.",
            old=version.parent,
            live=next(each.version for each in versions if each.live),
        )
    elif reshaped:
        obstacle = t(
            "You have dropped or reworded an edit. Measure that as a new version before you approve."
        )
    show(notice("warn", obstacle) if obstacle else tag("h4", t("Your decision")))
    # Outside a form, so that a note is kept as soon as the reader follows a link. What was entered is also
    # the default: after a quick Back, the browser starts a field afresh and Streamlit does not refill it.
    note, share = (_key(field, subject, version) for field in ("note", "share"))
    typed, ticked = st.session_state.get(note, ""), st.session_state.get(share, False)
    st.text_area(t("Note, stored with your decision"), typed, key=note, height=80, persist_state="session")
    st.checkbox(t("Pass the note to the proposer"), ticked, key=share, persist_state="session")
    warning = t(
        "The proposer writes the next edits. Your note could give the held-out cases away to it, "
        "so a later proof will need new ones."
    )
    show(muted(warning))
    with st.container(horizontal=True):
        approve, reject = partial(_decide, version, True), partial(_decide, version, False)
        name = version.version
        button(t("Approve"), subject, approve, key=f"approve {name}", primary=True, off=bool(obstacle))
        button(t("Reject"), subject, reject, key=f"reject {name}")


def _decide(seen: Version, approve: bool, subject: Subject, reviewer: str) -> str:
    name = st.query_params["version"] = seen.version
    if subject.live.versions.get(name).run != seen.run:
        raise InputError(t("a later run has tested {version} again. Read its results first.", version=name))
    text, share = (st.session_state[_key(field, subject, seen)] for field in ("note", "share"))
    try:
        decide = api.apply_version if approve else api.reject_version
        decide(subject, name, api.Note(text, share, reviewer))
    except AlreadyDoneError:
        if text and text != _last_event(subject, seen).note:
            return t("That had been done already, so your note was not stored.")
    if approve:
        return t("{version} is live. The Versions page can roll it back.", version=name)
    return t("{version} is rejected. Its edits will not be proposed again.", version=name)


def _key(field: str, subject: Subject, version: Version) -> str:
    return f"{field} {subject.name} {version.version}"


def _decided(subject: Subject, version: Version) -> None:
    event = turned_down(subject, version.version) or _last_event(subject, version)
    show(tag("h4", t("Decision")))
    if version.state == "rejected":  # At the top, so that a second click on Reject cannot land on it.
        button(t("Undo the rejection"), subject, partial(_restore, version), key=f"restore {version.version}")
    show(
        tag("p.row", badge(event.action), event.actor),
        muted(moment(event.at)),
        tag("blockquote", event.note) if event.note else None,
        muted(t("Passed to the proposer.")) if event.shared else None,
        link(address("versions"), t("See the versions")),
    )


def _restore(version: Version, subject: Subject, reviewer: str) -> str:
    st.query_params["version"] = version.version
    with suppress(AlreadyDoneError):
        api.undo_rejection(subject, version.version, api.Note(actor=reviewer))
    return t("{version} is no longer rejected.", version=version.version)
