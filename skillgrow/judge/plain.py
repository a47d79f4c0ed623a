"""The judge that needs neither a model nor a scenario: it groups failed checks by what they checked."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from skillgrow.records import CaseResult, Check, Diagnosis, Evidence, Failure
from skillgrow.store.rulings import is_model_graded
from skillgrow.wording import phrase

_CATEGORIES = {"contract": "output_format", "structure": "output_structure", "truth": "wrong_answer"}
_EXAMPLES = 20


class PlainJudge:
    def __call__(self, skill: Path, failures: Sequence[Failure]) -> Sequence[Diagnosis]:
        groups: dict[tuple[str, str, str], list[tuple[CaseResult, Check]]] = {}
        for result in (failure.result for failure in failures if failure.result):
            for check in result.checks:
                if not check.passed:
                    # Rubrics of different cases share ids, so their text tells them apart.
                    name = _short(check.expected).strip('"') if is_model_graded(check) else check.id
                    key = check.layer, name, "wrong" if check.wrong else "missing"
                    groups.setdefault(key, []).append((result, check))
        ranked = sorted(groups.items(), key=lambda group: -len(group[1]))
        return [_diagnosis(*key, members) for key, members in ranked]


def _diagnosis(layer: str, name: str, problem: str, members: list[tuple[CaseResult, Check]]) -> Diagnosis:
    first, shown = members[0][1], members[:_EXAMPLES]
    example = first.message or phrase("it scored {score:g}", score=float(first.score))
    if first.actual is not None:
        example = phrase("{message}, got {actual}", message=example, actual=_short(first.actual))
    case = members[0][0].case
    kind = "rubric" if is_model_graded(first) else name
    return Diagnosis(
        category="execution" if name == "ran" else _CATEGORIES[layer],
        cause="did_not_finish" if name == "ran" else f"{kind}_{problem}",
        summary=phrase(
            'The check "{name}" fails on {n:case}. In {case}: {example}.',
            name=name,
            n=len(members),
            case=case.id,
            example=example,
        ),
        cases=tuple(result.case.id for result, _ in members),
        evidence=tuple(
            check.evidence[0]
            if check.evidence
            else Evidence(source=result.case.id, quote=_short(check.actual))
            for result, check in shown
        ),
        details={
            "examples": [
                {"case": r.case.id, "input": r.case.input, "expected": check.expected, "actual": check.actual}
                for r, check in shown
            ]
        },
    )


def _short(value: Any) -> str:
    text = json.dumps(value.strip() if isinstance(value, str) else value, ensure_ascii=False)
    return text if len(text) <= 120 else f"{text[:120]}…"
