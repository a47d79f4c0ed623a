"""A reviewer's corrections to what cases expect.

They are kept beside the cases and laid over them on loading, because a case may come from a spreadsheet or
from a folder that is only read. A correction holds while the case still has the value that it replaced.
"""

import io
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, JsonValue

from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.files.patterns import compile_pattern
from skillgrow.files.validation import validate
from skillgrow.files.writing import write_atomic
from skillgrow.records import Case, Record

Place = tuple[str | dict[str, str], ...]
"""Keys into a case. A mapping picks the rows of a list that have those fields, wherever they stand."""

_FORMAT = 1
_VALUE_KEYS = ("expected", "value")
_NOT_PLAIN_VALUES = ("command", "python", "json_schema")
_HEADER = "# Corrections made in the dashboard. Each holds while its case still has the value under `was`.\n"

_log = logging.getLogger(__name__)


class Correction(Record):
    case: str
    place: Place
    was: JsonValue
    now: JsonValue
    note: str = ""
    actor: str = ""
    at: AwareDatetime | None = None


class Corrections(Record):
    format: int = _FORMAT
    corrections: tuple[Correction, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Corrections":
        data = (read_document(path) if path.exists() else None) or {}
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > _FORMAT:
            raise InputError("a newer SkillGrow wrote this file.", file=path, hint="Upgrade SkillGrow.")
        return validate(cls, data, path)

    def write(self, path: Path) -> None:
        from ruamel.yaml import YAML

        writer, stream = YAML(), io.StringIO()
        writer.width = 4096
        writer.dump(self.model_dump(mode="json"), stream)
        write_atomic(path, _HEADER + stream.getvalue())

    def of(self, case: str) -> list[Correction]:
        return [correction for correction in self.corrections if correction.case == case]

    def adding(self, new: Correction) -> "Corrections":
        return Corrections(corrections=(*self.corrections, new))

    def applied(self, cases: Sequence[Case]) -> list[Case]:
        """In order, so that a value corrected twice ends the same from either of its earlier states."""
        by_id = {case.id: case for case in cases}
        lapsed: list[Correction] = []
        for correction in (each for each in self.corrections if each.case in by_id):
            case = by_id[correction.case]
            case = by_id[case.id] = corrected(case, correction) or case
            lapsed = [old for old in lapsed if (old.case, old.place) != (case.id, correction.place)]
            if correction.now not in _values(case, correction.place):
                lapsed.append(correction)
        for correction in lapsed:
            _log.warning(
                f'The correction of "{describe(correction.place)}" in case "{correction.case}" is left out: '
                f"the case no longer expects {correction.was!r}. Delete it, or correct it again."
            )
        return list(by_id.values())


def corrected(case: Case, correction: Correction) -> Case | None:
    """The case with its new value, or None if it does not have the old one."""
    data = case.model_dump(mode="json")
    slots = [(owner, key) for owner, key in _slots(data, correction.place) if owner[key] == correction.was]
    for owner, key in slots:
        owner[key] = correction.now
    if not slots:
        return None
    new = validate(Case, data, f'the correction of case "{case.id}"')
    for check in new.checks:
        if check.type == "regex":
            compile_pattern(str(check.value))
    return new


def expectations(case: Case) -> Iterator[tuple[Place, JsonValue]]:
    """Every value that a reviewer may correct, with its place."""
    if isinstance(case.expected, dict):
        for key, value in case.expected.items():
            if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
                yield from _of_rows(("expected", key), value)
            else:
                yield ("expected", key), value
    elif case.expected is not None:
        yield ("expected",), case.expected
    checks = [check.model_dump(mode="json") for check in case.checks if check.type not in _NOT_PLAIN_VALUES]
    yield from _of_rows(("checks",), checks)
    for key in ("should_trigger", "expect_error"):
        if (value := getattr(case, key)) is not None:
            yield (key,), value


def describe(place: Place) -> str:
    """Such as `revenue 2024`: the row's own words, and the last key where that says more."""
    names = [name for step in place if isinstance(step, dict) for name in step.values()]
    return " ".join(names if names and place[-1] in _VALUE_KEYS else [*names, str(place[-1])])


def _of_rows(place: Place, rows: Sequence[Any]) -> Iterator[tuple[Place, JsonValue]]:
    """A row's text names it. What it expects is its `expected` or `value`, or else all that is not text."""
    for row in rows:
        keys = [key for key in _VALUE_KEYS if key in row]
        keys = keys or [key for key, value in row.items() if not isinstance(value, str | None)]
        name = {key: value for key, value in row.items() if isinstance(value, str) and key not in keys}
        yield from (((*place, name, key), row[key]) for key in keys or row)


def _values(case: Case, place: Place) -> list[JsonValue]:
    return [owner[key] for owner, key in _slots(case.model_dump(mode="json"), place)]


def _slots(node: Any, place: Place) -> Iterator[tuple[dict[str, Any], str]]:
    """Each mapping and key that a place leads to."""
    step, rest = place[0] if place else None, place[1:]
    if isinstance(step, dict) and isinstance(node, list):
        for row in node:
            if isinstance(row, dict) and step.items() <= row.items():
                yield from _slots(row, rest)
    elif isinstance(step, str) and isinstance(node, dict) and step in node:
        yield from _slots(node[step], rest) if rest else [(node, step)]
