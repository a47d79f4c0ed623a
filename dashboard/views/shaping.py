"""Keeping, dropping or rewording each edit of a version, and measuring what is left."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from dashboard import access
from dashboard.language import t
from dashboard.location import here, link, param
from dashboard.markup import muted, notice, show, tag
from dashboard.views.start import Request, offer
from skillgrow import api
from skillgrow.project.project import Subject
from skillgrow.records import Patch, Version


@dataclass
class Shape:
    """One reader's choices for one version, by the edits' numbers. Nothing is stored until it is measured."""

    key: str
    choices: dict[int, str] = field(default_factory=dict)
    texts: dict[int, str] = field(default_factory=dict)
    """The wordings that differ from the proposed ones."""

    @property
    def dropped(self) -> list[int]:
        return sorted(number for number, choice in self.choices.items() if choice == "drop")

    @property
    def reworded(self) -> dict[int, str]:
        return {
            number: text for number, text in sorted(self.texts.items()) if self.choices[number] == "reword"
        }

    @property
    def changed(self) -> bool:
        return bool(self.dropped or self.reworded)


def shape_of(subject: Subject, version: Version) -> Shape | None:
    """None where the version cannot be reshaped, or not by this reader."""
    if version.live or access.reviewer() is None:
        return None
    key = f"shape {subject.name} {version.version} {version.run}"
    shape: Shape = st.session_state.setdefault(key, Shape(key))
    return shape


def controls(shape: Shape, number: int, patch: Patch) -> None:
    wording = api.wording_of(patch)
    labels = {"keep": t("Keep"), "drop": t("Drop")}
    if wording is not None:
        labels["reword"] = t("Reword")
    choice, text = f"{shape.key} choice {number}", f"{shape.key} text {number}"

    def remember_choice() -> None:
        shape.choices[number] = st.session_state[choice]

    def remember_text() -> None:
        shape.texts[number] = st.session_state[text]
        if shape.texts[number] == wording:
            del shape.texts[number]

    st.session_state[choice] = shape.choices.setdefault(number, "keep")
    st.radio(
        t("What to do with this edit"),
        list(labels),
        format_func=labels.__getitem__,
        key=choice,
        horizontal=True,
        label_visibility="collapsed",
        on_change=remember_choice,
    )
    if shape.choices[number] == "reword":
        st.session_state[text] = shape.texts.get(number, wording)
        st.text_area(t("Your wording"), key=text, on_change=remember_text)


def measuring(subject: Subject, version: Version, shape: Shape) -> None:
    if not shape.changed:
        show(muted(t("Keep, drop or reword each edit. What is left becomes a new version, measured again.")))
        return
    dropped, reworded = shape.dropped, shape.reworded
    lead = t("You drop {dropped:edit} and reword {reworded}.", dropped=len(dropped), reworded=len(reworded))
    memory = t("A dropped edit counts as rejected, and is not proposed again.") if dropped else None
    asked = param("start") == "revise"
    onward = link(
        here(start="revise", version=version.version), t("Measure it as a new version"), kind="button"
    )
    show(
        notice("info", tag("div.row", tag("b", lead), memory, tag("span.spring"), None if asked else onward))
    )
    if asked:
        options = [f"--drop={number}" for number in dropped]
        options += [f"--reword={number}={text}" for number, text in reworded.items()]
        plan = partial(api.plan_revision, api.Parts(subject), version.version, dropped, reworded)
        offer(subject, Request("revise", plan, [version.version], options), t("Start"))
