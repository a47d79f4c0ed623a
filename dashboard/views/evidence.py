"""A diagnosis, with the places that show it."""

from pathlib import PurePath

from dashboard.blocks import picture
from dashboard.language import t, word
from dashboard.location import address, link
from dashboard.markup import Content, Html, brief, muted, tag
from dashboard.records import result_of, rows_of, view_of
from skillgrow.project.project import Subject
from skillgrow.records import Check, Diagnosis, Evidence, ImageBlock
from skillgrow.report.sections import place
from skillgrow.store.evaluations import Evaluation

_QUOTES = 3
_CASES_SEARCHED = 20


def account(diagnosis: Diagnosis) -> Content:
    """What went wrong, whose fault it is, and what might mend it."""
    lines = ", ".join(map(str, diagnosis.skill_lines))
    return (
        tag(
            "p.row",
            tag("b", word(diagnosis.cause)),
            tag("span.badge.plain", t("fault: {who}", who=word(diagnosis.fault))),
            tag("span.muted", t("{n:case}", n=len(diagnosis.cases))) if len(diagnosis.cases) > 1 else None,
        ),
        tag("p", diagnosis.summary),
        muted(diagnosis.suggestion) if diagnosis.suggestion else None,
        muted(t("SKILL.md, line {lines}", lines=lines)) if lines else None,
    )


def evidenced(subject: Subject, diagnosis: Diagnosis, baseline: Evaluation | None, drawn: bool) -> Html:
    """`baseline` holds the results that were diagnosed. The first place is `drawn` if it is on a page."""
    first_of_each = {evidence.source: evidence for evidence in reversed(diagnosis.evidence)}
    sources = list(dict.fromkeys(evidence.source for evidence in diagnosis.evidence))[:_QUOTES]
    places: list[Content] = []
    for evidence in (first_of_each[source] for source in sources):
        case = _case_of(subject, diagnosis, baseline, evidence)
        if drawn and case and not places:
            places.append(_boxed(subject, diagnosis, baseline, case, evidence))
        target = _target(evidence, case, baseline)
        where = link(target, place(evidence)) if target else place(evidence)
        places.append(
            tag("blockquote", tag("span.muted", where), "  ", tag("span.value", brief(evidence.quote, 300)))
        )
    return tag("div.diagnosis", account(diagnosis), places)


def _case_of(
    subject: Subject, diagnosis: Diagnosis, baseline: Evaluation | None, seen: Evidence
) -> str | None:
    """Evidence names a case, or one of a case's files."""
    known = rows_of(subject, baseline) if baseline else {}
    for name in (seen.source, PurePath(seen.source).stem):
        if name in known:
            return name
    for name in diagnosis.cases[:_CASES_SEARCHED]:
        result = result_of(subject, baseline, name)
        if result and any(file.name == seen.source for file in result.case.files):
            return name
    return None


def _target(evidence: Evidence, case: str | None, baseline: Evaluation | None) -> str | None:
    if evidence.step is not None and case and baseline:
        return address("traces", case=case, results=baseline.id, step=evidence.step)
    if evidence.step is not None:
        return address("traces", trace=evidence.source, step=evidence.step)
    return address("cases", case=case, run=baseline.run) if case and baseline else None


def _boxed(
    subject: Subject, diagnosis: Diagnosis, baseline: Evaluation | None, case: str, evidence: Evidence
) -> Html | None:
    """A scenario boxes the evidence of failed checks, so it is shown the diagnosis as the only one."""
    result = result_of(subject, baseline, case) if evidence.bbox else None
    if result is None:
        return None
    check = Check(id=diagnosis.cause, score=0, layer="structure", evidence=(evidence,))
    for block in view_of(subject, result.model_copy(update={"checks": (check,)})):
        if isinstance(block, ImageBlock) and (marks := [m for m in block.marks if m.label == check.id]):
            return picture(block, marks)
    return None
