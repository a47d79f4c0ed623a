"""Cases: every case against every version, and the way into one case or draft."""

import json
from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from dashboard.language import t, version_name, word
from dashboard.location import address, choose, here, link, paged, param, search, switch
from dashboard.markup import Content, empty, muted, notice, score, show, splits_explained, table, tag
from dashboard.records import CANDIDATE, command, evaluations_of, rows_of, versions_of
from dashboard.views import case, drafts, teach
from skillgrow.project.project import Subject
from skillgrow.project.teaching import teacher_of
from skillgrow.records import Version
from skillgrow.store.evaluations import Evaluation, ResultRow, alike, mean_score
from skillgrow.wording import percent, points

_COLUMNS = 6
_FILTERS: dict[str, Callable[[ResultRow, float], bool]] = {
    "all": lambda row, gain: True,
    "worse": lambda row, gain: gain < 0,
    "better": lambda row, gain: gain > 0,
    "failed": lambda row, gain: row.status == "failed",
    "passed": lambda row, gain: row.status == "passed",
    "error": lambda row, gain: row.status == "error",
}


def page(subject: Subject) -> None:
    if not param("case"):
        tabs = {"": t("Results"), "drafts": t("Drafts")}
        if teacher_of(subject):
            tabs["teach"] = t("Teach")
        show(tag("div.row", tag("h2", t("Cases")), switch("tab", tabs, param("tab"))))
    if param("tab") == "teach":
        teach.section(subject)
        return
    if param("tab") == "drafts":
        drafts.section(subject)
        return
    versions = versions_of(subject)
    evaluations = evaluations_of(subject, versions, param("run"))
    if not evaluations and param("case"):
        case.section(subject, param("case"), {})
        return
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
    same = alike(before, after)
    with st.container(horizontal=True, key="filters"):
        found = _filtered(before, after, same)
        choose(t("Baseline"), "old", names[::-1], old, version_name)
        choose(t("Candidate"), "new", names[::-1], new, version_name)
    rows, pager = paged(found)
    shown = [name for name in names if name in (old, new, *names[-_COLUMNS:])]
    stored, listed = subject.store.evaluations, [row.case for row, _ in rows]
    columns = [{row.case: row for row in stored.rows(evaluations[name].id, listed)} for name in shown]
    scores = {name: evaluations[name].score for name in shown}
    total = len(before.keys() | after.keys())
    uneven = None
    if len(same) < total:
        scores = {
            old: mean_score(before[case].score for case in same),
            new: mean_score(after[case].score for case in same),
        }
        uneven = _uneven(subject, old, new, len(same), total)
    heads = [
        (tag("b", version_name(name)), (" ", percent(scores[name])) if name in scores else None)
        for name in shown
    ]
    changed = (before.keys() & after.keys()) - same
    change = tag("span.nowrap", f"{version_name(old)} → {version_name(new)}") if old != new else None
    show(
        uneven,
        muted(t("{n} of {total:case}; those that got worse come first.", n=len(found), total=total)),
        muted(t("The candidate of this run did not become a version.")) if CANDIDATE in shown else None,
        table(
            (t("Case"), t("Split"), t("Tags"), *heads, change),
            (_line(row, gain, columns, row.case in changed) for row, gain in rows),
        ),
        pager,
        muted(splits_explained()),
    )


def _uneven(subject: Subject, old: str, new: str, same: int, total: int) -> Content:
    text = t(
        "{old} and {new} ran only {n} of these {total:case} with the same expectations. "
        "Their scores, and the changes, count only those.",
        old=version_name(old),
        new=version_name(new),
        n=same,
        total=total,
    )
    again = link(address("compare", a=old, b=new), t("Compare them on today's cases"))
    return notice("warn", text, " ", None if CANDIDATE in (old, new) else again)


def _filtered(
    before: Mapping[str, ResultRow], after: Mapping[str, ResultRow], same: set[str]
) -> list[tuple[ResultRow, float]]:
    """Draws the filters. Returns the cases that pass them, each with its gain: worse first, then failing."""
    text = search(t("Find a case or tag"), "find")
    split = choose(t("Split"), "split", ("all", "train", "holdout"), "all", word)
    wanted = _FILTERS[choose(t("Show"), "show", list(_FILTERS), "all", word)]
    gains = (
        (row, _gain(before[name], row) if name in same else 0) for name, row in {**before, **after}.items()
    )
    found = [
        (row, gain)
        for row, gain in gains
        if split in ("all", row.split)
        and wanted(row, gain)
        and (not text or text in " ".join([row.case, *json.loads(row.tags)]).casefold())
    ]
    return sorted(found, key=lambda each: (min(each[1], 0), each[0].status == "passed", each[0].case))


def _gain(before: ResultRow, after: ResultRow) -> float:
    if before.score is None or after.score is None:
        return 0
    return round(after.score - before.score, 9)


def _line(
    row: ResultRow, gain: float, columns: Sequence[Mapping[str, ResultRow]], changed: bool
) -> list[Content]:
    cells = [rows.get(row.case) for rows in columns]
    change = tag("b.tally", tag("span.good" if gain > 0 else "span.bad", points(gain))) if gain else None
    return [
        link(here(case=row.case), row.case),
        word(row.split),
        tag("span.muted", ", ".join(tags)) if (tags := json.loads(row.tags)) else None,
        *(score(cell.score, cell.status) if cell else tag("span.muted", t("not run")) for cell in cells),
        tag("span.badge.warn", t("the case changed")) if changed else change,
    ]
