"""One case: what was expected, what each version did, and how that was scored."""

import json
from collections.abc import Mapping, Sequence

from dashboard import blocks
from dashboard.language import t, word
from dashboard.location import address, here, link, number, paged, param, switch
from dashboard.markup import (
    Content,
    badge,
    bars,
    brief,
    card,
    clipped,
    fold,
    muted,
    notice,
    show,
    table,
    tag,
    tone,
    value,
)
from dashboard.records import result_of, view_of
from dashboard.views import correct
from skillgrow.measure.checks import as_text
from skillgrow.project.project import Subject
from skillgrow.records import Block, Case, CaseResult, Check, ImageBlock
from skillgrow.store.evaluations import Evaluation
from skillgrow.wording import percent

_ONE_LINE, _LONGEST = 200, 20_000

_Results = Mapping[str, CaseResult]
"""By version: the baseline's, then the candidate's."""


def section(subject: Subject, name: str, evaluations: Mapping[str, Evaluation]) -> None:
    found = {version: result_of(subject, evaluation, name) for version, evaluation in evaluations.items()}
    results = {version: result for version, result in found.items() if result}
    back = link(here(case=None, side=None, image=None, block=None, checks=None), t("← All cases"))
    if not results:
        show(back, notice("warn", t("The versions compared have no result for {name}.", name=name)))
        return
    latest = list(results.values())[-1]
    case = latest.case
    critical = tag("span.badge.bad", t("critical")) if case.critical else None
    labels = badge(latest.split), critical, tag("span.muted", ", ".join(case.tags))
    cards = (_score(subject, version, evaluations[version], result) for version, result in results.items())
    show(
        tag("div.row", tag("h2", name), labels, tag("span.spring"), back),
        tag("div.columns", card(t("Task"), _task(case)), cards),
        _rubric(case, results),
        _checks(case, results),
    )
    correct.section(subject, latest)
    show(_views(subject, results), _outputs(results))


def _task(case: Case) -> Content:
    files = (tag("p", tag("code", file.name)) for file in case.files)
    origin = link(address("traces", trace=case.trace), t("Made from a trace")) if case.trace else None
    return _document(case.input) if case.input is not None else None, files, origin


def _document(data: object) -> Content:
    text = as_text(data)
    if not isinstance(data, str) and len(text) > _ONE_LINE:
        text = json.dumps(data, ensure_ascii=False, indent=2)
    return tag("pre", clipped(text, _LONGEST))


def _score(subject: Subject, version: str, evaluation: Evaluation, result: CaseResult) -> Content:
    mean = subject.project.store.evaluations.rows(evaluation.id, [result.case.id])[0].score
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
        word(version),
        tag("p.row", tag("span.big", percent(mean)), badge(result.status)),
        bars(layers, "good"),
        muted(t("A required check failed, so the score is 0.")) if voided else None,
        muted(t("The mean of several repeats. The worst one is shown.")) if repeated else None,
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


def _is_rubric(case: Case, check: Check) -> bool:
    return any(each.type == "rubric" and each.value == check.expected for each in case.checks)


def _checks(case: Case, results: _Results) -> Content:
    rows, pager = paged(
        [row for row in _by_check(results) if not _is_rubric(case, _latest(row))], 8, "checks"
    )
    lines = []
    for row in rows:
        check = _latest(row)
        weight = (
            f"{check.weight:g}",
            (" ", tag("span.badge.plain", t("required"))) if check.required else None,
        )
        lines.append((check.id, weight, value(check.expected), *map(_outcome, row)))
    columns = (t("Check"), t("Weight"), t("Expected"), *_heads(results))
    return (tag("h3", t("Expected and actual")), table(columns, lines), pager) if lines else None


def _rubric(case: Case, results: _Results) -> Content:
    def graded(check: Check | None) -> Content:
        quotes = (tag("blockquote", value(each.quote)) for each in check.evidence) if check else None
        return _outcome(check), quotes

    rows = [row for row in _by_check(results) if _is_rubric(case, _latest(row))]
    lines = [(str(_latest(row).expected), f"{_latest(row).weight:g}", *map(graded, row)) for row in rows]
    columns = (t("Expectation"), t("Weight"), *_heads(results))
    return (tag("h3", t("Rubric")), table(columns, lines)) if lines else None


def _heads(results: _Results) -> list[Content]:
    return [tag("b.side", word(version)) for version in results]


def _outcome(check: Check | None) -> Content:
    if check is None:
        return tag("span.muted", t("not reached"))
    state = "passed" if check.passed else "wrong" if check.wrong else "missing"
    mark = tag(f"span.badge.{tone(state)}", percent(check.score)) if 0 < check.score < 1 else badge(state)
    actual = (" ", value(check.actual)) if check.actual is not None else None
    why = tag("p.muted" if actual else "span.muted", clipped(check.message, 600))
    return mark, actual, (" ", why) if check.message else None


def _views(subject: Subject, results: _Results) -> Content:
    """Both versions side by side. A document's page needs half the width, so there one is chosen."""
    side = param("side") if param("side") in results else list(results)[-1]
    if any(isinstance(block, ImageBlock) for block in view_of(subject, results[side])):
        sides = switch("side", {version: word(version) for version in results}, side)
        return tag("div.row", tag("h3", t("The document")), sides), _pages(view_of(subject, results[side]))
    views = {version: view_of(subject, result) for version, result in results.items()}
    if not any(views.values()):
        return None
    if all(view == views[side] for view in views.values()):
        same = muted(t("It is the same on both versions.")) if len(views) > 1 else None
        return tag("h3", t("In detail")), same, blocks.folded(views[side])
    columns = (tag("div", tag("h4", word(version)), blocks.folded(each)) for version, each in views.items())
    return tag("h3", t("In detail")), tag("div.columns.apart", columns)


def _pages(view: Sequence[Block]) -> Content:
    """One image on the left. On the right, the scenario's first block and a choice of the others."""

    def one_of(name: str, options: Sequence[Block]) -> Content:
        index = min(number(name), len(options) - 1)
        titles = {str(n): brief(block.title, 48) for n, block in enumerate(options)}
        return (switch(name, titles, str(index)), blocks.body(options[index])) if options else None

    images = [block for block in view if isinstance(block, ImageBlock)]
    rest = [block for block in view if not isinstance(block, ImageBlock)]
    key = muted(t("Green boxes were read; red ones failed a check. Point at a box for its name."))
    beside = blocks.folded(rest[:1]), one_of("block", rest[1:])
    return tag("div.columns.apart", tag("div", one_of("image", images), key), tag("div", beside))


def _outputs(results: _Results) -> Content:
    def column(version: str, result: CaseResult) -> Content:
        output = result.output
        files = (
            fold(name, _document(data[: 4 * _LONGEST].decode(errors="replace")))
            if b"\0" not in data
            else tag("p", name, " ", tag("span.muted", t("{n:byte}", n=len(data))))
            for name, data in list(output.files.items())[:20]
        )
        log = fold(t("Log"), _document(output.log)) if output.log else None
        answer = _document(output.value) if output.value is not None else None
        return tag("div", tag("h4", word(version)), answer, files, log)

    is_text = all(isinstance(result.output.value, str) for result in results.values())
    return fold(
        t("Raw output"), tag("div.columns", (column(*each) for each in results.items())), open=is_text
    )
