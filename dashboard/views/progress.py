"""Work under way, with its stop button, and how the last work ended."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard import work
from dashboard.actions import button
from dashboard.language import moment, t, word
from dashboard.location import address, link, param
from dashboard.markup import Content, badge, bars, cost, muted, notice, show, tag
from dashboard.records import command, page_of_run, report_of
from skillgrow.project.project import Project, Subject
from skillgrow.report.sections import cautions_of
from skillgrow.store.runs import Run

_POLL_SECONDS = 1


def section(subject: Subject, runs: Sequence[Run]) -> None:
    state = _state(subject, runs)
    busy = state[0] or "running" in state[1]
    # An idle page looks less often, for work that is started from the command line.
    st.fragment(_watch, run_every=_POLL_SECONDS if busy else 3 * _POLL_SECONDS)(subject.name, state)
    show(None if busy or param("start") else _ending(subject, runs))


def _state(subject: Subject, runs: Sequence[Run]) -> tuple[bool, list[str]]:
    started = work.latest(subject)
    return bool(started and started.alive), [run.state for run in runs]


def _watch(skill: str, drawn: tuple[bool, list[str]]) -> None:
    """Redrawn alone, until a run starts or ends."""
    with Project.require() as project:
        subject, runs = project.skill(skill), project.store.runs.all(skill)
        if _state(subject, runs) != drawn:
            st.rerun()
        running = [run for run in runs if run.state == "running"]
        if drawn[0] and not running:
            show(notice("info", t("Working…")))
        for run in running:
            stopping = project.store.runs.stop_requested(run.id)
            show(_running(run, stopping))
            button(t("Stop"), subject, partial(_stop, run.id), key=f"stop {run.id}", off=stopping)


def _running(run: Run, stopping: bool) -> Content:
    progress = run.progress
    spent = [t("{n:execution} so far", n=progress.executions)]
    if progress.usage.tokens:
        spent += [t("{n:token}", n=progress.usage.tokens), cost(progress.usage)]
    return notice(
        "info",
        tag(
            "p.row",
            badge("running"),
            tag("b", word(run.kind)),
            run.id,
            tag("span.muted", moment(run.started)),
        ),
        bars([(t("Stage: {name}", name=word(progress.stage)), min(progress.share, 1), " · ".join(spent))]),
        muted(t("It stops when the next execution ends. Finished work is kept.")) if stopping else None,
    )


def _stop(run: str, subject: Subject, reviewer: str) -> str:
    subject.store.runs.request_stop(run)
    return t("The run was asked to stop.")


def _ending(subject: Subject, runs: Sequence[Run]) -> Content:
    started, last = work.latest(subject), runs[0] if runs else None
    if started and not started.made(runs) and (complaint := started.complaint()):
        return notice("bad", tag("p.lead", t("It could not start.")), complaint)
    if last is None:
        return None
    if last.state == "failed":
        return notice("bad", tag("p.lead", t("The last run failed.")), last.failure)
    if last.state == "interrupted":
        return _interrupted(subject, last)
    if not (started and started.made(runs)):
        return None
    page, version = page_of_run(subject, last.id), last.outcome.version if last.outcome else None
    cautions = cautions_of(report_of(subject, last.id)) if last.outcome else []
    target = address("review", version=version) if version else address("runs", run=last.id)
    onward = link(
        target, t("Review {version}", version=version) if version else t("See the report"), kind="button"
    )
    return notice(
        "info",
        tag("p.lead", t("The run has finished.")),
        tag("p", page.answer),
        map(muted, cautions),
        tag("p", onward),
    )


def _interrupted(subject: Subject, run: Run) -> Content:
    if run.kind != "evolve":
        return notice(
            "warn", t("The last run was cut short. Start it again: finished executions count for free.")
        )
    resume = link(address("runs", start="resume"), t("Go on with it here"))
    line = tag("pre", command("evolve", subject, "--resume"))
    return notice("warn", tag("p", t("The last run was cut short. To go on with it:")), line, resume)
