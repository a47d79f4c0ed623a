"""The judge that needs neither a model nor a scenario: it groups failed checks by what they checked."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from skillgrow.records import CaseResult, Check, Diagnosis, Evidence, Failure

_CATEGORIES = {"contract": "output_format", "structure": "output_structure", "truth": "wrong_answer"}
_EXAMPLES = 20


class PlainJudge:
    def __call__(self, skill: Path, failures: Sequence[Failure]) -> Sequence[Diagnosis]:
        groups: dict[tuple[str, str, str], list[tuple[CaseResult, Check]]] = {}
        for result in (failure.result for failure in failures if failure.result):
            for check in result.checks:
                if not check.passed:
                    key = check.layer, check.id, "wrong" if check.wrong else "missing"
                    groups.setdefault(key, []).append((result, check))
        ranked = sorted(groups.items(), key=lambda group: -len(group[1]))
        return [_diagnosis(*key, members) for key, members in ranked]


def _diagnosis(layer: str, name: str, problem: str, members: list[tuple[CaseResult, Check]]) -> Diagnosis:
    first, shown = members[0][1], members[:_EXAMPLES]
    example = first.message or f"it scored {first.score:g}"
    if first.actual is not None:
        example += f", got {_short(first.actual)}"
    count = f"{len(members)} case{'s' * (len(members) > 1)}"
    return Diagnosis(
        category="execution" if name == "ran" else _CATEGORIES[layer],
        cause="did_not_finish" if name == "ran" else f"{name}_{problem}",
        summary=f'The check "{name}" fails on {count}. In {members[0][0].case.id}: {example}.',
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
