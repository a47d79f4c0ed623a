"""Each edit of a version: what it does, what it is worth, and the diagnoses that it answers."""

import re
from collections.abc import Sequence

import streamlit as st

from dashboard import diffs
from dashboard.language import local, t
from dashboard.location import here, link, paged, param
from dashboard.markup import Content, Html, badge, brief, fold, muted, show, tag
from dashboard.records import evaluations_of
from dashboard.views import shaping
from dashboard.views.evidence import evidenced
from skillgrow.patch.apply import Refused, apply_edit
from skillgrow.project.project import Subject
from skillgrow.records import Patch, Report, Trial, Version
from skillgrow.skill import Tree
from skillgrow.wording import joined, phrase, points

_WHOLE = "all"
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])|(?<=。)")
_DIAGNOSES, _LISTED = 4, 12


def section(subject: Subject, version: Version, report: Report, shape: shaping.Shape | None) -> None:
    edits, files = report.edits, diffs.parse(report.diff)
    number = next((n for n, trial in enumerate(edits, 1) if trial.patch.id == param("patch")), 1)
    if param("patch") == _WHOLE or not edits:
        number = 0
    with st.container(gap=None):
        show(tag("h3", t("What changed, and why")))
        if shape and edits:
            shaping.measuring(subject, version, shape)
    listing, detail = st.columns([1, 3])
    with listing:
        whole = link(
            here(patch=_WHOLE), tag("b", t("The whole diff")), " · ", diffs.tally(*files), on=not number
        )
        numbers, pager = paged(range(1, len(edits) + 1), _LISTED, "patches", max(number - 1, 0))
        entries = (_entry(n, edits[n - 1], shape, n == number) for n in numbers)
        show(tag("div.list", whole, entries), pager)
    with detail, st.container(gap="xsmall"):
        if not number:
            show(diffs.render(files))
            return
        trial = edits[number - 1]
        show(tag("p", tag("b", f"{number}. ", trial.patch.reason)), muted(_worth(trial)))
        with st.container():
            if shape:
                shaping.controls(shape, number, trial.patch)
        show(_detail(subject, report, number))


def _entry(number: int, trial: Trial, shape: shaping.Shape | None, chosen: bool) -> Html:
    dropped, reworded = (number in shape.dropped, number in shape.reworded) if shape else (False, False)
    mark = tag("span.badge.bad", t("to drop")) if dropped else badge("reworded") if reworded else None
    worth = None if trial.worth is None else tag("span.worth", points(trial.worth))
    first_sentence = _SENTENCE_END.split(local(trial.patch.reason))[0]
    title = tag("s" if dropped else "span", f"{number}. ", brief(first_sentence, 80))
    return link(here(patch=trial.patch.id), worth, title, " ", mark, on=chosen)


def _worth(trial: Trial) -> Content:
    if trial.worth is None:
        return phrase("Its own worth was not measured.")
    needed = phrase("It is needed by {n:train case}.", n=len(trial.mends)) if trial.mends else ""
    worth = phrase("It adds about {gain} points on the train cases.", gain=points(trial.worth))
    return joined([worth, needed])


def as_written(patch: Patch) -> Html:
    return tag("pre", "\n".join(edit.model_dump_json(indent=1) for edit in patch.edits))


def _detail(subject: Subject, report: Report, number: int) -> Html:
    stored = subject.store.versions(subject.name)
    baseline, trial = stored.get(report.baseline), report.edits[number - 1]
    tree, earlier = stored.tree(baseline), [each.patch for each in report.edits[: number - 1]]
    results = evaluations_of(subject, [baseline], report.run).get(baseline.version)
    answered = [diagnosis for diagnosis in report.diagnoses if diagnosis.id in trial.patch.diagnoses]
    why = [evidenced(subject, each, results, not n) for n, each in enumerate(answered[:_DIAGNOSES])]
    rest = [tag("p", each.summary or each.cause) for each in answered[_DIAGNOSES:]]
    edit = (
        tag("h4", t("The edit")),
        _diff(tree, earlier, trial.patch),
        muted(t("Kept because {why}.", why=trial.why)),
    )
    diagnoses = (
        tag("h4", t("The diagnosis and its evidence")),
        why or muted(t("This patch names no diagnosis.")),
        fold(t("and {n} more", n=len(rest)), rest) if rest else None,
    )
    return tag("div.columns", tag("div", edit), tag("div", diagnoses))


def _diff(baseline: Tree, earlier: Sequence[Patch], patch: Patch) -> Html:
    """The patch's own lines: on the baseline alone if it applies there, else after the earlier patches."""
    for first in ((), earlier):
        try:
            before = _applied(baseline, first)
            return diffs.render(diffs.parse(before.diff(_applied(before, [patch]))))
        except Refused:
            continue
    return as_written(patch)


def _applied(tree: Tree, stack: Sequence[Patch]) -> Tree:
    for edit in (edit for patch in stack for edit in patch.edits):
        tree = apply_edit(tree, edit)
    return tree
