"""One case: what was expected, what each version did, and how that was scored."""

from collections.abc import Mapping, Sequence

import streamlit as st

from dashboard.language import t, version_name, word
from dashboard.location import address, here, link, paged
from dashboard.markup import (
    Content,
    Html,
    badge,
    bars,
    card,
    clipped,
    muted,
    notice,
    show,
    split,
    table,
    tag,
    tone,
    value,
)
from dashboard.records import command, result_of
from dashboard.today import cases_today, unread
from dashboard.views import correct, drafts, executions, grades
from dashboard.views.executions import executions_of
from dashboard.views.outputs import document, raw_outputs, scenario_views
from skillgrow.project.project import Subject
from skillgrow.records import Case, CaseResult, Check
from skillgrow.store.evaluations import Evaluation, content_of
from skillgrow.wording import percent

_Results = Mapping[str, CaseResult]
"""By version: the baseline's, then the candidate's."""


def section(subject: Subject, name: str, evaluations: Mapping[str, Evaluation]) -> None:
    found = {version: result_of(subject, evaluation, name) for version, evaluation in evaluations.items()}
    results = {version: result for version, result in found.items() if result}
    back = link(here(case=None, side=None, image=None, block=None, checks=None), t("← All cases"))
    if not results:
        _not_run(subject, name, back)
        return
    latest = list(results.values())[-1]
    case, rulings = latest.case, subject.store.rulings(subject.name)
    repeats = {
        version: executions_of(subject, evaluations[version], each) for version, each in results.items()
    }
    shown = {
        version: executions.chosen(version, repeats[version])
        or result.model_copy(update={"checks": rulings.applied(result.checks)})
        for version, result in results.items()
    }
    critical = tag("span.badge.bad", t("critical")) if case.critical else None
    labels = split(latest.split), critical, tag("span.muted", ", ".join(case.tags))
    cards = (_score(subject, version, evaluations[version], result) for version, result in shown.items())
    absent = (card(version_name(version), muted(t("not run"))) for version in found if version not in results)
    show(
        tag("div.row", tag("h2", name), labels, tag("span.spring"), back),
        _unlike(results),
        tag("div.columns", card(t("Task"), _task(case)), absent, cards),
        executions.section(repeats, shown),
        _checks(case, shown),
    )
    with st.container():
        grades.section(subject, shown)
    correct.section(subject, latest)
    show(scenario_views(subject, shown), raw_outputs(shown))
    drafts.reopening(subject, case)


def _not_run(subject: Subject, name: str, back: Content) -> None:
    no_result = notice("warn", t("The versions compared have no result for {name}.", name=name))
    show(tag("div.row", tag("h2", name), tag("span.spring"), back), no_result)
    if (today := cases_today(subject)) is None:
        show(unread(t("Its task is not shown.")))
    elif case := today.written(name):
        expected = card(t("Expected"), document(case.expected)) if case.expected is not None else None
        show(
            tag("div.columns", card(t("Task"), _task(case)), expected), tag("pre", command("replay", subject))
        )
        drafts.reopening(subject, case)


def _unlike(results: _Results) -> Content:
    if len({content_of(result.case) for result in results.values()}) == 1:
        return None
    text = t(
        "The case was changed between these two results, so they were graded against different "
        "expectations and cannot be compared."
    )
    return notice("warn", text)


def _task(case: Case) -> Content:
    files = (tag("p", tag("code", file.name)) for file in case.files)
    origin = link(address("traces", trace=case.trace), t("Made from a trace")) if case.trace else None
    return document(case.input) if case.input is not None else None, files, origin


def _score(subject: Subject, version: str, evaluation: Evaluation, result: CaseResult) -> Content:
    mean = subject.store.evaluations.rows(evaluation.id, [result.case.id])[0].score
    layers = []
    for layer in ("contract", "structure", "truth"):
        if checks := [check for check in result.checks if check.layer == layer]:
            passed = sum(check.passed for check in checks)
            layers.append(
                (word(layer), passed / len(checks), t("{n} of {total}", n=passed, total=len(checks)))
            )
    trace = link(address("traces", case=result.case.id, results=evaluation.id), t("See its trace"))
    repeated = mean is not None and result.score is not None and abs(mean - result.score) > 1e-9
    voided = any(check.required and not check.passed for check in result.checks)
    return card(
        version_name(version),
        tag("p.row", tag("span.big", percent(result.score)), badge(result.status)),
        bars(layers, "good") if len(layers) > 1 else None,
        muted(t("A required check failed, so the score is 0.")) if voided else None,
        muted(t("The mean of its executions was {score}.", score=percent(mean))) if repeated else None,
        notice("bad", problem) if (problem := result.error or result.output.failure) else None,
        trace if result.output.trajectory else None,
    )


def _by_check(results: _Results) -> list[list[Check | None]]:
    """Each check on every version: the broken first, then the failing, the fixed and the rest."""
    sides = [{check.id: check for check in result.checks} for result in results.values()]
    rows = [[side.get(name) for side in sides] for name in {name: None for side in sides for name in side}]

    def rank(row: list[Check | None]) -> tuple[bool, bool]:
        before, after = (bool(check and check.passed) for check in (row[0], row[-1]))
        return after, before == after

    return sorted(rows, key=rank)


def _latest(row: Sequence[Check | None]) -> Check:
    return next(check for check in reversed(row) if check)


def _checks(case: Case, results: _Results) -> Content:
    rows, pager = paged(
        [row for row in _by_check(results) if not grades.is_rubric(case, _latest(row))], 8, "checks"
    )
    lines = []
    for row in rows:
        check = _latest(row)
        weight = (
            f"{check.weight:g}",
            (" ", tag("span.badge.plain", t("required"))) if check.required else None,
        )
        expected = list(dict.fromkeys(value(each.expected) for each in row if each))
        lines.append((check.id, weight, Html(" → ".join(expected)), *map(_outcome, row)))
    columns = (t("Check"), t("Weight"), t("Expected"), *_heads(results))
    return (tag("h3", t("Expected and actual")), table(columns, lines), pager) if lines else None


def _heads(results: _Results) -> list[Content]:
    return [tag("b.side", version_name(version)) for version in results]


def _outcome(check: Check | None) -> Content:
    if check is None:
        return tag("span.muted", t("not reached"))
    state = "passed" if check.passed else "wrong" if check.wrong else "missing"
    mark = tag(f"span.badge.{tone(state)}", percent(check.score)) if 0 < check.score < 1 else badge(state)
    actual = (" ", value(check.actual)) if check.actual is not None else None
    why = tag("p.muted" if actual else "span.muted", clipped(check.message, 600))
    return mark, actual, (" ", why) if check.message else None
