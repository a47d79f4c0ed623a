"""Cases: every case against every version, and the way into one case or draft."""

import json
from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from dashboard.language import t, word
from dashboard.location import choose, here, link, paged, param, search, switch
from dashboard.markup import Content, empty, muted, score, show, table, tag
from dashboard.records import CANDIDATE, command, evaluations_of, rows_of, versions_of
from dashboard.views import case, drafts
from skillgrow.evolution.project import Subject
from skillgrow.records import Version
from skillgrow.store.evaluations import Evaluation, Row
from skillgrow.wording import percent, points

_COLUMNS = 6
_FILTERS: dict[str, Callable[[Row | None, float], bool]] = {
    "all": lambda row, gain: True,
    "worse": lambda row, gain: gain < 0,
    "better": lambda row, gain: gain > 0,
    "failed": lambda row, gain: row is not None and row.status == "failed",
    "passed": lambda row, gain: row is not None and row.status == "passed",
    "error": lambda row, gain: row is not None and row.status == "error",
}


def page(subject: Subject) -> None:
    if not param("case"):
        tabs = switch("tab", {"": t("Results"), "drafts": t("Drafts")}, param("tab"))
        show(tag("div.row", tag("h2", t("Cases")), tabs))
    if param("tab") == "drafts":
        drafts.section(subject)
        return
    versions = versions_of(subject)
    evaluations = evaluations_of(subject, versions, param("run"))
    if not evaluations:
        show(empty(t("No case has been run yet. To run them all:"), command("replay", subject)))
        return
    old, new = _pair(versions, evaluations)
    if param("case"):
        case.section(subject, param("case"), {name: evaluations[name] for name in (old, new)})
    else:
        _matrix(subject, evaluations, old, new)


def _pair(versions: Sequence[Version], evaluations: Mapping[str, Evaluation]) -> tuple[str, str]:
    """The two that are asked for, else those of the run that is, else the newest and its parent."""
    of_run = [name for name, evaluation in evaluations.items() if evaluation.run == param("run")]
    new = param("new") if param("new") in evaluations else (of_run or list(evaluations))[-1]
    parent = next((version.parent for version in versions if version.version == new), None)
    choices = (param("old"), *of_run[:-1], parent, new)
    return next(name for name in choices if name and name in evaluations), new


def _matrix(subject: Subject, evaluations: Mapping[str, Evaluation], old: str, new: str) -> None:
    names = list(evaluations)
    shown = [name for name in names if name in (old, new, *names[-_COLUMNS:])]
    columns = {name: rows_of(subject, evaluations[name]) for name in shown}
    cases = {name: row for rows in columns.values() for name, row in rows.items()}
    with st.container(horizontal=True, wrap=False):
        text = search(t("Find a case or tag"), "find")
        split = choose(t("Split"), "split", ("all", "train", "holdout"), "all", word)
        wanted = _FILTERS[choose(t("Show"), "show", list(_FILTERS), "all", word)]
        choose(t("Baseline"), "old", names[::-1], old, word)
        choose(t("Candidate"), "new", names[::-1], new, word)
    before, after = columns[old], columns[new]
    gains = {name: _gain(before.get(name), row) for name, row in after.items()}
    found = [
        row
        for name, row in cases.items()
        if split in ("all", row.split)
        and wanted(after.get(name), gains.get(name, 0))
        and (not text or text in " ".join([name, *json.loads(row.tags)]).casefold())
    ]

    def urgency(row: Row) -> tuple[float, bool, str]:
        return min(gains.get(row.case, 0), 0), after.get(row.case, row).status == "passed", row.case

    rows, pager = paged(sorted(found, key=urgency))
    heads = [(word(name), " · ", percent(evaluations[name].score)) for name in shown]
    change = f"{word(old)} → {word(new)}" if old != new else ""
    lines = (_line(row, columns, gains.get(row.case, 0)) for row in rows)
    show(
        muted(t("{n} of {total:case}; those that got worse come first.", n=len(found), total=len(cases))),
        muted(t("The candidate of this run did not become a version.")) if CANDIDATE in shown else None,
        table((t("Case"), t("Split"), t("Tags"), *heads, change), lines),
        pager,
    )


def _gain(before: Row | None, after: Row) -> float:
    if before is None or before.score is None or after.score is None:
        return 0
    return round(after.score - before.score, 9)


def _line(row: Row, columns: Mapping[str, Mapping[str, Row]], gain: float) -> list[Content]:
    cells = [rows.get(row.case) for rows in columns.values()]
    return [
        link(here(case=row.case), row.case),
        word(row.split),
        tag("span.muted", ", ".join(json.loads(row.tags))),
        *(score(cell.score, cell.status) if cell else tag("span.muted", t("not run")) for cell in cells),
        tag("b.tally", tag("span.good" if gain > 0 else "span.bad", points(gain))) if gain else None,
    ]
