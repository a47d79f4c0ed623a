"""Reading a skill's cases from every place where it has some."""

import logging

from skillgrow.cases.fixtures import laid_out
from skillgrow.cases.load import load_cases, merged
from skillgrow.config.runner import CommandConfig
from skillgrow.errors import InputError
from skillgrow.project.corrections import with_corrections
from skillgrow.project.project import Subject
from skillgrow.records import Case, CaseSet, Unreadable
from skillgrow.store.store import STORE_FOLDER
from skillgrow.wording import joined, phrase

_NAMED = 5

_log = logging.getLogger(__name__)


def read_cases(subject: Subject) -> CaseSet:
    """The cases as their files have them. Nothing is written."""
    scenario, sets = subject.scenario, []
    for path in subject.case_paths:
        own = scenario.load_cases(path) if scenario and path.exists() else None
        sets.append(own or load_cases(path, subject.folder))
        if path in subject.suites and isinstance(subject.config.runner, CommandConfig):
            sets[-1] = sets[-1].model_copy(update={"cases": tuple(map(_without_trigger, sets[-1].cases))})
    found = merged(sets, [path if path in subject.suites else None for path in subject.case_paths])
    return found.model_copy(update={"warnings": (*found.warnings, *_unread_suites(subject))})


def _without_trigger(case: Case) -> Case:
    """A program does not choose among skills. The rest of a suite can still be run."""
    if case.should_trigger is None:
        return case
    why = phrase("only an agent can tell whether the skill is chosen")
    unsupported = (*case.unsupported, joined(["should_trigger", why], ": "))
    obstacle = case.obstacle or ("" if case.check_count > 1 else why)
    return case.model_copy(update={"should_trigger": None, "unsupported": unsupported, "obstacle": obstacle})


def _unread_suites(subject: Subject) -> list[str]:
    if subject.overrides.cases or subject.config.cases or subject.config.suites is not None:
        return []
    read = subject.case_paths
    unread = [path for path in subject.own_suites if not any(used.is_relative_to(path) for used in read)]
    return [
        phrase(
            "{path} holds cases that are not read. To add them, run: skillgrow init . --skill {folder}",
            path=path,
            folder=subject.folder,
        )
        for path in unread
    ]


def give_warnings(subject: Subject, found: CaseSet) -> None:
    for warning in found.warnings:
        _log.warning(warning)
    if names := [what.partition(":")[0] for case in found.cases for what in case.unsupported]:
        _log.warning(
            phrase(
                "The scores leave out {n:check} that cannot be run ({names}). "
                "See: skillgrow cases list {skill}",
                n=len(names),
                names=joined(list(dict.fromkeys(names))[:_NAMED], ", "),
                skill=subject.name,
            )
        )


def ready_to_run(subject: Subject, found: CaseSet) -> CaseSet:
    """The cases corrected, with their fixtures laid out. Any that cannot run joins the unreadable."""
    cache = subject.project.root / STORE_FOLDER / "cache" / "fixtures"
    corrected = with_corrections(subject, found.cases)
    cases, unreadable = [], [*found.unreadable, *corrected.unreadable]
    for case in corrected.cases:
        try:
            if case.obstacle and not case.draft:
                cause = phrase("it cannot be run: {why}.", why=case.obstacle)
                raise InputError(cause, file=phrase('case "{id}"', id=case.id))
            cases.append(case if case.draft else laid_out(case, cache))
        except InputError as error:
            unreadable.append(Unreadable(id=case.id, message=error.message))
    return CaseSet(cases=tuple(cases), unreadable=tuple(unreadable))
