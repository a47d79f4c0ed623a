"""Traces: imported transcripts and replayed runs, and the way into one of them."""

from functools import partial

import streamlit as st

from dashboard.actions import submit
from dashboard.language import t, word
from dashboard.location import address, choose, go_to, link, number, paged, param, search
from dashboard.markup import Content, badge, brief, empty, muted, notice, show, table, tag
from dashboard.records import command, evaluations_of, report_of, result_of, rows_of, versions_of
from dashboard.views.timeline import timeline
from skillgrow.judge.traces.judge import TraceJudge
from skillgrow.judge.traces.remarks import remarks_on
from skillgrow.project.drafting import draft_traces
from skillgrow.project.project import Subject
from skillgrow.records import Diagnosis, Failure, Trajectory
from skillgrow.traces import redact_trajectory

_REPLAYS = 10


def page(subject: Subject) -> None:
    if param("trace"):
        _imported(subject, subject.store.traces.get(param("trace"), subject.name))
    elif param("case"):
        _replayed(subject, param("case"))
    else:
        _listing(subject)


def _listing(subject: Subject) -> None:
    summaries, replays = subject.store.traces.summaries(subject.name), _replays(subject)
    show(tag("h2", t("Traces")))
    if not summaries:
        text = t("No trace has been imported. To import an agent's transcripts:")
        show(replays, empty(text, command("traces import", subject, "PATH")))
        return
    with st.container(horizontal=True, key="filters"):
        text = search(t("Find a trace or task"), "find")
        outcome = choose(t("Outcome"), "outcome", ("all", "failed", "passed", "unknown"), "all", word)
    found = [
        each
        for each in reversed(summaries)
        if outcome in ("all", each.outcome) and text in f"{each.id} {each.task}".casefold()
    ]
    shown, pager = paged(sorted(found, key=lambda each: (each.outcome != "failed", not each.failed_calls)))
    rows = (
        (
            link(address("traces", trace=each.id), brief(each.id, 50)),
            badge(each.outcome),
            brief(each.task, 110),
            tag("span.nowrap", each.format),
            each.tool_calls,
            each.failed_calls or "",
        )
        for each in shown
    )
    columns = (t("Trace"), t("Outcome"), t("Task"), t("Format"), t("Tool calls"), t("Failed calls"))
    show(table(columns, rows), pager, replays)


def _replays(subject: Subject) -> Content:
    """The live version's worst cases, where its runner records what the agent did."""
    live = [version for version in versions_of(subject) if version.live]
    rows = []
    for evaluation in evaluations_of(subject, live).values():
        worst = sorted(rows_of(subject, evaluation).values(), key=lambda row: row.score or 0)
        for row in worst[:_REPLAYS]:
            result = result_of(subject, evaluation, row.case)
            if result and (trace := result.output.trajectory):
                name = link(address("traces", case=row.case, results=evaluation.id), row.case)
                rows.append((name, badge(row.status), trace.tool_calls, trace.failed_calls or ""))
    listing = table((t("Case"), t("Outcome"), t("Tool calls"), t("Failed calls")), rows)
    return (tag("h3", t("The live version's lowest-scoring replays")), listing) if rows else None


def _imported(subject: Subject, trace: Trajectory) -> None:
    run = next((run.id for run in subject.store.runs.all(subject.name) if run.outcome), None)
    diagnoses = _diagnoses(subject, trace.id, Failure(trace=trace), run)
    _trace(trace.id, trace, diagnoses, None)
    show(map(muted, remarks_on(subject.skill, [trace], diagnoses, subject.model("judge") is not None)))
    with st.form("draft", border=False):
        submit(t("Draft a case from this trace"), subject, partial(_draft, trace))


def _replayed(subject: Subject, case: str) -> None:
    evaluations = subject.store.evaluations.all(subject.name)
    evaluation = next((each for each in evaluations if each.id == number("results")), None)
    result = result_of(subject, evaluation, case)
    if evaluation is None or result is None or result.output.trajectory is None:
        show(notice("warn", t("No trace is stored for {name}.", name=case)))
        return
    outcome = "passed" if result.status == "passed" else "failed"
    trace = redact_trajectory(result.output.trajectory).model_copy(update={"outcome": outcome})
    # A run diagnoses its baseline, which it stores first, and not its candidate.
    is_baseline = evaluation == next(each for each in evaluations if each.run == evaluation.run)
    diagnoses = _diagnoses(subject, case, Failure(result=result), evaluation.run if is_baseline else None)
    _trace(case, trace, diagnoses, link(address("cases", case=case, run=evaluation.run), t("See its case")))


def _diagnoses(subject: Subject, name: str, failure: Failure, run: str | None) -> list[Diagnosis]:
    """What a run said of this trace, and whatever else the detectors find in it, which takes no model."""
    stored = [each for each in report_of(subject, run).diagnoses if name in each.cases] if run else []
    causes = {diagnosis.cause for diagnosis in stored}
    return stored + [each for each in TraceJudge()(subject.folder, [failure]) if each.cause not in causes]


def _trace(name: str, trace: Trajectory, diagnoses: list[Diagnosis], case: Content) -> None:
    facts = [trace.format, t("{n:tool call}, {failed} failed", n=trace.tool_calls, failed=trace.failed_calls)]
    if trace.usage.tokens:
        facts.append(t("{n:token}", n=trace.usage.tokens))
    back = link(address("traces"), t("← All traces"))
    show(
        tag("div.row", tag("h2", name), badge(trace.outcome), tag("span.spring"), case, back),
        muted(" · ".join(facts)),
        tag("blockquote", brief(trace.task, 600)) if trace.task else None,
        (notice("warn", t("Feedback: {text}", text=brief(said, 600))) for said in trace.feedback[:5]),
        timeline(name, trace, diagnoses),
    )


def _draft(trace: Trajectory, subject: Subject, reviewer: str) -> str:
    [drafted] = draft_traces(subject, [trace])
    if drafted.state == "case":
        go_to("cases", case=drafted.id)
        return t("This trace is already the case {name}.", name=drafted.id)
    go_to("cases", tab="drafts", draft=drafted.id)
    return t("The draft is called {name}.", name=drafted.id)
