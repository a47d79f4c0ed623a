"""Precision failures, grouped by what they have in common: a special value, a shape or a dtype."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from skillgrow.records import Record
from skillgrow.scenarios.operator_tuning.measured import PrecisionCase

_Cause = Literal["special_value", "shape", "dtype", "general"]

_SUGGESTIONS: dict[_Cause, str] = {
    "special_value": "Handle {special} as the reference does; a rewritten formula often does not.",
    "shape": "Check the last, partial tile, broadcast axes and alignment on every shape.",
    "dtype": "Check the {dtype} path: its casts, its accumulator's width and its element size.",
    "general": "Check the formula and the indexing on the smallest failing case.",
}


class Fault(Record):
    variant: str
    cause: _Cause
    dtype: str
    special: str
    shapes: list[str]
    cases: list[str]
    count: int
    summary: str
    evidence: str
    suggestion: str


def group_failures(cases: Sequence[PrecisionCase]) -> list[Fault]:
    """The cases that passed matter too: they tell a fault of one shape or dtype from a general one."""
    passed = [case for case in cases if case.status == "passed" and not case.summary]
    groups: dict[tuple[object, ...], list[PrecisionCase]] = defaultdict(list)
    for case in cases:
        if case.status == "failed" and not case.summary:
            groups[case.variant, case.dtype, case.special].append(case)
    faults = [_fault(group, _cause(group, passed)) for group in groups.values()]
    return sorted(faults, key=lambda fault: -fault.count)


def _cause(group: Sequence[PrecisionCase], passed: Sequence[PrecisionCase]) -> _Cause:
    first = group[0]
    if first.special:
        return "special_value"
    peers = [case for case in passed if case.variant == first.variant]
    sound_shapes = {case.shape for case in peers if case.dtype == first.dtype}
    if sound_shapes and sound_shapes.isdisjoint(case.shape for case in group):
        return "shape"
    return "dtype" if first.dtype and peers and not sound_shapes else "general"


def _fault(group: Sequence[PrecisionCase], cause: _Cause) -> Fault:
    first = group[0]
    shapes = list(dict.fromkeys(case.shape for case in group if case.shape))
    where = {
        "special_value": f"on {first.special}",
        "shape": f"only on some shapes ({', '.join(shapes[:4])})",
        "dtype": "while other dtypes pass",
        "general": "with no pattern of shape or special value",
    }[cause]
    subject = " ".join(filter(None, (first.variant, first.dtype))) or "The output"
    example = ", ".join(filter(None, (first.source, first.name, first.shape)))
    return Fault(
        variant=first.variant,
        cause=cause,
        dtype=first.dtype,
        special=first.special,
        shapes=shapes,
        cases=list(dict.fromkeys(case.name for case in group if case.name)),
        count=len(group),
        summary=f"{subject} is wrong {where}.",
        evidence=": ".join(filter(None, (example, first.detail))),
        suggestion=_SUGGESTIONS[cause].format(special=first.special, dtype=first.dtype),
    )
