"""Which of a table's unknown headings a field may have been renamed to."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from skillgrow.errors import InputError
from skillgrow.records import Case
from skillgrow.scenarios.ascend_profile import mfu, steps, totals
from skillgrow.scenarios.ascend_profile.database import is_database
from skillgrow.scenarios.ascend_profile.kernels import UNKNOWN, kernel_files
from skillgrow.scenarios.ascend_profile.replay import Expected, expected_of, request_of
from skillgrow.scenarios.ascend_profile.rules import Rules
from skillgrow.scenarios.ascend_profile.tables import TIMES, Table, open_table, split_heading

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
class Gap:
    """The fields that the rules cannot find in a file, each with its likeliest headings."""

    file: Path
    table: str
    header_row: int
    guesses: dict[str, list[str]]


def gaps(case: Case, rules: Rules) -> Iterator[Gap]:
    analysis, expected = request_of(case).analysis, expected_of(case)
    if analysis == "validate":
        return
    name = "steps" if analysis == "ranks" else "kernels"
    headings = getattr(rules.columns, name)
    for file in steps.step_files(case.files) if analysis == "ranks" else kernel_files(case.files):
        if is_database(file):
            continue
        table = open_table(file, headings)
        absent = [field for field in _needed(analysis, table, expected) if field not in table.columns]
        if absent:
            guesses = {field: _guesses(table, field, headings, expected) for field in absent}
            yield Gap(file, name, table.title_rows + 1, guesses)


def _needed(analysis: str, table: Table, expected: Expected) -> Sequence[str]:
    if analysis == "mfu":
        return mfu.REQUIRED
    if analysis == "totals":
        return totals.REQUIRED + ("core",) * any(total.core for total in expected.totals)
    several_ranks = any("rank" in row for row in table.sample)
    return steps.REQUIRED + ("row_type", "index") * several_ranks


def _guesses(table: Table, field: str, known: Mapping[Any, Sequence[str]], expected: Expected) -> list[str]:
    """Columns whose cells look right: first by agreement with the case's answer, then by their name."""
    scores = {}
    for position, heading in enumerate(table.header):
        cells = [row[position] for row in table.sample if position < len(row)]
        cells = [cell for cell in cells if cell not in ("", UNKNOWN)]
        fitting = sum(bool(re.fullmatch(_LOOKS_LIKE.get(field, _WORD), cell, re.I)) for cell in cells)
        if heading and position not in table.columns.values() and fitting > len(cells) / 2:
            likeness = max(_likeness(heading, name) for name in (field, *known.get(field, ())))
            scores[heading] = 2 * _agreement(table, field, position, expected) + likeness
    return sorted(scores, key=lambda heading: -scores[heading])[:_GUESSES]


def _likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, split_heading(one)[0], split_heading(other)[0]).ratio()


def _agreement(table: Table, field: str, position: int, expected: Expected) -> float:
    """From 0 to 1: how well a column, read as the field, bears out the expected totals."""
    if not expected.totals:
        return 0
    columns = (frame[field] for frame in replace(table, columns={field: position}).frames([field]))
    try:
        if field == "duration":
            sums = sum(column.sum() for column in columns), sum(total.total_us for total in expected.totals)
            return float(min(sums) / (max(sums) or 1))
        values = {value for column in columns for value in column.unique()}
    except InputError:
        return 0
    return sum(getattr(total, field) in values for total in expected.totals) / len(expected.totals)
