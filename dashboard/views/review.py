"""Review: one version, the case for and against it, and the decision."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.actions import EXPECTED_ERRORS, explained
from dashboard.language import moment, t
from dashboard.location import address, here, link, param
from dashboard.markup import Content, badge, card, empty, muted, notice, show, tag
from dashboard.records import command, page_of_run, report_of, versions_of
from dashboard.today import suite_today, unread
from dashboard.views import decision, edits, verdict
from dashboard.views.shaping import shape_of
from dashboard.views.start import Request, offer
from skillgrow import api
from skillgrow.project.project import Subject
from skillgrow.records import Event, Report, Version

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
        start = link(address("runs", start="evolve"), t("Start it here"))
        show(empty(t("No candidate waits for review. To look for one:"), command("evolve", subject)), start)
        return
    version = (named or pending or proposed)[0]
    report, shape = report_of(subject, version.run or ""), shape_of(subject, version)
    waiting = version.state == "pending"
    show(_title(version, pending))
    summary, aside = st.columns([3.15, 1])
    with summary, st.container(gap=None):
        age = st.container()
        show(
            _banner(subject, version, report),
            _origin(subject, report),
            verdict.answers(report),
            _settling(subject, version, report) if waiting and report.verdict == "needs_review" else None,
        )
        if param("start") == "prove" and not version.live:
            plan = partial(api.plan_proof, api.Parts(subject), version.version)
            more = report.settle.executions if report.settle else 0
            offer(subject, Request("prove", plan, [version.version], budget=more or None), t("Start"))
    with aside:
        decision.section(subject, version, versions, reshaped=bool(shape and shape.changed))
    harm_first = bool(verdict.harm(report))
    show(verdict.checks(report) if harm_first else None)
    edits.section(subject, version, report, shape)
    show(None if harm_first else verdict.checks(report))
    if waiting:  # Last, since it may have to read every case.
        with age:
            show(_outdated(subject, version, report))


def _title(version: Version, pending: Sequence[Version]) -> Content:
    others = [
        link(address("review", version=each.version), each.version) for each in pending if each != version
    ]
    links = (
        None if pending else tag("span.muted", t("Nothing waits for review.")),
        tag("span.row", tag("span.muted", t("Also waiting:")), others[:_OTHERS]) if others else None,
        link(address("cases", run=version.run), t("Compare the cases")),
        link(address("runs", run=version.run), t("The run of {time}", time=moment(version.created))),
    )
    state = (
        tag("span.badge.info", t("waits for your decision"))
        if version.state == "pending"
        else badge(version.state)
    )
    heading = tag("h2", f"{version.parent} → {version.version}")
    return tag("div.row", heading, state, tag("span.spring"), tag("span.links", links)), tag(
        "p.summary", version.summary
    )


def _banner(subject: Subject, version: Version, report: Report) -> Content:
    """A person's decision against a version comes before what its tests found."""
    if event := decision.turned_down(subject, version.version):
        return _against(version.version, event, "bad"), muted(t("What its tests found:"), " ", report.reason)
    return verdict.verdict(report)


def _against(version: str, event: Event, kind: str) -> Content:
    facts = {"version": version, "who": event.actor, "time": moment(event.at)}
    if event.action == "rejected":
        lead = t("{version} was rejected by {who}, {time}.", **facts)
    else:
        lead = t("{version} was rolled back by {who}, {time}.", **facts)
    return notice(kind, tag("p.lead", lead), tag("blockquote", event.note) if event.note else None)


def _origin(subject: Subject, report: Report) -> Content:
    """For a version that a reviewer made from another."""
    if report.source is None or report.source == report.version:
        return None
    event = decision.turned_down(subject, report.source)
    return (
        muted(
            link(
                address("review", version=report.source),
                t("It was made from {version}.", version=report.source),
            )
        ),
        (muted(t("Dropped: {title}", title=patch.reason)) for patch in report.dropped),
        _against(report.source, event, "warn") if event else None,
    )


def _settling(subject: Subject, version: Version, report: Report) -> Content:
    settle = report.settle
    if settle and settle.executions:
        what = t("More executions of the cases that you have can settle it. Those already paid for count.")
    elif settle:
        what = t("More executions cannot settle it: there are too few held-out cases that it could mend.")
    elif report.gate == "none":
        what = t("Cases would settle it. Confirm a draft or write a case, then measure it.")
    else:
        what = t("No further execution would settle it. Weigh it yourself, or drop the edit in doubt.")
    label = t("Spend more on the proof") if settle and settle.executions else t("Measure it again")
    offered = (settle or report.gate == "none") and param("start") != "prove"
    onward = link(here(start="prove", version=version.version), label, kind="button") if offered else None
    advice = page_of_run(subject, report.run).advice[:1] if settle else ()
    return card(
        t("What would settle it?"),
        tag("p", what),
        map(muted, advice),
        tag("p", onward) if onward else None,
        kind="settle",
    )


def _outdated(subject: Subject, version: Version, report: Report) -> Content:
    try:
        today = suite_today(subject)
    except EXPECTED_ERRORS as error:
        return notice("warn", t("Today's cases cannot be read: {reason}", reason=explained(error)))
    reviewed, agreed = subject.store.rulings(subject.name).agreement()
    if today and report.suite and today != report.suite:
        why = t("This evidence is old: the project's cases are no longer those that it was measured on.")
    elif reviewed - agreed != report.grades_reviewed - report.grades_agreed:
        why = t("This evidence is old: a grade has been overruled since it was measured.")
    elif today is None and report.suite:
        return unread(t("This evidence may be old."))
    else:
        return None
    return notice("warn", why, " ", link(here(start="prove", version=version.version), t("Measure it again")))
