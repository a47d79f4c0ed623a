"""Review: one candidate, the case for and against it, and the decision."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.actions import button
from dashboard.language import moment, t
from dashboard.location import address, link, param
from dashboard.markup import Content, badge, card, empty, muted, notice, show, tag
from dashboard.records import command, report_of, versions_of
from dashboard.views import verdict
from dashboard.views.patches import patches
from skillgrow.errors import InputError
from skillgrow.project.project import Subject
from skillgrow.project.review import Note, apply_version, reject_version
from skillgrow.records import Version

_OTHERS = 5


def page(subject: Subject) -> None:
    versions = versions_of(subject)
    proposed = [version for version in reversed(versions) if version.run]
    pending = [version for version in proposed if version.state == "pending"]
    named = [version for version in proposed if version.version == param("version")]
    if param("version") and not named:
        show(notice("bad", t("No run proposed a version called {name}.", name=param("version"))))
        return
    if not proposed:
        show(empty(t("No candidate waits for review. To look for one:"), command("evolve", subject)))
        return
    version = (named or pending or proposed)[0]
    report = report_of(subject, version.run or "")
    show(_title(version, pending))
    summary, decision = st.columns([3.15, 1])
    with summary:
        show(verdict.verdict(report), verdict.answers(report))
    with decision:
        if version.state in ("pending", "stale"):
            _decision(subject, version, versions)
        else:
            show(_decided(subject, version))
    sections = [patches(subject, report, versions), verdict.checks(report)]
    show(sections[::-1] if verdict.harm(report) else sections)


def _title(version: Version, pending: Sequence[Version]) -> Content:
    others = [
        link(address("review", version=other.version), other.version) for other in pending if other != version
    ]
    return tag(
        "div.row",
        tag("h2", f"{version.parent} → {version.version}"),
        badge(version.state),
        verdict.evidence_badge(version),
        tag("span.spring"),
        None if pending else (tag("span.muted", t("Nothing waits for review.")), "·"),
        (tag("span.muted", t("Also waiting:")), others[:_OTHERS], "·") if others else None,
        link(address("cases", run=version.run), t("Compare the cases")),
        "·",
        link(address("runs", run=version.run), t("The run of {time}", time=moment(version.created))),
    )


def _decision(subject: Subject, version: Version, versions: Sequence[Version]) -> None:
    stale = version.state == "stale"
    with st.container(border=True, gap="small"):
        if stale:
            live = next(each.version for each in versions if each.live)
            reason = t(
                "It was made from {old}, but {live} is live now. Evolve again to build on that.",
                old=version.parent,
                live=live,
            )
            show(notice("warn", reason))
        # Outside a form, so that a note is kept as soon as the reader follows a link.
        note, share = (_key(field, subject, version) for field in ("note", "share"))
        st.text_area(t("Note, stored with your decision"), key=note, height=96, persist_state="session")
        st.checkbox(t("Pass the note to the proposer"), key=share, persist_state="session")
        show(muted(t("Passing it on marks the holdout as exposed, since you have seen its results.")))
        with st.container(horizontal=True):
            approve, reject = partial(_decide, version, True), partial(_decide, version, False)
            button(t("Approve"), subject, approve, key=f"approve {version.version}", primary=True, off=stale)
            button(t("Reject"), subject, reject, key=f"reject {version.version}")


def _decide(seen: Version, approve: bool, subject: Subject, reviewer: str) -> str:
    name = st.query_params["version"] = seen.version
    if subject.live.versions.get(name).run != seen.run:
        raise InputError(t("a later run has tested {version} again. Read its results first.", version=name))
    text, share = (st.session_state[_key(field, subject, seen)] for field in ("note", "share"))
    if approve:
        apply_version(subject, name, Note(text, share, reviewer))
        return t("{version} is live. The Versions page can roll it back.", version=name)
    reject_version(subject, name, Note(text, share, reviewer))
    return t("{version} is rejected. It stays in the history.", version=name)


def _key(field: str, subject: Subject, version: Version) -> str:
    return f"{field} {subject.name} {version.version}"


def _decided(subject: Subject, version: Version) -> Content:
    events = subject.project.store.versions(subject.name).events()
    event = [event for event in events if event.version == version.version][-1]
    return card(
        t("Decision"),
        tag("p.row", badge(event.action), event.actor),
        muted(moment(event.at)),
        tag("blockquote", event.note) if event.note else None,
        muted(t("Passed to the proposer.")) if event.shared else None,
        link(address("versions"), t("See the versions")),
    )
