"""Grouping failures by cause, each with the place on the page that shows it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from skillgrow.kit import CaseResult, Diagnosis, Evidence, Failure, Fault, phrase
from skillgrow.scenarios.financial_pdf.grading.locate import Hit, locate
from skillgrow.scenarios.financial_pdf.grading.scorer import CONTRACT, FIGURES
from skillgrow.scenarios.financial_pdf.grading.study import Study, studies
from skillgrow.scenarios.financial_pdf.grading.truth import cite
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.rules.patterns import RuleError
from skillgrow.scenarios.financial_pdf.runner import PdfRunner
from skillgrow.scenarios.financial_pdf.statements.lines import span_of
from skillgrow.scenarios.financial_pdf.statements.numbers import parse_number
from skillgrow.scenarios.financial_pdf.truth import Entry, item_key, truth_of

_MOST_EVIDENCE = 12


class _Cause(NamedTuple):
    category: str
    summary: str | Callable[[str], str]
    """A function, where it names the item or identity concerned."""
    suggestion: str
    fault: Fault = "skill"


_FIELD, _TABLE = "field_extraction", "table_structure"
_CAUSES = {
    "invalid_output": _Cause(
        "output_format",
        phrase("The skill gave no usable extraction."),
        phrase("Mend the rule file that the message names."),
    ),
    "statement_not_found": _Cause(
        _TABLE,
        phrase("The figures are in a table whose title the rules do not know."),
        phrase("Add the title to rules/statements.yaml."),
    ),
    "wrong_statement": _Cause(
        _TABLE,
        phrase("The figures are in a table that was passed over as the parent company's or a summary."),
        phrase("Check that the truth is consolidated, then the markers in rules/statements.yaml."),
    ),
    "wrong_period": _Cause(
        _TABLE,
        phrase("The figures are in a column that was not taken for their year."),
        phrase("Add the heading to rules/periods.yaml or rules/columns.yaml."),
    ),
    "unread_figure": _Cause(
        _TABLE,
        lambda subject: phrase(
            "{subject} is printed, but not in a table that could be read.", subject=subject
        ),
        phrase("Look at the page; the pdfplumber reader may do better."),
    ),
    "wrong_scale": _Cause(
        _FIELD,
        phrase("The figures are printed at another scale than the rules read."),
        phrase("Add the unit phrase to rules/units.yaml, or check the truth's unit."),
    ),
    "unknown_item": _Cause(
        _FIELD,
        lambda subject: phrase("The rules have no concept {subject}.", subject=subject),
        phrase("Add it to rules/concepts.yaml."),
    ),
    "unknown_label": _Cause(
        _FIELD,
        lambda subject: phrase(
            "{subject} is printed under a label that the rules do not know.", subject=subject
        ),
        phrase("Add the label to rules/concepts.yaml."),
    ),
    "wrong_row": _Cause(
        _FIELD,
        lambda subject: phrase("{subject} was taken from the wrong row.", subject=subject),
        phrase("List the right label first in rules/concepts.yaml."),
    ),
    "wrong_sign": _Cause(
        _FIELD,
        lambda subject: phrase(
            "{subject} is expected with the opposite sign to the printed one.", subject=subject
        ),
        phrase("Set the concept's sign, or declare the truth's sign convention."),
    ),
    "label_mismatch": _Cause(
        _TABLE,
        phrase("Rows that the truth names by label were missed or misread."),
        phrase("Compare the rows with the page."),
    ),
    "broken_identity": _Cause(
        _FIELD,
        lambda subject: phrase("The extracted figures break the identity {subject}.", subject=subject),
        phrase("One of its terms is from the wrong row; give truth for it to learn which."),
    ),
    "doubtful_expectation": _Cause(
        _FIELD,
        lambda subject: phrase("The expected {subject} is printed nowhere in its report.", subject=subject),
        phrase("Check the truth's value and unit. Nothing is learned from it."),
        "expectation",
    ),
}

_Finding = tuple[str, str, str, Sequence[Evidence]]
"""The cause, what it concerns, the case, and the evidence."""


@dataclass(frozen=True)
class PdfJudge:
    runner: PdfRunner

    def __call__(self, skill: Path, failures: Sequence[Failure]) -> list[Diagnosis]:
        findings = [each for failure in failures if failure.result for each in _from_checks(failure.result)]
        with suppress(RuleError):  # The checks have already said that the rules are broken.
            results = (failure.result for failure in failures if failure.result)
            for study in studies(results, load_rules(skill), self.runner):
                findings += [_explain(study, item, entries) for item, entries in study.failing.items()]
        groups: dict[tuple[str, str], list[_Finding]] = defaultdict(list)
        for finding in findings:
            cause, subject = finding[:2]
            groups[cause, subject if callable(_CAUSES[cause].summary) else ""].append(finding)
        ordered = sorted(groups.items(), key=lambda group: -len(group[1]))
        return [_diagnosis(cause, subject, group) for (cause, subject), group in ordered]


def _diagnosis(name: str, subject: str, findings: Sequence[_Finding]) -> Diagnosis:
    cause = _CAUSES[name]
    evidence = dict.fromkeys(each for *_, cited in findings for each in cited)
    return Diagnosis(
        category=cause.category,
        cause=name,
        summary=cause.summary(f"`{subject}`") if callable(cause.summary) else cause.summary,
        fault=cause.fault,
        cases=tuple(dict.fromkeys(case for _, _, case, _ in findings)),
        evidence=tuple(evidence)[:_MOST_EVIDENCE],
        suggestion=cause.suggestion,
        details={"item": item_key(subject)} if subject else {},
    )


def _from_checks(result: CaseResult) -> Iterator[_Finding]:
    """What the checks say for themselves."""
    case = result.case.id
    if result.output.failure:
        yield "invalid_output", "", case, [Evidence(source=case, quote=result.output.failure)]
    by_label = truth_of(result.case).keyed_by == "label"
    for check in result.checks:
        if check.passed:
            continue
        evidence = check.evidence or [Evidence(source=case, quote=check.message)]
        if check.id == CONTRACT:
            yield "invalid_output", "", case, evidence
        elif check.id == FIGURES:
            yield "statement_not_found", "", case, evidence
        elif check.id.startswith("identity:"):
            yield "broken_identity", check.id.split(":")[1], case, evidence
        elif by_label and check.id.startswith("truth:"):
            yield "label_mismatch", "", case, evidence


def _explain(study: Study, item: str, failing: Sequence[Entry]) -> _Finding:
    name, case, document = failing[0].item, study.case.id, study.extraction.document
    located = [(hit, cell) for hit in study.hits(item) for entry, _, cell in hit.cells if entry in failing]
    if not located:
        if printed := _printed(study, failing):
            return "unread_figure", name, case, [printed]
        quote = ", ".join(f"{entry.item} {entry.period}: {entry.expected:,}" for entry in failing)
        return "doubtful_expectation", name, case, [Evidence(source=case, quote=quote)]
    concept = next(
        (each for key, each in study.rules.concepts.concepts.items() if item_key(key) == item), None
    )
    home = concept.statement if concept else None
    if home and not any(table.primary and table.statement == home for table in study.extraction.tables):
        # The value may recur in a statement that was found, but that is not why it is missing.
        elsewhere = locate(failing, [table for table in study.extraction.tables if not table.primary])
        located = [(hit, cell) for hit in elsewhere for _, _, cell in hit.cells] or located
    hit, cell = min(located, key=lambda pair: (pair[0].table.statement != home, pair[0].flipped))
    row = next(index for index, each in enumerate(hit.table.rows, 1) if each is hit.row)
    evidence = [cite(document, hit.row.label, cell).model_copy(update={"row": row})]
    taken = [f for f in study.extraction.facts if item_key(f.concept) == item and f.year == failing[0].period]
    evidence += [cite(document, fact.label, fact.cell) for fact in taken if fact.cell != cell]
    cause = _cause(hit, concept is not None, [fact.label for fact in taken])
    if cause in (
        "statement_not_found",
        "wrong_scale",
        "wrong_period",
    ):  # What a new rule would be written from
        evidence += [
            Evidence(source=document, quote=line.text, page=line.page, bbox=line.bbox)
            for line in hit.table.caption[-4:]
        ]
    return cause, name, case, evidence


def _cause(hit: Hit, known: bool, taken: Sequence[str]) -> str:
    if not hit.table.primary:
        return "wrong_statement" if hit.table.title else "statement_not_found"
    if not hit.in_scale:
        return "wrong_scale"
    if not hit.in_place:
        return "wrong_period"
    if not known:
        return "unknown_item"
    if not taken:
        return "unknown_label"
    return "wrong_sign" if hit.flipped and hit.row.label in taken else "wrong_row"


def _printed(study: Study, entries: Sequence[Entry]) -> Evidence | None:
    """Where a value stands in the report's text, at any usual scale. Short ones stand everywhere."""
    wanted = {
        abs(entry.expected) / 10**power
        for entry in entries
        if len(entry.expected.normalize().as_tuple().digits) >= 4
        for power in (0, 3, 4, 6)
    }
    document = study.document if wanted else None
    if document is None:
        return None
    starts = {f"{value:f}"[0] for value in wanted}
    for number, skim in enumerate(document.skims, 1):
        if not any(
            abs(parse_number(word) or 0) in wanted
            for word in skim.text.split()
            if word.lstrip("($-")[:1] in starts
        ):
            continue
        page = document.page(number)
        for word in page.words:
            if len(word.text) > 4 and not word.text.isalpha() and abs(parse_number(word.text) or 0) in wanted:
                span = span_of([word], page)
                return Evidence(
                    source=study.extraction.document, quote=span.text, page=span.page, bbox=span.bbox
                )
    return None
