"""The one way in which a page changes anything."""

import sqlite3
from collections.abc import Callable

import streamlit as st

from dashboard import access
from dashboard.language import t
from dashboard.markup import notice, show
from skillgrow.errors import InputError, SkillGrowError
from skillgrow.project.project import Project, Subject

Action = Callable[[Subject, str], str]
"""Takes the skill and the reviewer's name, and says what it did."""

EXPECTED_ERRORS = (SkillGrowError, OSError, sqlite3.Error)


def submit(label: str, subject: Subject, action: Action, *, primary: bool = False) -> None:
    """A form's button. The action is the one bound when the page was drawn, so it names what was seen."""
    st.form_submit_button(
        label,
        type="primary" if primary else "secondary",
        disabled=access.reviewer() is None,
        on_click=_perform,
        args=(subject.name, action),
    )


def button(
    label: str, subject: Subject, action: Action, *, key: str, primary: bool = False, off: bool = False
) -> None:
    """As `submit`, outside a form."""
    st.button(
        label,
        key=f"{key} {subject.name}",
        type="primary" if primary else "secondary",
        disabled=off or access.reviewer() is None,
        on_click=_perform,
        args=(subject.name, action),
    )


def explained(error: Exception) -> str:
    return error.message if isinstance(error, SkillGrowError) else str(error)


def show_outcome() -> None:
    with st.container(key="toast"):  # Always there, so that the elements after it keep their places.
        if outcome := st.session_state.pop("said", None):
            show(outcome)


def _perform(skill: str, action: Action) -> None:
    try:
        if (reviewer := access.reviewer()) is None:
            raise InputError(t("This dashboard is read-only."))
        with Project.require() as project:
            st.session_state["said"] = notice("good.toast", action(project.skill(skill), reviewer))
    except EXPECTED_ERRORS as error:
        st.session_state["said"] = notice("bad.toast", t("Refused: {reason}", reason=explained(error)))
