"""A reviewer's corrections to what cases expect.

They are kept beside the cases and laid over them on loading, because a case may come from a spreadsheet or
from a folder that is only read. A correction holds while the case still has the value that it replaced.
"""

import io
import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, Field, JsonValue, model_validator

from skillgrow.errors import InputError
from skillgrow.files.documents import read_as_typed, with_values
from skillgrow.files.patterns import compile_pattern
from skillgrow.files.validation import validate
from skillgrow.files.writing import write_atomic
from skillgrow.records import Case, Record
from skillgrow.wording import phrase

Place = tuple[str | dict[str, str], ...]
"""Keys into a case. A mapping picks the rows of a list that have those fields, wherever they stand."""

_FORMAT = 1
_VALUE_KEYS = ("expected", "value")
_NOT_PLAIN_VALUES = ("command", "python", "json_schema", "shell", "code")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:([, \xa0\u202f'’_])\d{3})(?:\1\d{3})*(?:\.\d+)?")
"""A number with thousands separators, such as 1,234,567.8."""
_HEADER = "# Corrections made in the dashboard. Each holds while its case still has the value under `was`.\n"

_log = logging.getLogger(__name__)


class Correction(Record):
    case: str = Field(coerce_numbers_to_str=True)
    place: Place
    was: JsonValue
    now: JsonValue
    note: str = ""
    actor: str = ""
    at: AwareDatetime | None = None

    @model_validator(mode="before")
    @classmethod
    def _keep_text_as_typed(cls, data: Any) -> Any:
        """Where text was expected, `now: 3.10` is text too."""
        if not isinstance(data, dict):
            return data
        fields = with_values(data)
        if isinstance(fields.get("was"), str) and isinstance(data.get("now"), str):
            return fields | {"now": str(data["now"])}
        return fields


class Corrections(Record):
    format: int = _FORMAT
    corrections: tuple[Correction, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Corrections":
        data = (read_as_typed(path) if path.exists() else None) or {}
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
        named = {correction.case for correction in self.corrections}
        done = [self._applied_to(case) if case.id in named else (case, []) for case in cases]
        for correction in (correction for _, lapsed in done for correction in lapsed):
            _log.warning(
                f'The correction of "{describe(correction.place)}" in case "{correction.case}" is left out: '
                f"the case no longer expects {correction.was!r}. Delete it, or correct it again."
            )
        return [case for case, _ in done]

    def lapsed(self, case: Case) -> list[Correction]:
        """The corrections that no longer hold, as the case has neither their old value nor their new."""
        return self._applied_to(case)[1]

    def _applied_to(self, case: Case) -> tuple[Case, list[Correction]]:
        lapsed: list[Correction] = []
        for correction in self.of(case.id):
            case = corrected(case, correction) or case
            lapsed = [old for old in lapsed if old.place != correction.place]
            if _new_value(correction) not in _values(case, correction.place):
                lapsed.append(correction)
        return case, lapsed


def without_separators(text: str) -> str:
    """`1,234.5` as `1234.5`. Any other text stays as it is."""
    grouped = _GROUPED.fullmatch(text.strip())
    return grouped[0].replace(grouped[1], "") if grouped else text


def _new_value(correction: Correction) -> JsonValue:
    """In place of a number, a figure with thousands separators is that number."""
    now, row = correction.now, correction.place[-2:-1]
    is_number = type(correction.was) in (int, float) or any(
        isinstance(step, dict) and step.get("type") == "number" for step in row
    )
    if is_number and isinstance(now, str) and without_separators(now) != now:
        number: JsonValue = json.loads(without_separators(now).lstrip("+"))
        return number
    return now


def parsed_value(text: str, old: JsonValue) -> JsonValue:
    """What a person typed in place of `old`. Text stays text, and anything else is written as JSON."""
    if not text.strip():
        raise InputError(phrase("the value is empty."))
    if isinstance(old, str):
        return text.strip()
    with suppress(ValueError, RecursionError):
        # Null would leave nothing to check, and NaN equals nothing.
        parsed: JsonValue = json.loads(without_separators(text), parse_constant=lambda _: None)
        if parsed is not None:
            return parsed
    raise InputError(
        phrase("write the value as JSON, as in {old}.", old=json.dumps(old, ensure_ascii=False)[:80])
    )


def corrected(case: Case, correction: Correction) -> Case | None:
    """The case with its new value, or None if it does not have the old one."""
    data = case.model_dump(mode="json")
    slots = [(owner, key) for owner, key in _slots(data, correction.place) if owner[key] == correction.was]
    for owner, key in slots:
        owner[key] = _new_value(correction)
    if not slots:
        return None
    new = validate(Case, data, f'the correction of case "{case.id}"')
    for check in new.checks:
        if check.type == "regex":
            compile_pattern(str(check.value))
    return new


def expectations(case: Case) -> Iterator[tuple[Place, JsonValue]]:
    """Every value that a reviewer may correct, with its place."""
    if case.expected is not None:
        yield from _of_answer(("expected",), case.expected)
    checks = [check.model_dump(mode="json") for check in case.checks if check.type not in _NOT_PLAIN_VALUES]
    yield from _of_rows(("checks",), checks)
    for key in ("should_trigger", "expect_error"):
        if (value := getattr(case, key)) is not None:
            yield (key,), value


def _of_answer(place: Place, value: Any) -> Iterator[tuple[Place, JsonValue]]:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _of_answer((*place, key), inner)
    elif isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
        yield from _of_rows(place, value)
    else:
        yield place, value


def values_at(data: Any, place: Place) -> list[JsonValue]:
    return [owner[key] for owner, key in _slots(data, place)]


def describe(place: Place) -> str:
    """Such as `revenue 2024`: the row's own words, and the last key where that says more."""
    names = [name for step in place if isinstance(step, dict) for name in step.values()]
    if not names:
        return ".".join(map(str, place[1:] or place))
    return " ".join(names if place[-1] in _VALUE_KEYS else [*names, str(place[-1])])


def _of_rows(place: Place, rows: Sequence[Any]) -> Iterator[tuple[Place, JsonValue]]:
    """A row's text names it. What it expects is its `expected` or `value`, or else all that is not text."""
    for row in rows:
        keys = [key for key in _VALUE_KEYS if key in row]
        keys = keys or [key for key, value in row.items() if not isinstance(value, str | None)]
        name = {key: value for key, value in row.items() if isinstance(value, str) and key not in keys}
        yield from (((*place, name, key), row[key]) for key in keys or row)


def _values(case: Case, place: Place) -> list[JsonValue]:
    return values_at(case.model_dump(mode="json"), place)


def _slots(node: Any, place: Place) -> Iterator[tuple[dict[str, Any], str]]:
    """Each mapping and key that a place leads to."""
    step, rest = place[0] if place else None, place[1:]
    if isinstance(step, dict) and isinstance(node, list):
        for row in node:
            if isinstance(row, dict) and step.items() <= row.items():
                yield from _slots(row, rest)
    elif isinstance(step, str) and isinstance(node, dict) and step in node:
        yield from _slots(node[step], rest) if rest else [(node, step)]
