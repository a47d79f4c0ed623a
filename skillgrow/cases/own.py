"""Cases in SkillGrow's own form."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from skillgrow.cases.reading import CaseFile, Placed, checked_case, verify
from skillgrow.errors import InputError
from skillgrow.files.documents import Unquoted, with_values
from skillgrow.records import Case
from skillgrow.wording import phrase

CASE_KEYS = {"input", "files", "fixtures", "expected", "checks", "expectations", "should_trigger"}

_LISTS = ("files", "companions", "fixtures", "tags", "checks")
_TEXT_CHECKS = ("equals", "contains", "regex", "rubric", "json_path", "file_exists", "command", "tool_called")
"""Their values stay as they were typed, so that `contains: 3.10` does not look for 3.1."""


def looks_like_case(data: Any) -> bool:
    return isinstance(data, dict) and bool(CASE_KEYS & data.keys() or "id" in data)


def read_own(file: CaseFile, entries: Sequence[Placed]) -> None:
    for number, (place, data) in enumerate(entries, 1):
        if data is not None:
            add_case(file, data, f"{file.path.stem}-{number}" if place else file.path.stem, place)


def add_case(file: CaseFile, data: Any, default_id: str, place: str) -> None:
    try:
        file.cases.append(case := _case(data, default_id, file.path, place))
        if "input" in data and case.input is None and not (case.files or case.fixtures or case.draft):
            file.warn(phrase('the input of the case "{id}" is blank.', id=case.id))
    except InputError as error:
        name = data.get("id", default_id) if isinstance(data, dict) else default_id
        file.refuse(str(name).encode(errors="replace").decode(), error)


def _case(data: Any, default_id: str, file: Path, place: str) -> Case:
    if not looks_like_case(data):
        hint = phrase("Give it an input, and expected or checks.")
        raise InputError(phrase("this is not a case."), file=file, place=place, hint=hint)
    case = checked_case(_fields({"id": default_id} | data), file, place)
    try:
        for expectation in case.checks:
            verify(expectation)
    except InputError as error:
        raise InputError(error.message, file=file, place=place) from error

    def found(name: Path) -> Path:
        path = Path(os.path.realpath(file.parent / str(name).replace("\0", "")))
        if not os.path.exists(path) and not case.draft:  # noqa: PTH110 (Path.exists raises on a long name)
            cause = phrase('"{name}" is not in {folder}.', name=path.name, folder=path.parent)
            raise InputError(
                cause, file=file, place=place, hint=phrase("Paths are relative to the case file.")
            )
        return path

    fixtures = (f.model_copy(update={"source": found(f.source)}) if f.source else f for f in case.fixtures)
    paths = {"files": tuple(map(found, case.files)), "companions": tuple(map(found, case.companions))}
    return case.model_copy(update=paths | {"fixtures": tuple(fixtures)})


def _fields(data: dict[str, Any]) -> dict[str, Any]:
    """One item stands for a list of one, and each unquoted value is taken as text or as a number."""
    if "expectations" in data and "checks" not in data:
        data["checks"] = data.pop("expectations")
    for key in _LISTS:
        if key in data and not isinstance(data[key], list):
            data[key] = [] if data[key] is None else [data[key]]
    for key in ("files", "companions", "tags"):
        if key in data:
            data[key] = [str(item) if isinstance(item, int | float) else item for item in data[key]]
    if isinstance(data.get("expect_error"), int):
        data["expect_error"] = str(data["expect_error"])
    given, expected = data.get("input"), data.get("expected")
    return data | {
        "input": str(given) if isinstance(given, str) else with_values(given),
        "expected": with_values(expected),
        "spellings": data.get("spellings") or sorted(set(_spellings(expected))),
        "checks": [_check(check) for check in data.get("checks", [])],
    }


def _spellings(data: Any) -> Iterator[str]:
    if isinstance(data, Unquoted) and not isinstance(data.value, bool):
        yield str(data)
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _spellings(item)


def _check(check: Any) -> Any:
    if not isinstance(check, dict):
        return check
    kind = check.get("type") or next((key for key in check if key in _TEXT_CHECKS), None)
    typed = {"id", "file"} | ({"value", kind} if kind in _TEXT_CHECKS else set())
    compares_data = kind in ("equals", "json_path")
    return {
        key: _as_text(value, but_truths=compares_data) if key in typed else with_values(value)
        for key, value in check.items()
    }


def _as_text(data: Any, *, but_truths: bool) -> Any:
    if isinstance(data, dict):
        return {key: _as_text(value, but_truths=but_truths) for key, value in data.items()}
    if isinstance(data, list):
        return [_as_text(item, but_truths=but_truths) for item in data]
    if isinstance(data, Unquoted):
        return data.value if but_truths and isinstance(data.value, bool) else str(data)
    return data
