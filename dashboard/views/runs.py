"""Runs: those under way, those that have ended, and all that one of them tried."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from dashboard import diffs
from dashboard.language import moment, t, word
from dashboard.location import address, link, paged, param, switch
from dashboard.markup import Content, badge, bars, card, empty, fold, muted, notice, show, table, tag
from dashboard.records import command, report_of
from dashboard.views import verdict
from dashboard.views.patches import as_written
from skillgrow.project.project import Project, Subject
from skillgrow.records import Report
from skillgrow.report.export import to_html, to_markdown
from skillgrow.report.sections import place
from skillgrow.store.runs import Run
from skillgrow.wording import points

_POLL_SECONDS = 2


def page(subject: Subject) -> None:
    runs = subject.project.store.runs.all(subject.name)
    if any(run.id == param("run") and run.outcome for run in runs):
        _run(subject, report_of(subject, param("run")))
        return
    show(tag("h2", t("Runs")))
    _progress(subject.name, [run.state for run in runs])
    if not runs:
        show(empty(t("This skill has not been run yet. Start with:"), command("evolve", subject)))
        return
    shown, pager = paged(runs)
    columns = t("Run"), t("Started"), t("Verdict"), t("Version"), t("Holdout gain")
    show(table((*columns, t("Executions"), t("Tokens"), t("Cost")), map(_line, shown)), pager)
    if runs[0].state == "interrupted":
        show(
            empty(t("The last run was cut short. To go on with it:"), command("evolve", subject, "--resume"))
        )


@st.fragment(run_every=_POLL_SECONDS)
def _progress(skill: str, states: Sequence[str]) -> None:
    """Redrawn alone, until a run starts or ends."""
    with Project.require() as project:
        runs = project.store.runs.all(skill)
    if [run.state for run in runs] != states:
        st.rerun()
    for run in (run for run in runs if run.state == "running"):
        done, budget = run.progress.executions, run.progress.budget
        spent = t("{n} of at most {budget:execution}", n=done, budget=budget)
        stage = t("Stage: {name}", name=word(run.progress.stage))
        title = tag("p.row", badge("running"), tag("b", run.id), tag("span.muted", moment(run.started)))
        show(notice("info", title, bars([(stage, min(1, done / (budget or 1)), spent)])))


def _line(run: Run) -> tuple[Content, ...]:
    outcome, executions = run.outcome, f"{run.progress.executions:,}"
    if outcome is None:
        return run.id, moment(run.started), badge(run.state), None, None, executions, None, None
    return (
        link(address("runs", run=run.id), run.id),
        moment(run.started),
        badge(outcome.verdict),
        link(address("review", version=outcome.version), outcome.version) if outcome.version else "–",
        "–" if outcome.holdout.gain is None else points(outcome.holdout.gain),
        executions,
        f"{outcome.usage.tokens:,}",
        _dollars(outcome.usage.cost),
    )


def _dollars(cost: float) -> str:
    return f"${cost:.4f}" if 0 < cost < 0.01 else f"${cost:,.2f}"


def _run(subject: Subject, report: Report) -> None:
    review = t("Review {version}", version=report.version)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show(
            tag(
                "div.row",
                tag("h2", report.run),
                badge(report.verdict),
                tag("span.spring"),
                link(address("runs"), t("← All runs")),
                "·",
                link(address("cases", run=report.run), t("Compare the cases")),
                ("·", link(address("review", version=report.version), review)) if report.version else None,
            )
        )
        name = f"skillgrow-{report.run}"
        st.download_button(t("Export HTML"), lambda: to_html(report), f"{name}.html", "text/html")
        st.download_button(t("Export Markdown"), lambda: to_markdown(report), f"{name}.md", "text/markdown")
    unreadable = table((t("Case"), t("Why")), ((bad.id, bad.message) for bad in report.unreadable[:200]))
    show(
        verdict.verdict(report),
        _spending(report),
        _candidates(report),
        _diagnoses(report),
        verdict.checks(report),
        fold(t("The whole diff"), diffs.render(diffs.parse(report.diff))) if report.diff else None,
        (tag("h3", t("Unreadable, and left out")), unreadable) if report.unreadable else None,
    )


def _spending(report: Report) -> Content:
    total, usage = sum(report.seconds.values()), report.usage
    stages = [(word(name), spent / (total or 1), f"{spent:,.1f} s") for name, spent in report.seconds.items()]
    return tag(
        "div.columns",
        card(t("Time by stage"), bars(stages) if stages else muted(t("Nothing was executed."))),
        card(
            t("Executions"),
            tag("p.big", t("{n} of {total}", n=report.executions, total=report.budget)),
            muted(t("The search stopped because {why}.", why=report.stopped)),
        ),
        card(
            t("Tokens and cost"),
            tag("p.big", t("{n:token}", n=usage.tokens), " · ", _dollars(usage.cost)),
            muted(t("{read} in, {written} out", read=usage.input_tokens, written=usage.output_tokens)),
        ),
    )


def _candidates(report: Report) -> Content:
    if not report.trials:
        return None
    tally = {"": len(report.trials), **Counter[str](trial.outcome for trial in report.trials)}
    chosen = param("outcome") if param("outcome") in tally else ""
    trials = [trial for trial in report.trials if chosen in ("", trial.outcome)]
    shown, pager = paged(sorted(trials, key=lambda trial: trial.outcome != "kept"), 12)
    rows = (
        (badge(each.outcome), fold(each.patch.reason, as_written(each.patch)), each.why) for each in shown
    )
    outcomes = switch("outcome", {name: f"{word(name or 'all')} {n:,}" for name, n in tally.items()}, chosen)
    return (
        tag("div.row", tag("h3", t("Candidates")), outcomes),
        table(("", t("Patch"), t("Why")), rows),
        pager,
    )


def _diagnoses(report: Report) -> Content:
    shown, pager = paged(report.diagnoses, 10, "diagnoses")
    rows = [
        (
            len(each.cases),
            tag("span.nowrap", word(each.cause)),
            word(each.fault),
            each.summary,
            place(each.evidence[0]) if each.evidence else None,
        )
        for each in shown
    ]
    columns = t("Cases"), t("Cause"), t("Fault"), t("What went wrong"), t("Evidence")
    return (tag("h3", t("Diagnoses")), table(columns, rows), pager) if rows else None
