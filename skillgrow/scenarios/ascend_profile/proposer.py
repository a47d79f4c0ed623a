"""Turns diagnoses into edits of the rule files, with no model.

A heading is learned from the column whose cells bear out the expected totals, or else look right. A peak
follows from the expected MFU. A threshold goes in the widest gap between the healthy and the slow.
"""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from skillgrow.kit import Add, Context, Diagnosis, Patch, Set, joined, phrase
from skillgrow.scenarios.ascend_profile.judge import Signal, signals
from skillgrow.scenarios.ascend_profile.rules import load_rules

_HEADROOM = 1.25
"""How far a threshold goes above the healthy figures when no slow one bounds it."""


def propose(skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Sequence[Patch]:
    rejected = {rejection.patch.id for rejection in context.rejected}
    patches: dict[str, Patch] = {}
    for diagnosis in diagnoses:
        alternatives = _alternatives(skill, diagnosis, context)
        patch = next((patch for patch in alternatives if patch.id not in rejected), None)
        # A lesson that overlaps an earlier one waits for the next round, when less of it is left.
        if patch and not any(edit in other.edits for other in patches.values() for edit in patch.edits):
            patches[patch.id] = patch.model_copy(update={"diagnoses": (diagnosis.id,)})
    return list(patches.values())


def _alternatives(skill: Path, diagnosis: Diagnosis, context: Context) -> Iterator[Patch]:
    details: dict[str, Any] = diagnosis.details
    if "guesses" in details:
        yield from _headings(details["table"], details["guesses"])
    elif "peak" in details:
        yield _peak(details["chip"], details["dtype"], details["peak"])
    elif "threshold" in details:
        name = details["threshold"]
        seen = [
            signal for result in context.results for signal in signals(result) if signal.threshold == name
        ]
        yield from _threshold(name, getattr(load_rules(skill).thresholds, name), seen)


def _headings(table: str, guesses: dict[str, list[str]]) -> Iterator[Patch]:
    """A file is only readable once all its fields are found, so they go in one patch."""
    for headings in itertools.product(*guesses.values()):
        if len(set(headings)) == len(headings):
            pairs = list(zip(guesses, headings, strict=True))
            yield Patch(
                reason=phrase(
                    "Read {readings}",
                    readings=joined(
                        (
                            phrase('"{heading}" as {field}', heading=heading, field=field)
                            for field, heading in pairs
                        ),
                        ", ",
                    ),
                ),
                edits=tuple(
                    Add(path="rules/columns.yaml", pointer=f"/{table}/{field}", value=heading)
                    for field, heading in pairs
                ),
            )


def _peak(chip: str, dtype: str, peak: float) -> Patch:
    keys = (key.replace("~", "~0").replace("/", "~1") for key in (chip, dtype))
    return Patch(
        reason=phrase(
            "Take {peak:g} TFLOPS, which the expected MFU implies, as the {dtype} peak of {chip}",
            peak=float(peak),
            dtype=dtype,
            chip=chip,
        ),
        edits=(Set(path="rules/hardware.yaml", pointer="/peaks/" + "/".join(keys), value=peak),),
    )


def _threshold(name: str, current: float, seen: Sequence[Signal]) -> Iterator[Patch]:
    """The middle of the widest gap that parts slow from healthy with the fewest mistakes."""

    def mistakes(limit: float) -> int:
        return sum((signal.value > limit) != signal.slow for signal in seen)

    values = sorted({0.0, *(signal.value for signal in seen if signal.value > 0)})
    cuts = [((low + high) / 2, high - low) for low, high in itertools.pairwise(values)]
    best, _ = min([*cuts, (values[-1] * _HEADROOM, 0)], key=lambda cut: (mistakes(cut[0]), -cut[1]))
    limit = min((float(f"{best:.{digits}g}") for digits in (2, 3, 4)), key=mistakes)
    if 0 < limit <= 1 and mistakes(limit) < mistakes(current):
        yield Patch(
            reason=phrase(
                "Move {name} from {old:g} to {new:g}, between the healthy figures and the slow",
                name=name,
                old=float(current),
                new=limit,
            ),
            edits=(Set(path="rules/thresholds.yaml", pointer=f"/{name}", value=limit),),
        )
