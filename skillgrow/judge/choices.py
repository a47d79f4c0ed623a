"""Failures whose cause is plain: the skill must choose a label, and it chose another.

A small model cannot group these, and blames the expected answers. Grouping them by the right label is exact.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from textwrap import shorten

from skillgrow.llm.labels import LONGEST_LABEL, label_of
from skillgrow.records import CaseResult, Diagnosis, Evidence
from skillgrow.wording import joined, phrase

_LONGEST_ANSWER = 200
_MOST_SHOWN = 3


def diagnose_choices(skill_text: str, results: Sequence[CaseResult]) -> list[Diagnosis]:
    """One diagnosis for each label that was missed. It is in `details["label"]`."""
    missed = [(result, label) for result in results if (label := _missed_label(skill_text, result))]
    counts = Counter(label for _, label in missed)
    groups: dict[str, list[CaseResult]] = defaultdict(list)
    for result, label in missed:
        if counts[label] > 1 or _names(skill_text, label):
            groups[label].append(result)
    return [_diagnosis(skill_text, label, group) for label, group in groups.items()]


def _missed_label(skill_text: str, result: CaseResult) -> str | None:
    """None unless a short answer is all that went wrong. A right answer in the wrong form is no miss."""
    failed = [check for check in result.checks if not check.passed]
    output, label = result.output, label_of(result.case)
    if len(failed) != 1 or label is None or failed[0].expected != label:
        return None
    if not isinstance(output.value, str) or (output.trajectory and output.trajectory.failed_calls):
        return None
    given = output.value.strip()
    is_choice = 0 < len(given) <= (_LONGEST_ANSWER if _names(skill_text, label) else LONGEST_LABEL)
    return label if is_choice and not _names(_spaced(given), _spaced(label)) else None


def _diagnosis(skill_text: str, label: str, results: Sequence[CaseResult]) -> Diagnosis:
    answers = [str(result.output.value).strip() for result in results]
    given = [answer for answer, _ in Counter(answers).most_common(_MOST_SHOWN)]
    lines = enumerate(skill_text.splitlines(), 1)
    return Diagnosis(
        category="missing_knowledge",
        cause="wrong_label",
        summary=phrase(
            'In {n:case} the answer is "{label}", but the skill led to "{given}".',
            n=len(results),
            label=label,
            given=joined([shorten(each, LONGEST_LABEL + 10, placeholder="…") for each in given], '", "'),
        ),
        cases=tuple(result.case.id for result in results),
        evidence=tuple(Evidence(source=r.case.id, quote=a) for r, a in zip(results, answers, strict=True)),
        skill_lines=tuple(n for n, line in lines if any(_names(line, name) for name in (label, *given))),
        suggestion=phrase('Say when the answer is "{label}".', label=label),
        details={"label": label, "given": [*given]},
    )


def _names(text: str, label: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(label)}(?!\w)", text, re.ASCII))


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
