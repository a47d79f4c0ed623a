"""Draft cases, and confirming one so that it counts."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import streamlit as st
from pydantic import JsonValue

from dashboard import access
from dashboard.actions import button, submit
from dashboard.language import t
from dashboard.location import address, go_to, here, link, paged, param
from dashboard.markup import brief, empty, muted, notice, show, tag
from dashboard.records import command
from skillgrow.cases import drafts, load_cases
from skillgrow.errors import InputError
from skillgrow.files.folders import files_under
from skillgrow.measure.checks import as_text
from skillgrow.project.drafting import confirm_draft, reopen_case
from skillgrow.project.project import Subject
from skillgrow.records import Case
from skillgrow.wording import joined


def section(subject: Subject) -> None:
    found = {case.id: (case, path) for case, path in _drafts(subject.project.cases_path(subject.name))}
    if not found:
        text = t("There is no draft. To draft a case from each failed trace:")
        show(empty(text, command("traces draft", subject)))
        return
    chosen = param("draft") if param("draft") in found else next(iter(found))
    names, pager = paged(list(found), 12, start=list(found).index(chosen))
    listing, detail = st.columns([1, 2.6])
    with listing:
        entries = (
            link(
                here(draft=name),
                tag("b", name),
                muted(brief(as_text(found[name][0].input), 70)),
                on=name == chosen,
            )
            for name in names
        )
        show(tag("div.list", entries), pager)
    with detail:
        _form(subject, *found[chosen])


def _drafts(folder: Path) -> Iterator[tuple[Case, Path]]:
    """Only a file that holds the word is parsed, which keeps this quick among thousands of cases."""
    for path in sorted(files_under(folder, [".*"])):
        is_document = path.suffix in (".yaml", ".yml", ".json", ".jsonl") and path.is_file()
        if is_document and b"draft" in path.read_bytes():
            yield from ((case, path) for case in load_cases(path).cases if case.draft)


def _form(subject: Subject, case: Case, path: Path) -> None:
    origin = link(address("traces", trace=case.trace), t("See its trace")) if case.trace else None
    show(
        tag("div.row", tag("h3", case.id), tag("span.spring"), origin),
        muted(t("A draft is never run. Its files and checks are guesses: keep, correct or drop them.")),
    )
    if path != drafts.draft_path(path.parent, case.id):
        show(notice("info", t("To confirm it, remove `draft: true` from it in {file}.", file=path.name)))
        return
    key = f"{subject.name} {case.id}"
    with st.form("draft"):
        if lacking := drafts.lacking(path):
            show(notice("warn", t("It still lacks {what}.", what=joined(lacking, "; "))))
        st.text_area(t("Prompt"), as_text(case.input), key=f"input {key}")
        left, right = st.columns(2)
        left.text_area(t("The exact answer, if there is one"), as_text(case.expected), key=f"expected {key}")
        right.text_area(t("Text that the answer must hold, one a line"), key=f"contains {key}")
        for index, check in enumerate(case.checks):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.checkbox(t("Keep"), True, key=f"keep {index} {key}")
                show(tag("b", check.type), " ", as_text(check.value))
        if case.files:
            show(muted(t("Input files: {names}", names=", ".join(file.name for file in case.files))))
            st.checkbox(t("The task needs no input files"), key=f"no files {key}")
        st.file_uploader(
            t("Input files, in place of the guessed ones"),
            accept_multiple_files=True,
            key=f"files {key}",
            disabled=access.reviewer() is None,
        )
        action = partial(_confirm, case, path, path.read_bytes(), key)
        submit(t("Confirm the case"), subject, action, primary=True)


def _confirm(case: Case, path: Path, seen: bytes, key: str, subject: Subject, reviewer: str) -> str:
    if path.read_bytes() != seen:
        raise InputError(t("the draft has changed since this page was drawn. Read it again."))
    form = st.session_state

    def edited(field: str) -> str | None:
        text: str = form[f"{field} {key}"]
        return text if text.strip() and text != as_text(getattr(case, field)) else None

    checks: list[JsonValue] = [
        check.model_dump(mode="json", exclude_defaults=True)
        for index, check in enumerate(case.checks)
        if form[f"keep {index} {key}"]
    ]
    checks += [{"contains": line.strip()} for line in form[f"contains {key}"].splitlines() if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for upload in form[f"files {key}"] or ():
            files.append(Path(folder, Path(upload.name).name))
            files[-1].write_bytes(upload.getvalue())
        given = files or ([] if form.get(f"no files {key}") else None)
        try:
            confirm_draft(
                subject,
                case.id,
                input=edited("input"),
                expected=edited("expected"),
                checks=checks,
                files=given,
            )
        except InputError as error:  # Its hint advises options of the command line.
            raise InputError(error.cause) from error
    return t("{name} is confirmed. It now counts in replay and evolve.", name=case.id)


def reopening(subject: Subject, case: Case) -> None:
    """For a case that was once a draft: the way back, should it prove to be wrong."""
    if case.trace and drafts.draft_path(subject.project.cases_path(subject.name), case.id).is_file():
        button(t("Make it a draft again"), subject, partial(_reopen, case.id), key="reopen")


def _reopen(name: str, subject: Subject, reviewer: str) -> str:
    reopen_case(subject, name)
    go_to("cases", tab="drafts", draft=name)
    return t("{name} is a draft again, and is not run.", name=name)
