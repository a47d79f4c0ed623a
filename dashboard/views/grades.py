"""A case's rubrics: each grade with its reason, and a way to confirm or overrule it."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from dashboard.actions import button
from dashboard.language import t, version_name
from dashboard.markup import Content, badge, clipped, muted, show, tag, value
from skillgrow.measure.checks import as_text
from skillgrow.project.project import Subject
from skillgrow.records import Case, CaseResult, Check
from skillgrow.store.rulings import is_model_graded, is_overruled
from skillgrow.store.versions import new_event

_NOTE = "ruling note"


def is_rubric(case: Case, check: Check) -> bool:
    return any(each.type == "rubric" and each.value == check.expected for each in case.checks)


def section(subject: Subject, results: Mapping[str, CaseResult]) -> None:
    """`results` are by version, with people's rulings applied."""
    rubrics: dict[str, dict[str, Check]] = {}
    for version, result in results.items():
        for check in result.checks:
            if is_rubric(result.case, check):
                rubrics.setdefault(as_text(check.expected), {})[version] = check
    if not rubrics:
        return
    reviewed, agreed = subject.store.rulings(subject.name).agreement()
    agreement = t("People agreed with the grader on {agreed} of {n:grade}.", agreed=agreed, n=reviewed)
    show(tag("h3", t("Rubric")), muted(t("A model gave these grades."), " ", agreement if reviewed else None))
    st.text_input(t("Why you overrule a grade, if you do"), key=_NOTE, width=520)
    for number, (text, grades) in enumerate(rubrics.items()):
        _rubric(subject, f"rubric {number}", text, grades, list(results))


def _rubric(
    subject: Subject, key: str, text: str, grades: Mapping[str, Check], versions: Sequence[str]
) -> None:
    with st.container(border=True, gap="small"):
        weight = list(grades.values())[-1].weight
        heavy = tag("span.muted", t("weight {n}", n=f"{weight:g}")) if weight != 1 else None
        show(tag("p", tag("b", text), " ", heavy))
        for version, column in zip(versions, st.columns(len(versions)), strict=True):
            with column:
                check = grades.get(version)
                show(_grade(version, check))
                if check and is_model_graded(check):
                    _buttons(subject, f"{key} {version}", check)


def _grade(version: str, check: Check | None) -> Content:
    if check is None:
        return tag("p.row", tag("b", version_name(version)), tag("span.muted", t("not reached")))
    overruled = is_overruled(check)
    return (
        tag(
            "p.row",
            tag("b", version_name(version)),
            badge("passed" if check.passed else "failed"),
            badge("overruled") if overruled else None,
        ),
        tag("p", clipped(check.message, 600)),
        muted(t("The grader said: {reason}", reason=check.details["overruled"])) if overruled else None,
        (tag("blockquote", value(each.quote)) for each in check.evidence),
    )


def _buttons(subject: Subject, key: str, check: Check) -> None:
    key = f"{key} {check.details['graded']} {check.passed}"
    with st.container(horizontal=True):
        if is_overruled(check):
            label = t("Restore the grader's grade")
        else:
            button(t("The grade is right"), subject, partial(_rule, check, check.passed), key=f"right {key}")
            label = t("Overrule: it fails") if check.passed else t("Overrule: it passes")
        button(label, subject, partial(_rule, check, not check.passed), key=f"overrule {key}")


def _rule(check: Check, passed: bool, subject: Subject, reviewer: str) -> str:
    actor = new_event("edited", "", actor=reviewer).actor
    subject.store.rulings(subject.name).add(check, passed, st.session_state.get(_NOTE, ""), actor)
    st.session_state[_NOTE] = ""
    return t("Your grade is saved. Later runs count it wherever the same output meets this rubric.")
