"""Reading the store. What never changes once it is written is read once."""

import shlex
from collections.abc import Callable, Sequence
from typing import Any, cast

import streamlit as st

from dashboard import access
from skillgrow.files.hashing import file_digest
from skillgrow.measure.arm import NO_SKILL
from skillgrow.project.project import Subject
from skillgrow.project.teaching import Classroom
from skillgrow.records import Block, CaseResult, Comparison, Reading, Report, TextBlock, Version
from skillgrow.report.page import Page
from skillgrow.report.sections import page_of
from skillgrow.store.evaluations import Evaluation, ResultRow
from skillgrow.wording import phrase
from skillgrow.workflow import stage_blocks

CANDIDATE = "candidate"
"""The name of a finalist that the gate turned down, and that so has no version."""
WITHOUT_SKILL = "none"

_KEYS: dict[str | type, Callable[[Any], object]] = {
    Subject: lambda subject: (str(subject.project.root), subject.name),
    CaseResult: lambda result: result.model_dump_json(),
}


def command(verb: str, subject: Subject, *more: str) -> str:
    return shlex.join(["skillgrow", *verb.split(), subject.name, *more])


def versions_of(subject: Subject) -> list[Version]:
    """Oldest first, with any hand edit recorded, as `history` does. One who may only read records none."""
    versions = subject.store.versions(subject.name)
    known = versions.all()
    if not known or access.reviewer() is None or subject.live.sync() in known:
        return known
    return versions.all()


def evaluations_of(subject: Subject, versions: Sequence[Version], run: str = "") -> dict[str, Evaluation]:
    """Each version's latest results, oldest version first. Where a run is named, its own come before them."""
    stored = subject.store.evaluations.all(subject.name)
    of_run = {each.digest: each for each in stored if each.run == run}
    latest = {each.digest: each for each in stored} | of_run
    found = {version.version: latest[version.digest] for version in versions if version.digest in latest}
    if bare := of_run.get(NO_SKILL.digest):
        found = {WITHOUT_SKILL: bare} | found
    unnamed = [each for each in of_run.values() if each not in found.values()]
    return found | {CANDIDATE: unnamed[0]} if unnamed else found


@st.cache_resource(max_entries=32, show_spinner=False, hash_funcs=_KEYS)
def report_of(subject: Subject, run: str) -> Report:
    return subject.store.runs.report(run)


@st.cache_resource(max_entries=32, show_spinner=False, hash_funcs=_KEYS)
def rows_of(subject: Subject, evaluation: Evaluation) -> dict[str, ResultRow]:
    return {row.case: row for row in subject.store.evaluations.rows(evaluation.id)}


@st.cache_resource(max_entries=256, show_spinner=False, hash_funcs=_KEYS)
def comparison_of(subject: Subject, run: str) -> Comparison:
    return cast(Comparison, subject.store.runs.result(run))


@st.cache_resource(max_entries=32, show_spinner=False, hash_funcs=_KEYS)
def page_of_run(subject: Subject, run: str) -> Page:
    compared = subject.store.runs.find(run).kind == "compare"
    return page_of(comparison_of(subject, run) if compared else report_of(subject, run))


def result_of(subject: Subject, evaluation: Evaluation | None, case: str) -> CaseResult | None:
    return subject.store.evaluations.result(evaluation.id, case) if evaluation else None


@st.cache_resource(max_entries=32, ttl=600, show_spinner=False, hash_funcs=_KEYS)
def view_of(subject: Subject, result: CaseResult) -> Sequence[Block]:
    """How the skill's scenario shows a result."""
    try:
        return subject.scenario.view(result) if subject.scenario else stage_blocks(result)
    except Exception as error:  # A scenario may be a stranger's, or newer than the result.
        return [TextBlock(title=phrase("The scenario cannot show this result"), text=str(error))]


def reading_of(classroom: Classroom, document: str) -> Reading:
    """Read again when the document or the live skill has changed."""
    subject = classroom.subject
    live = [version.digest for version in versions_of(subject) if version.live]
    return _reading(classroom, document, (str(subject.folder), file_digest(classroom.path(document)), *live))


@st.cache_resource(max_entries=8, ttl=600, show_spinner=False)
def _reading(_classroom: Classroom, _document: str, digests: tuple[str, ...]) -> Reading:
    return _classroom.read(_document)


def page_image(classroom: Classroom, document: str, page: int) -> bytes:
    return _drawn(classroom, document, file_digest(classroom.path(document)), page)


@st.cache_resource(max_entries=8, show_spinner=False)
def _drawn(_classroom: Classroom, _document: str, content: str, page: int) -> bytes:
    return _classroom.teacher.draw(_classroom.path(_document), page)
