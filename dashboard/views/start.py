"""Starting work: what it is likely to cost, and the button."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from dashboard import access, work
from dashboard.actions import EXPECTED_ERRORS, button, explained
from dashboard.language import t
from dashboard.location import go_to
from dashboard.markup import Content, dollars, muted, notice, show, tag
from skillgrow import api
from skillgrow.errors import InputError
from skillgrow.evolution.estimate import Estimate
from skillgrow.project.project import Subject


@dataclass(frozen=True)
class Request:
    """A command of ours, and how to plan it within a budget."""

    verb: str
    plan: Callable[[int | None], api.Plan | api.ComparisonPlan]
    positions: Sequence[str] = ()
    options: Sequence[str] = ()
    budget: int | None = None
    fixed: bool = False
    """The reader cannot choose another budget."""


def offer(subject: Subject, request: Request, label: str) -> None:
    """Planning reads every case, so a page offers work only when the reader has asked for that."""
    with st.container(border=True, gap="small"):
        if access.reviewer() is None:
            show(muted(t("This dashboard is read-only.")))
            return
        key = " ".join(["budget", subject.name, request.verb, *request.positions, str(request.budget)])
        try:
            estimate = request.plan(st.session_state.get(key) or request.budget).estimate()
        except EXPECTED_ERRORS as error:
            show(notice("bad", explained(error)))
            return
        options = (
            [*request.options, f"--budget={estimate.executions}"] if estimate.executions else request.options
        )
        line = shlex.join(["skillgrow", request.verb, subject.name, *request.positions, *options])
        show(_cost(estimate), (notice("warn", caution) for caution in estimate.cautions), tag("pre", line))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if estimate.executions and not request.fixed:
                st.number_input(
                    t("At most this many executions"), 1, None, estimate.executions, key=key, width=220
                )
            button(
                label, subject, partial(_start, request, options, key, estimate), key="start", primary=True
            )


def _cost(estimate: Estimate) -> Content:
    figures = [t("At most {n:execution}", n=estimate.executions)]
    if estimate.tokens:
        figures.append(t("{n:token}", n=estimate.tokens))
    if estimate.dollars:
        figures.append(dollars(estimate.dollars))
    elif estimate.billed:
        figures.append(t("price unknown"))
    basis = t("The estimate is for the whole budget, at this skill's earlier rates. A run often ends sooner.")
    if not (estimate.billed or estimate.tokens or estimate.dollars):
        basis = t("SkillGrow knows of no charge for this skill's executions. A run often ends sooner.")
    return tag("h4", t("What it may cost")), tag("p.lead", " · ".join(figures)), muted(basis)


def _start(
    request: Request, options: Sequence[str], key: str, seen: Estimate, subject: Subject, reviewer: str
) -> str:
    if st.session_state.get(key, seen.executions) != seen.executions:
        raise InputError(t("the budget has changed. Look at its cost, then start."))
    if not work.start(subject, request.verb, request.positions, options):
        raise InputError(
            t("other work on this skill is under way. Wait for it, or stop it on the Runs page.")
        )
    go_to("runs", skill=subject.name)
    return t("It has started, and goes on if you close this page.")
