"""Correcting what a case expects."""

import json
from collections import Counter
from contextlib import suppress
from functools import partial

import streamlit as st
from pydantic import JsonValue

from dashboard.actions import submit
from dashboard.language import moment, t
from dashboard.markup import Html, brief, muted, notice, show, tag, value
from skillgrow.cases.corrections import Correction, Place, describe, expectations
from skillgrow.errors import InputError
from skillgrow.measure.checks import as_text
from skillgrow.project.project import Subject
from skillgrow.project.suite import correct_case, read_corrections
from skillgrow.records import CaseResult
from skillgrow.store.versions import new_event


def section(subject: Subject, result: CaseResult) -> None:
    known, name = read_corrections(subject), result.case.id
    [case] = known.applied([result.case])
    with st.container():
        if made := known.of(name):
            waiting = muted(t("The results above are from before this. The next run uses it."))
            show(notice("info", map(_described, made), waiting if case != result.case else None))
    fields = list(expectations(case))
    if not fields:
        return
    with st.expander(t("Correct a wrong expectation")):
        names = Counter(describe(place) for place, _ in fields)
        labels = [
            describe(place) + f": {brief(as_text(old), 70)}" * (names[describe(place)] > 1)
            for place, old in fields
        ]
        failed = [check.expected for check in result.checks if not check.passed]
        first = next((n for n, (_, old) in enumerate(fields) if old in failed), 0)
        index = st.selectbox(
            t("Expectation"),
            range(len(fields)),
            first,
            labels.__getitem__,
            key=f"expectation {name} {labels}",
        )
        place, old = fields[index]
        key = f"{subject.name} {name} {index} {old!r}"
        with st.form("correction", border=False):
            left, right = st.columns(2)
            left.text_area(t("The right value"), as_text(old), key=f"value {key}", height=68)
            right.text_area(t("Why"), key=f"why {key}", height=68)
            submit(t("Save the correction"), subject, partial(_save, result, place, old, key), primary=True)


def _described(correction: Correction) -> Html:
    when = moment(correction.at.isoformat()) if correction.at else ""
    return tag(
        "p",
        tag("b", t("Corrected {what}:", what=describe(correction.place))),
        (" ", value(correction.was), " → ", value(correction.now), " "),
        tag("span.muted", " · ".join(filter(None, [correction.actor, when, correction.note]))),
    )


def _save(result: CaseResult, place: Place, old: JsonValue, key: str, subject: Subject, reviewer: str) -> str:
    new = _parsed(st.session_state[f"value {key}"], old)
    if new == old:
        raise InputError(t("that is the value which the case expects already."))
    signed = new_event("edited", "", actor=reviewer)
    fields = {"note": st.session_state[f"why {key}"], "actor": signed.actor, "at": signed.at}
    correction = Correction.model_validate(
        {"case": result.case.id, "place": place, "was": old, "now": new} | fields
    )
    correct_case(subject, result, correction)
    return t("The correction is saved. The next replay or evolve uses it.")


def _parsed(text: str, old: JsonValue) -> JsonValue:
    """Text stays text. Anything else is written as JSON."""
    if not text.strip():
        raise InputError(t("the value is empty."))
    if isinstance(old, str):
        return text.strip()
    with suppress(ValueError, RecursionError):
        # Null would leave nothing to check, and NaN equals nothing.
        parsed: JsonValue = json.loads(text, parse_constant=lambda _: None)
        if parsed is not None:
            return parsed
    raise InputError(t("write the value as JSON, as in {old}.", old=brief(as_text(old))))
