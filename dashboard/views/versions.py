"""Versions: the lineage, the diff of any two, rollback, and who did what when."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from dashboard import diffs
from dashboard.actions import submit
from dashboard.language import moment, t, word
from dashboard.location import address, choose, link, paged, param
from dashboard.markup import Content, badge, empty, muted, notice, show, table, tag
from dashboard.records import command, evaluations_of, versions_of
from dashboard.views.verdict import tested
from skillgrow import api
from skillgrow.errors import InputError
from skillgrow.project.project import Subject
from skillgrow.records import Version
from skillgrow.store.live import AlreadyDoneError
from skillgrow.wording import percent


def page(subject: Subject) -> None:
    versions = versions_of(subject)
    if not versions:
        show(empty(t("This skill has not been run yet. Start with:"), command("evolve", subject)))
        return
    named = {version.version: version for version in reversed(versions)}
    live = next(version for version in versions if version.live)
    if (target := named.get(param("rollback"))) and target.state == "past":
        _confirmation(subject, live, target)
        return
    show(tag("h2", t("Versions")), _lineage(subject, versions, live))
    comparison, log = st.columns([1.45, 1], gap="medium")
    with comparison:
        show(tag("h3", t("Compare two versions")))
        with st.container(horizontal=True, wrap=False):
            old = choose(t("From"), "old", list(named), versions[-1].parent or live.version)
            new = choose(t("To"), "new", list(named), versions[-1].version)
        measure = link(address("compare", a=old, b=new), t("Which of them scores better?"))
        show(tag("p", measure) if old != new else None, _diff(subject, named[old], named[new]))
    with log:
        show(_log(subject))


def _lineage(subject: Subject, versions: Sequence[Version], live: Version) -> Content:
    evaluations, parents = evaluations_of(subject, versions), {each.version: each.parent for each in versions}
    ancestry = [live.version]
    while parent := parents[ancestry[0]]:
        ancestry.insert(0, parent)
    shown, pager = paged(versions[::-1], 10)
    rows = (
        (
            tag("b", version.version),
            badge(version.state),
            version.parent or "–",
            (word(version.origin), muted(tested(version.verdict)) if version.verdict else None),
            percent(evaluations[version.version].score) if version.version in evaluations else "–",
            version.summary,
            tag("span.nowrap", moment(version.created)),
            tag("span.nowrap", _links(version)),
        )
        for version in shown
    )
    line = " → ".join(ancestry if len(ancestry) <= 12 else [ancestry[0], "…", *ancestry[-10:]])
    columns = t("Version"), t("State"), t("Parent"), t("Origin"), t("Score"), t("What changed"), t("Made"), ""
    return muted(t("The live version's lineage: {line}", line=line)), table(columns, rows), pager


def _links(version: Version) -> Content:
    name = version.version
    review = link(address("review", version=name), t("Review")) if version.run else None
    back = (
        link(address("versions", rollback=name), t("Roll back to this")) if version.state == "past" else None
    )
    return review, " · " if review and back else None, back


def _diff(subject: Subject, old: Version, new: Version) -> Content:
    return diffs.render(diffs.parse(subject.live.tree(old).diff(subject.live.tree(new))))


def _log(subject: Subject) -> Content:
    events, pager = paged(subject.store.versions(subject.name).events()[::-1], 15, "events")
    rows = (
        (
            tag("span.nowrap", moment(event.at)),
            event.actor,
            (
                (badge(event.action), " ", tag("b", event.version)),
                tag("blockquote", event.note) if event.note else None,
                muted(t("Passed to the proposer.")) if event.shared else None,
            ),
        )
        for event in events
    )
    return tag("h3", t("Who did what")), table((t("When"), t("Who"), t("What")), rows), pager


def _confirmation(subject: Subject, live: Version, target: Version) -> None:
    names = {"live": live.version, "target": target.version}
    warning = t("The skill's folder will change as shown below. {live} stays in the history.", **names)
    show(notice("warn", tag("p.lead", t("Roll back from {live} to {target}?", **names)), warning))
    with st.form("rollback", border=False, enter_to_submit=False):
        st.text_input(t("Note, stored with your decision"), key="rollback note")
        with st.container(horizontal=True, vertical_alignment="center"):
            submit(t("Roll back"), subject, partial(_roll_back, live, target), primary=True)
            show(link(address("versions"), t("Cancel")))
    show(_diff(subject, live, target))


def _roll_back(seen: Version, target: Version, subject: Subject, reviewer: str) -> str:
    if (live := subject.live.sync().version) not in (seen.version, target.version):
        raise InputError(t("{live} has become live since this page was drawn. Look again.", live=live))
    with suppress(AlreadyDoneError):
        note = api.Note(st.session_state.get("rollback note", ""), actor=reviewer)
        api.roll_back(subject, target.version, note)
    st.query_params.pop("rollback", None)
    return t("{version} is live again.", version=target.version)
