"""The cases as they are today. A large suite whose files have changed is read only on request."""

import streamlit as st

from dashboard.language import t
from dashboard.location import here, link, param
from dashboard.markup import Content, notice
from skillgrow.project.case_files import CaseFiles, case_files
from skillgrow.project.case_index import CaseIndex, corrections_stamp
from skillgrow.project.project import Subject
from skillgrow.project.suite import index_cases

_REQUEST = "reread"


def cases_today(subject: Subject) -> CaseIndex | None:
    """None where only a long reading could tell."""
    files = case_files(subject)
    kept = CaseIndex.kept(subject, files) if files.many else None
    return kept or _read(subject, files)


def suite_today(subject: Subject) -> str | None:
    """What a run would record as `Report.suite`. None where only a long reading could tell."""
    files, corrections = case_files(subject), corrections_stamp(subject)
    index = CaseIndex.kept(subject, files) if files.many else None
    if index is None or index.suite(corrections) is None:
        index = _read(subject, files)
    return index.suite(corrections) if index else None


def unread(consequence: str) -> Content:
    """Says what is unknown until the cases are read, and offers to read them."""
    why = t("The cases may have changed, and there are too many to read on every visit.")
    return notice("warn", consequence, " ", why, " ", link(here(**{_REQUEST: 1}), t("Read them now")))


def _read(subject: Subject, files: CaseFiles) -> CaseIndex | None:
    if not files.many:
        return _read_few(subject, files, (subject.name, files.stamp, corrections_stamp(subject)))
    if not param(_REQUEST):
        return None
    with st.spinner(t("Checking whether the cases have changed")):
        return index_cases(subject, files)


@st.cache_resource(max_entries=16, show_spinner=False, validate=CaseIndex.has_same_surroundings)
def _read_few(_subject: Subject, _files: CaseFiles, stamps: tuple[str, ...]) -> CaseIndex:
    return index_cases(_subject, _files)
