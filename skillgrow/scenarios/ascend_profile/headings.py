"""Which of a table's unknown headings a field may have been renamed to."""

import difflib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from skillgrow.kit import Case, InputError
from skillgrow.scenarios.ascend_profile import mfu, steps, totals
from skillgrow.scenarios.ascend_profile.database import is_database
from skillgrow.scenarios.ascend_profile.replay import (
    TOTAL_TOLERANCE_US,
    Expected,
    ExpectedTotal,
    expected_of,
    request_of,
)
from skillgrow.scenarios.ascend_profile.rules import UNKNOWN, ProfileRules
from skillgrow.scenarios.ascend_profile.sources import kernel_files, other_form
from skillgrow.scenarios.ascend_profile.tables import TIMES, ProfileTable, open_table, split_heading

_GUESSES = 3
_SHAPES = r'"[\d,;-]+"|[\d;-]*[,;][\d,;-]+'
_LOOKS_LIKE = dict.fromkeys(TIMES, r"[\d.,]+(e[-+]?\d+)?") | {
    "input_shapes": _SHAPES,
    "output_shapes": _SHAPES,
    "input_dtypes": r".*(float|int|bf16|fp16|bool).*",
    "row_type": r"rank|stage",
    "index": r"\d+|\(.*\)",
}
_WORD = r"[^\W\d].*"


@dataclass(frozen=True)
class HeadingGap:
    """The fields that the rules cannot find in a file, each with its likeliest headings."""

    file: Path
    table: str
    header_row: int
    guesses: dict[str, list[str]]


def gaps(case: Case, rules: ProfileRules) -> Iterator[HeadingGap]:
    analysis, expected = request_of(case).analysis, expected_of(case)
    if analysis == "validate":
        return
    name = "steps" if analysis == "ranks" else "kernels"
    headings = getattr(rules.columns, name)
    for file in steps.step_files(case.files) if analysis == "ranks" else kernel_files(case.files):
        if is_database(file) or other_form(file):
            continue
        table = open_table(file, headings)
        absent = [field for field in _needed(analysis, table, expected) if field not in table.columns]
        if absent:
            guesses, known = {}, table
            # The totals are by type and core, so the durations are weighed last, with those columns guessed.
            for field in sorted(absent, key=lambda field: field == "duration"):
                guesses[field] = _guesses(table, known, field, headings, expected)
                if guesses[field]:
                    known = replace(
                        known, columns=known.columns | {field: table.header.index(guesses[field][0])}
                    )
            guesses = {field: guesses[field] for field in absent}
            yield HeadingGap(file, name, table.title_rows + 1, guesses)


def _needed(analysis: str, table: ProfileTable, expected: Expected) -> Sequence[str]:
    if analysis == "mfu":
        return mfu.REQUIRED
    if analysis == "totals":
        return (*totals.REQUIRED, "core") if any(total.core for total in expected.totals) else totals.REQUIRED
    several_ranks = any("rank" in row for row in table.sample)
    return (*steps.REQUIRED, "row_type", "index") if several_ranks else steps.REQUIRED


def _guesses(
    table: ProfileTable,
    guessed: ProfileTable,
    field: str,
    known: Mapping[Any, Sequence[str]],
    expected: Expected,
) -> list[str]:
    """Columns whose cells look right: first by agreement with the case's answer, then by their name."""
    scores = {}
    for position, heading in enumerate(table.header):
        cells = [row[position] for row in table.sample if position < len(row)]
        cells = [cell for cell in cells if cell not in ("", UNKNOWN)]
        fitting = sum(bool(re.fullmatch(_LOOKS_LIKE.get(field, _WORD), cell, re.I)) for cell in cells)
        if heading and position not in table.columns.values() and fitting > len(cells) / 2:
            likeness = max(_likeness(heading, name) for name in (field, *known.get(field, ())))
            scores[heading] = 2 * _agreement(guessed, field, position, expected) + likeness
    return sorted(scores, key=lambda heading: -scores[heading])[:_GUESSES]


def _likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, split_heading(one)[0], split_heading(other)[0]).ratio()


def _agreement(table: ProfileTable, field: str, position: int, expected: Expected) -> float:
    """From 0 to 1: how well a column, read as the field, bears out the expected totals."""
    if not expected.totals:
        return 0
    table = replace(
        table, columns={f: at for f, at in table.columns.items() if at != position} | {field: position}
    )
    try:
        if field == "duration":
            return _agreement_of_times(table, expected.totals)
        values = {value.strip() for frame in table.frames([field]) for value in frame[field].unique()}
    except InputError:
        return 0
    return sum(getattr(total, field) in values for total in expected.totals) / len(expected.totals)


def _agreement_of_times(table: ProfileTable, wanted: Sequence[ExpectedTotal]) -> float:
    """Each total is compared with its own rows, since a case may give only some. A near miss counts less."""
    if "op_type" not in table.columns:
        return 0
    sums = [0.0] * len(wanted)
    for frame in table.frames(["op_type", "core", "duration"]):
        types = frame["op_type"].str.strip()
        for index, total in enumerate(wanted):
            own = types == total.op_type
            if total.core and "core" in frame:
                own &= frame["core"].str.strip() == total.core
            sums[index] += frame.loc[own, "duration"].sum()
    pairs = [(found, total.total_us) for found, total in zip(sums, wanted, strict=True)]
    scores = (
        1 if math.isclose(*pair, abs_tol=TOTAL_TOLERANCE_US) else min(pair) / max(pair) / 2 for pair in pairs
    )
    return float(sum(scores) / len(pairs))
