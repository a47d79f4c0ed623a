"""Compare: any two versions, or one against no skill at all."""

from collections.abc import Iterator
from functools import partial

import streamlit as st

from dashboard.language import moment, t, version_name
from dashboard.location import address, choose, here, link, paged, param
from dashboard.markup import Content, badge, empty, muted, show, table, tag
from dashboard.records import WITHOUT_SKILL, command, comparison_of, page_of_run, versions_of
from dashboard.views import report
from dashboard.views.start import Request, offer
from skillgrow import api
from skillgrow.project.project import Subject
from skillgrow.records import Comparison
from skillgrow.wording import points

_Made = tuple[str, Comparison]
"""A comparison, with the time at which it started."""


def page(subject: Subject) -> None:
    versions = versions_of(subject)
    show(tag("h2", t("Compare")))
    live = next((version.version for version in versions if version.live), "live")
    names = [*([version.version for version in reversed(versions)] or [live]), WITHOUT_SKILL]
    newest = next((version for version in reversed(versions) if version.state in ("pending", "live")), None)
    parent = newest.parent if newest else None
    with st.container(horizontal=True, key="filters"):
        b = choose(t("Is this one"), "b", names, newest.version if newest else live, version_name)
        a = choose(t("better than this one?"), "a", names, parent or WITHOUT_SKILL, version_name)
    made = list(_comparisons(subject))
    known = next(((at, each) for at, each in made if (each.a, each.b) == (a, b)), None)
    with st.container():
        if a == b:
            show(muted(t("Choose two different ones.")))
        elif param("start") == "compare":
            more = known[1].settle.executions if known and known[1].settle else None
            plan = partial(api.plan_comparison, subject, a, b)
            offer(subject, Request("compare", plan, (a, b), budget=more or None), t("Start"))
        else:
            show(_invitation(subject, a, b, known))
    show(report.drawn(page_of_run(subject, known[1].run)) if known else None, _earlier(made))


def _comparisons(subject: Subject) -> Iterator[_Made]:
    for run in subject.store.runs.all(subject.name):
        if run.kind == "compare" and run.state == "finished":
            yield run.started, comparison_of(subject, run.id)


def _invitation(subject: Subject, a: str, b: str, known: _Made | None) -> Content:
    target = here(start="compare", a=a, b=b)
    if known is None:
        text = t("These two have not been compared yet. Executions from earlier runs count for free.")
        return empty(text, command("compare", subject, a, b)), link(target, t("See the cost"), kind="button")
    at, comparison = known
    links = (
        link(address("cases", run=comparison.run, old=a, new=b), t("Compare the cases")),
        link(target, t("Spend more to settle it") if comparison.settle else t("Compare them again")),
    )
    when = link(address("runs", run=comparison.run), t("The run of {time}", time=moment(at)))
    return tag("p.links", when, links)


def _earlier(made: list[_Made]) -> Content:
    shown, pager = paged(made, 10)
    rows = (
        (
            link(
                address("runs", run=each.run),
                t("{b} against {a}", a=version_name(each.a), b=version_name(each.b)),
            ),
            badge(each.outcome),
            None if each.gain is None else points(each.gain),
            moment(at),
        )
        for at, each in shown
    )
    listing = table(("", t("Result"), t("Gain"), t("When")), rows)
    return (tag("h3", t("Every comparison")), listing, pager) if made else None
