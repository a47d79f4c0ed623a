"""Correcting what a case expects."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import streamlit as st
from pydantic import JsonValue

from dashboard.actions import submit
from dashboard.language import moment, t
from dashboard.markup import Content, Html, brief, muted, notice, show, tag, value
from dashboard.today import cases_today, unread
from skillgrow.cases.corrections import Correction, Place, describe, expectations
from skillgrow.measure.checks import as_text
from skillgrow.project.corrections import correct_as_typed, failing_places, read_corrections
from skillgrow.project.project import Subject
from skillgrow.records import CaseResult
from skillgrow.store.evaluations import content_of


def section(subject: Subject, result: CaseResult) -> None:
    known, name = read_corrections(subject), result.case.id
    made, source = known.of(name), result.case
    if made:  # Whether a correction still holds depends on the case's file as it is today.
        if (today := cases_today(subject)) is None:
            show(unread(t("This case has corrections, which may no longer hold.")))
            return
        source = today.written(name) or source
    [case], lapsed = known.applied([source]), known.lapsed(source)
    show(_made(made, lapsed, newer=content_of(case) != content_of(result.case)))
    fields = list(expectations(case))
    if not fields:
        return
    with st.expander(t("Correct a wrong expectation")):
        labels, failing = _labels(fields), failing_places(result)
        first = next((n for n, (place, _) in enumerate(fields) if place in failing), 0)
        index = st.selectbox(
            t("Expectation"),
            range(len(fields)),
            first,
            labels.__getitem__,
            key=f"expectation {name} {labels}",
        )
        place, old = fields[index]
        key = f"{subject.name} {name} {index} {old!r}"
        unit = subject.scenario.unit(case, place) if subject.scenario else None
        in_units = unit is not None and unit != 1
        with st.form("correction", border=False):
            show(_unit(unit, old) if in_units else None)
            left, right = st.columns(2)
            # The old value is in full, so editing one of its digits would have the unit applied twice.
            left.text_area(
                t("The right value"), "" if in_units else as_text(old), key=f"value {key}", height=68
            )
            right.text_area(t("Why"), key=f"why {key}", height=68)
            save = partial(_save, result.model_copy(update={"case": source}), place, old, key)
            submit(t("Save the correction"), subject, save, primary=True)


def _labels(fields: Sequence[tuple[Place, JsonValue]]) -> list[str]:
    names = Counter(describe(place) for place, _ in fields)
    return [
        f"{describe(place)}: {brief(as_text(old), 70)}" if names[describe(place)] > 1 else describe(place)
        for place, old in fields
    ]


def _unit(unit: int | None, old: JsonValue) -> Html:
    text = t("Its sheet is in units of {unit}, and so is a bare figure that you type.", unit=unit)
    return muted(text, " ", t("It now expects, in full:"), " ", value(old))


def _made(made: Sequence[Correction], lapsed: Sequence[Correction], newer: bool) -> Content:
    lapsed_places = [correction.place for correction in lapsed]
    holding = [correction for correction in made if correction.place not in lapsed_places]
    waiting = muted(t("The results above are from before this. The next run uses it.")) if newer else None
    warning = t("This correction no longer holds: the case's own file has changed that value since.")
    return (
        notice("info", map(_described, holding), waiting) if holding else None,
        notice("warn", tag("p", warning), map(_described, lapsed)) if lapsed else None,
    )


def _described(correction: Correction) -> Html:
    when = moment(correction.at.isoformat()) if correction.at else ""
    return tag(
        "p",
        tag("b", t("Corrected {what}:", what=describe(correction.place))),
        (" ", value(correction.was), " → ", value(correction.now), " "),
        tag("span.muted", " · ".join(filter(None, [correction.actor, when, correction.note]))),
    )


def _save(result: CaseResult, place: Place, old: JsonValue, key: str, subject: Subject, reviewer: str) -> str:
    text, note = (st.session_state[f"{field} {key}"] for field in ("value", "why"))
    new = correct_as_typed(subject, result, place, old, text, note, reviewer)
    return t("Saved as {value}. The next replay or evolve uses it.", value=brief(as_text(new), 60))
