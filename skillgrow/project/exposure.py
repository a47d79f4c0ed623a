"""Keeping the holdout honest when a coding agent both drives SkillGrow and writes the patches.

Showing an agent a case costs nothing by itself, so it is only noted. The case is exposed once patches
come from outside a run, since their author may have used it.
"""

from collections.abc import Collection
from itertools import chain

from skillgrow.cases.identity import content_key
from skillgrow.cases.splits import Ledger
from skillgrow.errors import InputError
from skillgrow.project import host
from skillgrow.project.project import Subject
from skillgrow.project.suite import Suite, load_suite, update_ledger
from skillgrow.records import Case
from skillgrow.wording import phrase

EVERY_CASE = "all"


def note_shown(subject: Subject, ids: Collection[str]) -> None:
    """Call it before printing anything of these cases or drafts. It does nothing outside an agent's shell."""
    if not (ids and host.is_agent()):
        return
    suite, named = load_suite(subject, optional=True), set(ids)
    shown = {content_key(case): case.id for case in (*suite.unseen, *suite.drafts) if case.id in named}
    update_ledger(subject, lambda ledger: ledger.with_shown(shown))


def open_ids(subject: Subject) -> set[str]:
    """The cases that a proposer may see."""
    return {case.id for case in load_suite(subject, optional=True).of("train")}


def expose_to_author(subject: Subject, admitted: Collection[str] = ()) -> list[Case]:
    """Mark as seen, and return, the held-out cases that the author of outside patches may know.

    Those are the ones that it admits to, that an agent was shown, that were made from a transcript,
    and that the calling agent's own transcript or the error of a failed run quotes.
    """
    suite = load_suite(subject, optional=True)
    _check_ids(suite, admitted)
    known = [subject.skill.text, *(case.input for case in suite.of("train"))]
    errors = (run.failure for run in subject.store.runs.all(subject.name))
    quoted = {case.id for case in host.quoted_in(chain(host.session_records(), errors), suite.unseen, known)}
    shown = Ledger.read(subject.ledger_path).shown
    names = {*admitted, *quoted, *shown.values()}
    exposed = [
        case
        for case in suite.unseen
        if EVERY_CASE in admitted or case.id in names or case.trace or suite.keys[case.id] in shown
    ]
    keys, groups = [suite.keys[case.id] for case in exposed], [case.unit for case in exposed]
    update_ledger(subject, lambda ledger: ledger.with_exposed(keys, groups))
    return exposed


def _check_ids(suite: Suite, ids: Collection[str]) -> None:
    known = {EVERY_CASE, *(case.id for case in (*suite.cases, *suite.drafts))}
    for name in ids:
        if name not in known:
            cause = phrase('there is no case "{name}".', name=name)
            raise InputError(cause, hint=phrase('Give the id of a case that you have read, or "all".'))
