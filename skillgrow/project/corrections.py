"""A skill's corrections: reading what a person typed, recording it, and laying it over the cases."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import JsonValue

from skillgrow.cases.corrections import (
    Correction,
    Corrections,
    Place,
    corrected,
    describe,
    expectations,
    parsed_value,
    values_at,
    without_separators,
)
from skillgrow.errors import InputError
from skillgrow.measure import checks
from skillgrow.project.project import Subject
from skillgrow.records import Case, CaseResult, CaseSet, Unreadable
from skillgrow.store.versions import new_event
from skillgrow.wording import phrase


def read_corrections(subject: Subject) -> Corrections:
    return Corrections.read(_path(subject))


def typed_value(subject: Subject, case: Case, place: Place, old: JsonValue, text: str) -> JsonValue:
    """The value that a person means by `text`, in place of `old`. The scenario is asked first."""
    own = subject.scenario.read_value(case, place, text) if subject.scenario and text.strip() else None
    return parsed_value(text, old) if own is None else own


def correct_as_typed(
    subject: Subject,
    result: CaseResult,
    place: Place,
    old: JsonValue,
    text: str,
    note: str = "",
    actor: str = "",
) -> JsonValue:
    """Record what a person typed in place of `old`, signed and dated. Returns the value that they meant."""
    new = typed_value(subject, result.case, place, old, text)
    if new == old:
        raise InputError(phrase("that is the value which the case expects already."))
    signed = new_event("edited", "", actor=actor)
    fields = {"case": result.case.id, "place": place, "was": old, "now": new, "note": note}
    correct_case(
        subject, result, Correction.model_validate(fields | {"actor": signed.actor, "at": signed.at})
    )
    return new


def correct_case(subject: Subject, result: CaseResult, correction: Correction) -> None:
    """Record a correction to the case of a stored result, for every later run."""
    with subject.store.lock(f"corrections {subject.name}"):
        known = read_corrections(subject)
        [current] = known.applied([result.case])
        case = corrected(current, correction)
        if case is None:
            raise InputError(
                phrase('"{what}" was corrected in the meantime.', what=describe(correction.place)),
                file=phrase('case "{id}"', id=result.case.id),
                hint=phrase("Look at its present value, and correct that if need be."),
            )
        if subject.scenario:
            subject.scenario.check_case(case)
        scorer = subject.scenario.scorer() if subject.scenario else None
        if scorer and result.error is None and result.output.failure is None:
            scorer(case, result.output)  # It refuses a value of the wrong form now, not in the next run.
        known.adding(correction).write(_path(subject))


def with_corrections(subject: Subject, cases: Sequence[Case]) -> CaseSet:
    """A correction that was typed into the file and cannot be used sets aside only its own case."""
    known = read_corrections(subject)
    named = {correction.case for correction in known.corrections}
    usable, unreadable = [], []
    for case in cases:
        try:
            usable.append(_corrected(subject, case, known.of(case.id)) if case.id in named else case)
        except InputError as error:
            typed = ", ".join(checks.as_text(correction.now) for correction in known.of(case.id))
            cause = phrase(
                'the case "{id}" cannot be corrected to {value}: {why}',
                id=case.id,
                value=typed,
                why=error.message.splitlines()[0],
            )
            refusal = InputError(
                cause, file=_path(subject), hint=phrase("Edit that correction, or delete it.")
            )
            unreadable.append(Unreadable(id=case.id, message=refusal.message))
    return CaseSet(cases=tuple(usable), unreadable=tuple(unreadable))


def _corrected(subject: Subject, case: Case, corrections: Sequence[Correction]) -> Case:
    [new] = Corrections(corrections=tuple(_usable(subject, case, each) for each in corrections)).applied(
        [case]
    )
    if subject.scenario:
        subject.scenario.check_case(new)
    return new


def _usable(subject: Subject, case: Case, correction: Correction) -> Correction:
    """A figure that the scenario refuses as it stands may only have thousands separators."""
    if not subject.scenario or not isinstance(correction.now, str):
        return correction
    try:
        subject.scenario.check_case(corrected(case, correction) or case)
    except InputError:
        if subject.config.decimal != ",":
            return correction.model_copy(update={"now": without_separators(correction.now)})
    return correction


def failing_places(result: CaseResult) -> list[Place]:
    """The places, among those that `expectations` lists, whose value the output did not meet."""
    failed = [check for check in result.checks if not check.passed]
    places = list(expectations(result.case))
    unmet = [checks.as_text(check.expected) for check in failed]
    failing = [place for place, value in places if checks.as_text(value) in unmet]
    if any(check.id == "expected" for check in failed):
        answer = result.output.value
        with suppress(checks.Absent):
            answer = checks.as_data(answer)
        for place, value in places:
            found = values_at({"expected": answer}, place)
            if (
                place[0] == "expected"
                and place not in failing
                and not any(checks.same(v, value) for v in found)
            ):
                failing.append(place)
    return failing


def _path(subject: Subject) -> Path:
    return subject.project.root / "replay_cases" / f"{subject.name}.corrections.yaml"
