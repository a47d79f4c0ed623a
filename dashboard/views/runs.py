"""Runs: start one, watch it, and find those that have ended."""

from collections.abc import Sequence

import streamlit as st

from dashboard.language import moment, t, word
from dashboard.location import address, link, paged, param
from dashboard.markup import Content, badge, brief, cost, empty, show, table, tag
from dashboard.records import command, comparison_of
from dashboard.views import progress, report
from dashboard.views.start import Request, offer
from dashboard.views.verdict import evidence_badge
from skillgrow import api
from skillgrow.project.project import Subject
from skillgrow.records.run import Goal
from skillgrow.store.runs import Run
from skillgrow.wording import points


def page(subject: Subject) -> None:
    runs = subject.store.runs.all(subject.name)
    if chosen := next((run for run in runs if run.id == param("run") and run.state == "finished"), None):
        report.section(subject, chosen)
        return
    starts = (
        link(address("runs", start="evolve"), t("Look for a better version"), kind="button"),
        link(address("runs", start="shorter"), t("Look for a shorter one")),
    )
    show(tag("div.row", tag("h2", t("Runs")), tag("span.spring"), starts))
    with st.container():
        _offer(subject, runs)
    progress.section(subject, runs)
    if not runs:
        show(empty(t("This skill has not been run yet. Start with:"), command("evolve", subject)))
        return
    shown, pager = paged([run for run in runs if run.state != "running"])
    columns = t("Run"), t("Kind"), t("Started"), t("Result"), t("Version"), t("Holdout gain")
    show(
        table((*columns, t("Executions"), t("Tokens"), t("Cost")), (_line(subject, run) for run in shown)),
        pager,
    )


def _offer(subject: Subject, runs: Sequence[Run]) -> None:
    def evolving(goal: Goal, *options: str, budget: int | None = None) -> Request:
        def plan(executions: int | None) -> api.Plan:
            return api.make_plan(api.Parts(subject), budget=executions, goal=goal)

        return Request("evolve", plan, options=options, budget=budget, fixed=budget is not None)

    if param("start") == "evolve":
        offer(subject, evolving("better"), t("Start"))
    elif param("start") == "shorter":
        offer(subject, evolving("shorter", "--goal=shorter"), t("Start"))
    elif param("start") == "resume" and runs and runs[0].state == "interrupted":
        offer(subject, evolving("better", "--resume", budget=runs[0].progress.budget or None), t("Go on"))


def _line(subject: Subject, run: Run) -> tuple[Content, ...]:
    outcome = run.outcome
    version, gain = (outcome.version, outcome.holdout.gain) if outcome else (None, None)
    usage = outcome.usage if outcome else run.progress.usage
    compared = run.kind == "compare" and run.state == "finished"
    state = comparison_of(subject, run.id).outcome if compared else run.state
    return (
        link(address("runs", run=run.id), run.id) if run.state == "finished" else run.id,
        word(run.kind),
        tag("span.nowrap", moment(run.started)),
        (
            evidence_badge(outcome.verdict) if outcome else badge(state),
            tag("p.muted", brief(run.failure, 200)) if run.failure else None,
        ),
        link(address("review", version=version), version) if version else None,
        None if gain is None else points(gain),
        f"{run.progress.executions:,}",
        f"{usage.tokens:,}" if usage.tokens else None,
        cost(usage) if usage.tokens or usage.cost else None,
    )
