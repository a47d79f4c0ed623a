"""One finished run: the report that the command line prints and exports, block by block."""

from collections import Counter

import streamlit as st

from dashboard import blocks, diffs
from dashboard.language import language, t, word
from dashboard.location import address, link, paged, param, switch
from dashboard.markup import Content, badge, fold, muted, notice, show, table, tag
from dashboard.records import page_of_run, report_of
from dashboard.views.edits import as_written
from skillgrow.project.project import Subject
from skillgrow.records import Report, TextBlock
from skillgrow.report.export import to_html, to_markdown
from skillgrow.report.page import DiffBlock, Page, Section
from skillgrow.store.runs import Run
from skillgrow.wording import translated

_TONES = {"good": "good", "open": "warn", "bad": "bad", "plain": "plain"}


def section(subject: Subject, run: Run) -> None:
    page, version = page_of_run(subject, run.id), run.outcome.version if run.outcome else None
    links = [
        link(address("runs"), t("← All runs")),
        link(address("cases", run=run.id), t("Compare the cases")),
    ]
    if version:
        links.append(link(address("review", version=version), t("Review {version}", version=version)))
    show(tag("div.row", tag("h2", run.id), badge(run.kind), tag("span.spring"), tag("span.links", links)))
    show(drawn(page), _patches(report_of(subject, run.id)) if run.outcome else None)
    _exports(page, run.id)


def drawn(page: Page) -> Content:
    return (
        notice(_TONES[page.tone], tag("p.lead", page.headline), tag("p", page.answer)),
        muted(page.cost),
        (tag("p", line) for line in page.advice),
        map(_section, page.sections),
    )


def _section(section: Section) -> Content:
    if isinstance(section, DiffBlock):
        files = diffs.parse(section.text)
        return fold((section.title, " ", diffs.tally(*files)), diffs.render(files))
    body = tag("p.written", section.text) if isinstance(section, TextBlock) else blocks.body(section)
    return tag("h3", section.title), body


def _exports(page: Page, run: str) -> None:
    reader = language()  # A download is made in a thread that knows nothing of the page.

    def say(text: str) -> str:
        return translated(text, reader)

    with st.container(horizontal=True):
        name = f"skillgrow-{run}"
        st.download_button(t("Export HTML"), lambda: to_html(page, say), f"{name}.html", "text/html")
        st.download_button(
            t("Export Markdown"), lambda: to_markdown(page, say), f"{name}.md", "text/markdown"
        )


def _patches(report: Report) -> Content:
    if not report.trials:
        return None
    tally = {"all": len(report.trials), **Counter[str](trial.outcome for trial in report.trials)}
    chosen = param("outcome") if param("outcome") in tally else "all"
    trials = [trial for trial in report.trials if chosen in ("all", trial.outcome)]
    shown, pager = paged(trials, 12)
    rows = ((badge(each.outcome), fold(each.patch.reason, as_written(each.patch))) for each in shown)
    return fold(
        t("Every patch, as it was proposed"),
        switch("outcome", {name: f"{word(name)} {n:,}" for name, n in tally.items()}, chosen),
        table(("", ""), rows),
        pager,
        open=bool(param("outcome") or param("from")),
    )
