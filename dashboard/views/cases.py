"""Cases: every case against every version, and the way into one case or draft."""

import json
from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from dashboard.language import t, word
from dashboard.location import choose, here, link, paged, param, search, switch
from dashboard.markup import Content, empty, muted, score, show, table, tag
from dashboard.records import CANDIDATE, command, evaluations_of, rows_of, versions_of
from dashboard.views import case, drafts
from skillgrow.project.project import Subject
from skillgrow.records import Version
from skillgrow.store.evaluations import Evaluation, Row
from skillgrow.wording import percent, points

_COLUMNS = 6
_FILTERS: dict[str, Callable[[Row, float], bool]] = {
    "all": lambda row, gain: True,
    "worse": lambda row, gain: gain < 0,
    "better": lambda row, gain: gain > 0,
    "failed": lambda row, gain: row.status == "failed",
    "passed": lambda row, gain: row.status == "passed",
    "error": lambda row, gain: row.status == "error",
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
    """The two that are asked for, else a run's two, else the newest still in play and its parent."""
    of_run = [name for name, evaluation in evaluations.items() if evaluation.run == param("run")]
    current = [version.version for version in versions if version.state not in ("rejected", "stale")]
    new = [name for name in (*evaluations, *current, *of_run, param("new")) if name in evaluations][-1]
    parent = next((version.parent for version in versions if version.version == new), None)
    choices = (param("old"), *of_run[:-1], parent, new)
    return next(name for name in choices if name and name in evaluations), new


def _matrix(subject: Subject, evaluations: Mapping[str, Evaluation], old: str, new: str) -> None:
    names = list(evaluations)
    before, after = rows_of(subject, evaluations[old]), rows_of(subject, evaluations[new])
    with st.container(horizontal=True, wrap=False):
        found = _filtered(before, after)
        choose(t("Baseline"), "old", names[::-1], old, word)
        choose(t("Candidate"), "new", names[::-1], new, word)
    rows, pager = paged(found)
    shown = [name for name in names if name in (old, new, *names[-_COLUMNS:])]
    stored, listed = subject.project.store.evaluations, [row.case for row, _ in rows]
    columns = [{row.case: row for row in stored.rows(evaluations[name].id, listed)} for name in shown]
    heads = [(tag("b", word(name)), " ", percent(evaluations[name].score)) for name in shown]
    change = tag("span.nowrap", f"{word(old)} → {word(new)}") if old != new else None
    total = len(before.keys() | after.keys())
    show(
        muted(t("{n} of {total:case}; those that got worse come first.", n=len(found), total=total)),
        muted(t("The candidate of this run did not become a version.")) if CANDIDATE in shown else None,
        table((t("Case"), t("Split"), t("Tags"), *heads, change), (_line(*row, columns) for row in rows)),
        pager,
    )


def _filtered(before: Mapping[str, Row], after: Mapping[str, Row]) -> list[tuple[Row, float]]:
    """Draws the filters. Returns the cases that pass them, each with its gain: worse first, then failing."""
    text = search(t("Find a case or tag"), "find")
    split = choose(t("Split"), "split", ("all", "train", "holdout"), "all", word)
    wanted = _FILTERS[choose(t("Show"), "show", list(_FILTERS), "all", word)]
    gains = ((row, _gain(before.get(name), row)) for name, row in {**before, **after}.items())
    found = [
        (row, gain)
        for row, gain in gains
        if split in ("all", row.split)
        and wanted(row, gain)
        and (not text or text in " ".join([row.case, *json.loads(row.tags)]).casefold())
    ]
    return sorted(found, key=lambda each: (min(each[1], 0), each[0].status == "passed", each[0].case))


def _gain(before: Row | None, after: Row) -> float:
    if before is None or before.score is None or after.score is None:
        return 0
    return round(after.score - before.score, 9)


def _line(row: Row, gain: float, columns: Sequence[Mapping[str, Row]]) -> list[Content]:
    cells = [rows.get(row.case) for rows in columns]
    return [
        link(here(case=row.case), row.case),
        word(row.split),
        tag("span.muted", ", ".join(json.loads(row.tags))),
        *(score(cell.score, cell.status) if cell else tag("span.muted", t("not run")) for cell in cells),
        tag("b.tally", tag("span.good" if gain > 0 else "span.bad", points(gain))) if gain else None,
    ]
