"""A trajectory step by step, with each diagnosis beside the step that it blames."""

from collections.abc import Sequence

from dashboard.language import t, word
from dashboard.location import here, link, number, paged
from dashboard.markup import Content, Html, badge, brief, clipped, fold, muted, notice, tag
from dashboard.views.evidence import account
from skillgrow.measure.checks import as_text
from skillgrow.records import Diagnosis, Step, Trajectory

_STEPS = 40
_LEAD_IN = 3
_LONGEST = 6000


def timeline(name: str, trace: Trajectory, diagnoses: Sequence[Diagnosis]) -> Content:
    blamed: dict[int | None, list[Diagnosis]] = {}
    for diagnosis in diagnoses:
        steps = (each.step for each in diagnosis.evidence if each.source == name and each.step is not None)
        blamed.setdefault(next(steps, None), []).append(diagnosis)
    marked = sorted(index for index in blamed if index is not None)
    failed = [index for index, step in enumerate(trace.steps) if step.failed]
    focus = number("step", (marked or failed or [0])[0])
    shown, pager = paged(range(len(trace.steps)), _STEPS, start=focus)
    jumps = [
        link(here(step=index, **{"from": None}), f"{index}: {word(blamed[index][0].cause)}")
        for index in marked
    ]
    steps_shown = [_step(n, trace.steps[n], blamed.get(n, []), n == focus and bool(focus)) for n in shown]
    lead = focus - _LEAD_IN - shown[0] if focus in shown else 0
    if lead > _LEAD_IN:  # The step that matters should be on the first screen.
        steps_shown[:lead] = [fold(t("{n:earlier step}", n=lead), steps_shown[:lead])]
    return (
        (notice("warn", account(diagnosis)) for diagnosis in blamed.get(None, [])),
        tag(
            "div.row", tag("h3", t("Timeline")), tag("span.muted", t("Go to step")) if jumps else None, jumps
        ),
        None if diagnoses else muted(t("Nothing was diagnosed in this trace.")),
        steps_shown,
        pager,
    )


def _step(index: int, step: Step, diagnoses: Sequence[Diagnosis], focused: bool) -> Html:
    arguments = _arguments(step)
    who = " · ".join(filter(None, [step.speaker, step.tool or word(step.kind)]))
    gist = brief((arguments or step.text)[:400], 160)
    summary = tag("b", who), " ", (badge("failed"), " ") if step.failed else None, tag("span.muted", gist)
    body = [tag("pre", clipped(text, _LONGEST)) for text in (arguments, step.text) if text.strip()]
    skill = muted(t("Active skill: {name}", name=step.skill)) if step.skill else None
    kind = "bad.blamed" if diagnoses else "bad" if step.failed else "info" if step.tool else "plain"
    return tag(
        f"div.step.{kind}",
        tag("span.number", index),
        fold(summary, body, skill, open=focused or bool(diagnoses)),
        tag("div", (notice("bad", account(diagnosis)) for diagnosis in diagnoses)),
    )


def _arguments(step: Step) -> str:
    if isinstance(step.arguments, dict):
        return "\n".join(f"{name}: {as_text(given)}" for name, given in step.arguments.items())
    return as_text(step.arguments)
