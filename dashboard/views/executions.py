"""Every execution of one case on each version. With a noisy skill, no single one tells the story."""

from collections.abc import Mapping, Sequence

from dashboard.language import moment, t, version_name
from dashboard.location import here, link, number
from dashboard.markup import Content, brief, cost, muted, score, table, tag
from skillgrow.measure.checks import as_text
from skillgrow.project.project import Subject
from skillgrow.records import CaseResult
from skillgrow.store.evaluations import Evaluation

Executions = Sequence[tuple[str, CaseResult]]
"""The time and result of each, oldest first."""


def executions_of(subject: Subject, evaluation: Evaluation, stored: CaseResult) -> Executions:
    """With people's rulings applied. There are none to choose from where all gave the same, for free."""
    store = subject.store
    rulings = store.rulings(subject.name)
    found = store.observations.of_case(subject.name, evaluation.digest, stored.case.id)[::-1]
    if all(each.output.value == stored.output.value and not each.output.usage.tokens for each in found):
        return []
    return [
        (each.at, CaseResult(case=stored.case, output=each.output, checks=rulings.applied(each.checks)))
        for each in found
    ]


def chosen(version: str, executions: Executions) -> CaseResult | None:
    """The one that the address names."""
    index = number(_parameter(version))
    return executions[index - 1][1] if 0 < index <= len(executions) else None


def section(executions: Mapping[str, Executions], shown: Mapping[str, CaseResult]) -> Content:
    if not any(executions.values()):
        return None
    columns = (_column(version, each, shown[version]) for version, each in executions.items())
    hint = muted(t("Choose one to see its grades and its output below."))
    return tag("h3", t("Every execution of this case")), hint, tag("div.columns.apart", columns)


def _parameter(version: str) -> str:
    return f"execution-{version}"


def _column(version: str, executions: Executions, shown: CaseResult) -> Content:
    results = [result for _, result in executions]
    same = [result for result in results if result is shown] or [
        r for r in results if r.output == shown.output
    ]
    rows = []
    for index, (at, result) in enumerate(executions, 1):
        target = here(**{_parameter(version): index})
        label = link(target, f"#{index}", kind="chip", on=bool(same) and result is same[0])
        answer = tag("span.muted", brief(as_text(result.output.value), 60), title=moment(at))
        usage = result.output.usage
        rows.append((label, score(result.score, result.status), answer, f"{usage.tokens:,}", cost(usage)))
    passed = sum(result.status == "passed" for result in results)
    title = t(
        "{version} passed {passed} of {n}", version=version_name(version), passed=passed, n=len(results)
    )
    columns = "", t("Score"), t("Answer"), t("Tokens"), t("Cost")
    return tag("div.executions", tag("h4", title), table(columns, rows, "scroll"))
