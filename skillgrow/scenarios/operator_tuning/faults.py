"""Precision failures, grouped by what they have in common: a special value, a shape or a dtype."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from skillgrow.kit import Record, Sentence, phrase
from skillgrow.scenarios.operator_tuning.measured import PrecisionCase

_Cause = Literal["special_value", "shape", "dtype", "general"]


class PrecisionFault(Record):
    variant: str
    cause: _Cause
    dtype: str
    special: str
    shapes: list[str]
    cases: list[str]
    count: int
    summary: Sentence = ""
    evidence: str
    suggestion: Sentence = ""

    def sentence(self) -> str:
        """The summary, worded anew, since a stored output keeps only its English."""
        subject = " ".join(filter(None, (self.variant, self.dtype))) or phrase("The output")
        if self.cause == "special_value":
            return phrase("{subject} is wrong on {special}.", subject=subject, special=self.special)
        if self.cause == "shape":
            shapes = ", ".join(self.shapes[:4])
            return phrase(
                "{subject} is wrong only on some shapes ({shapes}).", subject=subject, shapes=shapes
            )
        if self.cause == "dtype":
            return phrase("{subject} is wrong while other dtypes pass.", subject=subject)
        return phrase("{subject} is wrong with no pattern of shape or special value.", subject=subject)

    def advice(self) -> str:
        if self.cause == "special_value":
            return phrase(
                "Handle {special} as the reference does; a rewritten formula often does not.",
                special=self.special,
            )
        if self.cause == "shape":
            return phrase("Check the last, partial tile, broadcast axes and alignment on every shape.")
        if self.cause == "dtype":
            return phrase(
                "Check the {dtype} path: its casts, its accumulator's width and its element size.",
                dtype=self.dtype,
            )
        return phrase("Check the formula and the indexing on the smallest failing case.")


def group_failures(cases: Sequence[PrecisionCase]) -> list[PrecisionFault]:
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


def _fault(group: Sequence[PrecisionCase], cause: _Cause) -> PrecisionFault:
    first = group[0]
    shapes = list(dict.fromkeys(case.shape for case in group if case.shape))
    example = ", ".join(filter(None, (first.source, first.name, first.shape)))
    fault = PrecisionFault(
        variant=first.variant,
        cause=cause,
        dtype=first.dtype,
        special=first.special,
        shapes=shapes,
        cases=list(dict.fromkeys(case.name for case in group if case.name)),
        count=len(group),
        evidence=": ".join(filter(None, (example, first.detail))),
    )
    return fault.model_copy(update={"summary": fault.sentence(), "suggestion": fault.advice()})
